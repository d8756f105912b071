#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "runtime/bytecode/method_translator.h"
#include "runtime/bytecode/translator.h"
#include "runtime/model/descriptor.h"

namespace shunt {
namespace {

// VarHandle's signature-polymorphic methods. They are known by name, since the class may not be loaded yet.
constexpr std::string_view kAccessModes[] = {"get",
                                             "set",
                                             "getVolatile",
                                             "setVolatile",
                                             "getAcquire",
                                             "setRelease",
                                             "getOpaque",
                                             "setOpaque",
                                             "compareAndSet",
                                             "compareAndExchange",
                                             "compareAndExchangeAcquire",
                                             "compareAndExchangeRelease",
                                             "weakCompareAndSetPlain",
                                             "weakCompareAndSet",
                                             "weakCompareAndSetAcquire",
                                             "weakCompareAndSetRelease",
                                             "getAndSet",
                                             "getAndSetAcquire",
                                             "getAndSetRelease",
                                             "getAndAdd",
                                             "getAndAddAcquire",
                                             "getAndAddRelease",
                                             "getAndBitwiseOr",
                                             "getAndBitwiseOrRelease",
                                             "getAndBitwiseOrAcquire",
                                             "getAndBitwiseAnd",
                                             "getAndBitwiseAndRelease",
                                             "getAndBitwiseAndAcquire",
                                             "getAndBitwiseXor",
                                             "getAndBitwiseXorRelease",
                                             "getAndBitwiseXorAcquire"};

bool isLinkedByLibrary(std::string_view className, std::string_view name) {
  if (className == "java/lang/invoke/MethodHandle") {
    return name == "invoke" || name == "invokeExact";
  }
  return className == "java/lang/invoke/VarHandle" && std::ranges::count(kAccessModes, name) > 0;
}

// The kinds that a call pops, and its result. Every call is read this way, so it allocates nothing.
class CallShape {
 public:
  CallShape(std::string_view descriptor, bool hasReceiver) {
    if (hasReceiver) {
      add(Kind::Reference);
    }
    const auto addParameter = [this](std::string_view parameter) { add(kindOf(basicTypeOf(parameter))); };
    result_ = basicTypeOf(forEachParameter(descriptor, addParameter));
  }

  std::span<const Kind> arguments() const { return {kinds_.data(), count_}; }
  BasicType result() const { return result_; }

 private:
  static constexpr size_t kMostArguments = 255;

  void add(Kind kind) {
    if (count_ == kMostArguments) {
      throw MalformedBytecode("a call has more than 255 arguments");
    }
    kinds_[count_++] = kind;
  }

