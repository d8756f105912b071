#include "runtime/bytecode/verifier/rules.h"

#include <algorithm>

#include "runtime/model/descriptor.h"

namespace shunt::verifier {
namespace {

bool isAnyReference(Type type) {
  return type.isInitializedReference() || type.isUninitialized();
}

// baload and bastore serve boolean arrays too.
bool isArrayOf(Type array, BasicType element) {
  if (element == BasicType::Reference) {
    return array.dimensions > (array.hasPrimitiveElement() ? 1 : 0);
  }
  return array == Type::arrayOf(element) || (element == BasicType::Byte && array == Type::arrayOf(BasicType::Boolean));
}

}  // namespace

uint32_t enterMethod(TypeSystem& types, const Method& method, Frame& frame) {
  uint32_t next = 0;
  if (!method.access.isStatic()) {
    frame.isThisUninitialized = method.isConstructor() && method.holder->super != nullptr;
    next = frame.store(next, frame.isThisUninitialized ? kUninitializedThis : types.currentType());
  }
  for (const Type parameter : types.signatureOf(method.descriptor).parameters) {
    next = frame.store(next, parameter);
  }
  return next;
}

void Rules::applyToFrame(const Bytecode& bytecode) {
  const BasicType type = bytecode.type;
  switch (bytecode.form) {
    case Form::Nop:
    case Form::Goto:
    case Form::Jsr:
    case Form::Ret:
      return;
    case Form::Constant:
      return frame_.push(type == BasicType::Reference ? kNull : Type::ofPrimitive(type));
    case Form::LoadConstant:
      return frame_.push(typeOfConstant(bytecode.operand));
    case Form::Load:
      return frame_.push(readLocal(bytecode));
    case Form::Store:
      return writeLocal(bytecode);
    case Form::Increment:
      readLocal(bytecode);
      return;
    case Form::ArrayLoad:
      return loadElement(type);
    case Form::ArrayStore:
      return storeElement(type);
    case Form::ArrayLength:
      popArray(BasicType::Void);
      return frame_.push(kInt);
    case Form::Pop:
      return frame_.dropWords(wholeValues(bytecode.variant).size());
    case Form::Dup:
      return duplicate(1, bytecode.variant);
    case Form::Dup2:
      return duplicate(2, bytecode.variant);
    case Form::Swap:
      wholeValues(1);
      std::ranges::reverse(wholeValues(2));
      return;
    case Form::Arithmetic:
      return compute(type, type, type);
    case Form::Shift:
      return compute(type, BasicType::Int, type);
    case Form::Negate:
      return compute(type, BasicType::Void, type);
    case Form::Convert:
      return compute(type, BasicType::Void, bytecode.variantAs<BasicType>());
    case Form::Compare:
      return compute(type, type, BasicType::Int);
    case Form::If:
      popOperand(type);
      return popOperand(type);
    case Form::IfZero:
    case Form::Switch:
      return popOperand(type);
    case Form::MonitorEnter:
    case Form::MonitorExit:
      return popOperand(BasicType::Reference);
    case Form::Return:
      return leaveMethod(type);
    case Form::Throw:
      pop(kThrowable);
      return;
    case Form::GetStatic:
    case Form::PutStatic:
    case Form::GetField:
    case Form::PutField:
      return accessField(bytecode);
    case Form::Invoke:
      return invoke(bytecode);
    case Form::New:
    case Form::NewPrimitiveArray:
    case Form::NewReferenceArray:
    case Form::NewMultiArray:
      return allocate(bytecode);
    case Form::CheckCast:
      pop(kObject);
      return frame_.push(types_.classAt(bytecode.operand));
    case Form::InstanceOf:
      pop(kObject);
      return frame_.push(kInt);
  }
}

void Rules::refuseOperand(std::string_view expected, Type found) const {
  refuse("Bad type on operand stack: expected {}, found {}", expected, types_.describe(found));
}

// On the stack, a second word is always above its first.
Type Rules::popValue() {
  const Type top = frame_.popWord();
  return top == kSecondWord ? frame_.popWord() : top;
}

Type Rules::pop(Type expected) {
  const Type found = popValue();
  if (!types_.isAssignable(found, expected)) {
    refuseOperand(types_.describe(expected), found);
  }
  return found;
}

Type Rules::popAnyReference() {
  const Type found = popValue();
  if (!isAnyReference(found)) {
    refuseOperand("a reference", found);
  }
  return found;
}

void Rules::popOperand(BasicType type) {
  if (type == BasicType::Reference) {
    popAnyReference();
  } else if (type != BasicType::Void) {
    pop(Type::ofPrimitive(type));
  }
}

void Rules::compute(BasicType left, BasicType right, BasicType result) {
  popOperand(right);
  popOperand(left);
  frame_.push(Type::ofPrimitive(result));
}

Type Rules::typeOfConstant(uint16_t index) {
  switch (current_.constants[index].tag) {
    case ConstantTag::Integer:
      return kInt;
    case ConstantTag::Long:
      return Type::ofPrimitive(BasicType::Long);
    case ConstantTag::Float:
      return Type::ofPrimitive(BasicType::Float);
    case ConstantTag::Double:
      return Type::ofPrimitive(BasicType::Double);
    case ConstantTag::String:
      return Type::of(Name::String);
    case ConstantTag::Class:
      return Type::of(Name::Class);
    case ConstantTag::MethodType:
      return Type::of(Name::MethodType);
    case ConstantTag::MethodHandle:
      return Type::of(Name::MethodHandle);
    default:
      return types_.signatureAt(index).result;
  }
}

// A store into one word of a long leaves the other as it was, so a load looks at both.
Type Rules::readLocal(const Bytecode& bytecode) const {
  const Type found = frame_.local(bytecode.operand);
  if (bytecode.type == BasicType::Reference ? !isAnyReference(found) : found != Type::ofPrimitive(bytecode.type)) {
    refuse("Bad local variable type: expected {} in local {}, found {}", primitiveName(bytecode.type), bytecode.operand,
           types_.describe(found));
  }
  if (found.isTwoWords() && frame_.local(bytecode.operand + 1) != kSecondWord) {
    refuse("Bad local variable type: half of the {} in local {} has been overwritten", types_.describe(found),
           bytecode.operand);
  }
  return found;
}

void Rules::writeLocal(const Bytecode& bytecode) {
  if (bytecode.type != BasicType::Reference) {
    frame_.store(bytecode.operand, pop(Type::ofPrimitive(bytecode.type)));
    return;
  }
  const bool isReturnAddress = frame_.topWords(1).front().tag == Type::Tag::ReturnAddress;
  frame_.store(bytecode.operand, isReturnAddress ? popValue() : popAnyReference());
}

// Void stands for any element type.
Type Rules::popArray(BasicType element) {
  const Type found = popValue();
  if (found == kNull) {
    return found;
  }
  if (element == BasicType::Void && !found.isArray()) {
    refuseOperand("an array", found);
  }
  if (element != BasicType::Void && !isArrayOf(found, element)) {
    refuseOperand(fmt::format("an array of {}s", primitiveName(element)), found);
  }
  return found;
}

void Rules::loadElement(BasicType element) {
  pop(kInt);
  const Type array = popArray(element);
  if (element != BasicType::Reference) {
    frame_.push(Type::ofPrimitive(element));
  } else {
    frame_.push(array == kNull ? kNull : Type::of(array.element(), array.dimensions - 1));
  }
}

// Whether the array can hold a reference is checked when the instruction runs.
void Rules::storeElement(BasicType element) {
  pop(element == BasicType::Reference ? kObject : Type::ofPrimitive(element));
  pop(kInt);
  popArray(element);
}

// The top of the stack, for the instructions that move words of any type.
std::span<Type> Rules::wholeValues(size_t words) {
  const std::span<Type> top = frame_.topWords(words);
  if (top.front() == kSecondWord) {
    refuseOperand("whole values", kSecondWord);
  }
  if (std::ranges::find(top, kTop) != top.end()) {
    refuseOperand("a value", kTop);
  }
  return top;
}

// The copy goes under `depth` further words.
void Rules::duplicate(size_t words, size_t depth) {
  wholeValues(words);
  wholeValues(words + depth);
  for (size_t word = 0; word < words; word++) {
    frame_.pushWord(frame_.topWords(words).front());
  }
  const std::span<Type> underCopy = frame_.topWords(depth + (2 * words)).first(depth + words);
  std::ranges::rotate(underCopy, underCopy.begin() + static_cast<ptrdiff_t>(depth));
}

void Rules::leaveMethod(BasicType type) {
  const Method& method = code_.method();
  if (kindOf(type) != kindOf(method.resultType)) {
    refuse("Bad return type: the method's result is {}, not {}", primitiveName(method.resultType), primitiveName(type));
  }
  if (type != BasicType::Void) {
    pop(types_.signatureOf(method.descriptor).result);
  } else if (frame_.isThisUninitialized && method.isConstructor()) {
    refuse("Constructor must call super() or this() before return");
  }
}

void Rules::allocate(const Bytecode& bytecode) {
  if (bytecode.form == Form::New) {
    // An earlier object from this instruction would pass for initialised along with this one.
    const Type fresh{.tag = Type::Tag::Uninitialized, .id = bytecode.bci};
    frame_.replaceUninitialized(fresh, kTop);
    frame_.push(fresh);
    return;
  }
  for (int32_t lengths = bytecode.form == Form::NewMultiArray ? bytecode.extra : 1; lengths > 0; lengths--) {
    pop(kInt);
  }
  if (bytecode.form == Form::NewPrimitiveArray) {
    frame_.push(Type::arrayOf(primitiveOfArrayCode(bytecode.operand)));
    return;
  }
  const Type named = types_.classAt(bytecode.operand);
  frame_.push(bytecode.form == Form::NewMultiArray ? named : Type::of(named.element(), named.dimensions + 1));
}

}  // namespace shunt::verifier