  std::array<Kind, kMostArguments> kinds_;
  size_t count_ = 0;
  BasicType result_;
};

ConstantTag tagFor(InvokeKind kind, bool namesInterface) {
  if (kind == InvokeKind::Dynamic) {
    return ConstantTag::InvokeDynamic;
  }
  const bool isInterface = kind == InvokeKind::Interface || (kind != InvokeKind::Virtual && namesInterface);
  return isInterface ? ConstantTag::InterfaceMethod : ConstantTag::Method;
}

}  // namespace

void MethodTranslator::require(uint32_t index, ConstantTag tag) const {
  if (!constants_.has(index, tag)) {
    throw MalformedBytecode("illegal type at constant pool entry " + std::to_string(index));
  }
}

uint32_t MethodTranslator::classIndexOf(const Bytecode& bytecode) const {
  require(bytecode.operand, ConstantTag::Class);
  return bytecode.operand;
}

void MethodTranslator::accessField(const Bytecode& bytecode) {
  const uint32_t index = bytecode.operand;
  require(index, ConstantTag::Field);
  const BasicType type = basicTypeOf(constants_.memberDescriptorAt(index)->view());
  if (bytecode.form == Form::GetStatic) {
    return emitWithResult(Operation::GetStatic, type, {}, index);
  }
  if (bytecode.form == Form::GetField) {
    return emitWithResult(Operation::GetField, type, {stack_.pop(Kind::Reference)}, index);
  }
  if (type == BasicType::Boolean) {
    narrow(type);
  }
  const Operand value = stack_.pop(kindOf(type));
  if (bytecode.form == Form::PutStatic) {
    emit(Operation::PutStatic, type, {value}, index);
  } else {
    emit(Operation::PutField, type, {stack_.pop(Kind::Reference), value}, index);
  }
}

void MethodTranslator::loadElement(BasicType type) {
  const Operand index = stack_.pop(Kind::Int);
  emitWithResult(Operation::ArrayLoad, type, {stack_.pop(Kind::Reference), index});
}

void MethodTranslator::storeElement(BasicType type) {
  if (type == BasicType::Byte && stack_.top().narrowness.fits(BasicType::Boolean)) {
    type = BasicType::Boolean;
  }
  const Operand value = stack_.pop(kindOf(type));
  const Operand index = stack_.pop(Kind::Int);
  emit(Operation::ArrayStore, type, {stack_.pop(Kind::Reference), index, value});
}

void MethodTranslator::newPrimitiveArray(uint32_t typeCode) {
  const BasicType type = primitiveOfArrayCode(typeCode);
  if (type == BasicType::Void) {
    throw MalformedBytecode("newarray of an illegal type");
  }
  emitWithResult(Operation::NewArray, type, {stack_.pop(Kind::Int)});
}

void MethodTranslator::newMultiArray(const Bytecode& bytecode) {
  const uint32_t index = classIndexOf(bytecode);
  const auto dimensions = static_cast<size_t>(bytecode.extra);
  if (dimensions == 0 || dimensions > constants_.classNameAt(index)->view().find_first_not_of('[')) {
    throw MalformedBytecode("multianewarray has an illegal number of dimensions");
  }
  Instruction& instruction = emit(Operation::NewMultiArray, BasicType::Reference, {}, index);
  addStackOperands(std::vector(dimensions, Kind::Int));
  stack_.pushResult(instruction);
}

void MethodTranslator::checkCast(const Bytecode& bytecode) {
  const Operand object = stack_.pop(Kind::Reference);
  emit(Operation::CheckCast, BasicType::Reference, {object}, classIndexOf(bytecode));
  stack_.push({object, {}});
}

// In a constructor, the object is an instance of the holder, or else a plain Object.
void MethodTranslator::constructObject(Operand object) {
  const Class& holder = *method_.holder;
  if (!method_.isConstructor() || !holder.access.isFinal() || holder.hasFinalizer) {
    emit(Operation::RegisterFinalizer, BasicType::Reference, {object});
  }
}

// A call that the library links becomes a static one, which would notice a null handle only some frames further on.
void MethodTranslator::checkReceiver(size_t argumentCount) {
  const std::span<const StackValue> values = stack_.values();
  if (values.size() < argumentCount) {
    throw MalformedBytecode("operand stack underflow");
  }
  const Operand null = builder_.constant(Slot::of(nullptr), Kind::Reference);
  emit(Operation::Branch, BasicType::Reference, {values.last(argumentCount).front().operand, null},
       flow_.nullFailureTarget(bci_));
  builder_.sealResults();
}

void MethodTranslator::invoke(const Bytecode& bytecode) {
  const uint32_t index = bytecode.operand;
  auto kind = bytecode.variantAs<InvokeKind>();
  require(index, tagFor(kind, constants_.has(index, ConstantTag::InterfaceMethod)));
  const std::string_view name = constants_.memberNameAt(index)->view();
  const std::string_view descriptor = constants_.memberDescriptorAt(index)->view();
  const std::string_view className = kind == InvokeKind::Dynamic ? "" : constants_.memberClassNameAt(index)->view();
  if (name.starts_with('<') && (kind != InvokeKind::Special || name != "<init>")) {
    throw MalformedBytecode("illegal call of an initialisation method");
  }
  if (name == "<init>" && className == "java/lang/Object" && descriptor == "()V") {
    return constructObject(stack_.pop(Kind::Reference));
  }

  const CallShape shape(descriptor, kind != InvokeKind::Static && kind != InvokeKind::Dynamic);
  if (kind == InvokeKind::Virtual && isLinkedByLibrary(className, name)) {
    kind = InvokeKind::Dynamic;
    checkReceiver(shape.arguments().size());
  }
  std::optional<Operand> appendix;
  if (kind == InvokeKind::Dynamic) {
    appendix = slotOperand(stack_.freeTemporary(), Kind::Reference);
    emit(Operation::LoadAppendix, BasicType::Reference, {}, index).result = appendix->index;
  }
  Instruction& instruction = emit(Operation::Invoke, shape.result(), {}, index);
  builder_.addSite(kind);
  addStackOperands(shape.arguments());
  if (appendix) {
    builder_.addOperand(*appendix);
  }
  if (shape.result() != BasicType::Void) {
    stack_.pushResult(instruction, Narrowness::of(shape.result()));
  }
}

}  // namespace shunt
