#include "runtime/bytecode/method_translator.h"

#include <algorithm>

#include "runtime/bytecode/observer.h"
#include "runtime/bytecode/translator.h"
#include "runtime/model/descriptor.h"

namespace shunt {

MethodTranslator::MethodTranslator(const Method& method, Joining joining, const UsableStacks& usableStacks,
                                   CodeBuilder& builder)
    : method_(method),
      constants_(method.holder->constants),
      builder_(builder),
      stack_(method, builder),
      flow_(method, joining, usableStacks, builder, stack_) {
  if (bytecodeObserver != nullptr && bytecodeObserver->observes(method)) {
    observedLocals_.emplace(method);
  }
}

std::optional<RegisterCode> MethodTranslator::translate() {
  enterMethod();
  while (const std::optional<ControlFlow::Start> start = flow_.startNextBlock()) {
    if (start->isNullFailure) {
      bci_ = start->bci;
      emit(Operation::Throw, BasicType::Reference, {builder_.constant(Slot::of(nullptr), Kind::Reference)});
    } else {
      translateBlock(start->bci);
    }
  }
  if (flow_.hasFailed()) {
    return std::nullopt;
  }
  if (unlockBlock_) {
    unlockAndRethrow();
  }
  return builder_.layOut(flow_.exceptionSlot());
}

void MethodTranslator::translateBlock(uint32_t bci) {
  // A copy of a subroutine is cheap to ask for, so each bytecode counts for more than its own work.
  constexpr uint32_t kEffortOfBytecode = 16;
  do {
    const Bytecode bytecode = decodeBytecode(method_.bytecode, bci);
    bci_ = bci;
    builder_.setBci(bci);
    flow_.spend(kEffortOfBytecode);
    if (observedLocals_) {
      emitObservation();
    }
    translateBytecode(bytecode);
    if (!bytecode.fallsThrough() || bytecode.form == Form::Jsr) {
      return;
    }
    bci = bytecode.next;
  } while (!flow_.startsBlock(bci));
  continueAt(bci);
}

void MethodTranslator::emitObservation() {
  const Operand unset = builder_.constant(Slot::of(0), Kind::Void);
  emit(Operation::Observe, BasicType::Void, {}, stack_.values().size());
  for (const StackValue& value : stack_.values()) {
    builder_.addOperand(value.operand);
  }
  const std::span<const Kind> locals = observedLocals_->before(bci_);
  for (uint32_t local = 0; local < locals.size(); local++) {
    builder_.addOperand(locals[local] == Kind::Void ? unset : slotOperand(stack_.slotOfLocal(local), locals[local]));
  }
  builder_.sealResults();
}

void MethodTranslator::translateBytecode(const Bytecode& bytecode) {
  const BasicType type = bytecode.type;
  const Kind kind = kindOf(type);
  switch (bytecode.form) {
    case Form::Nop:
      return;
    case Form::Constant:
      return pushSmallConstant(type, static_cast<int32_t>(bytecode.operand));
    case Form::LoadConstant:
      return loadConstant(bytecode);
    case Form::Load:
      return stack_.push({slotOperand(stack_.slotOfLocal(bytecode.operand), kind), {}});
    case Form::Store:
      return store(bytecode);
    case Form::ArrayLoad:
      return loadElement(type);
    case Form::ArrayStore:
      return storeElement(type);
    case Form::Pop:
      return stack_.discard(bytecode.variant);
    case Form::Dup:
      return stack_.duplicate(1, bytecode.variant);
    case Form::Dup2:
      return stack_.duplicate(2, bytecode.variant);
    case Form::Swap:
      return stack_.swap();
    case Form::Arithmetic:
      return arithmetic(bytecode.variantAs<Operation>(), type, kind);
    case Form::Shift:
      return arithmetic(bytecode.variantAs<Operation>(), type, Kind::Int);
    case Form::Negate:
      return emitWithResult(Operation::Negate, type, {stack_.pop(kind)});
    case Form::Increment:
      return increment(bytecode);
    case Form::Convert:
      return convert(kind, bytecode.variantAs<BasicType>());
    case Form::Compare:
      return compare(bytecode);
    case Form::IfZero:
    case Form::If:
      return branch(bytecode);
    case Form::Goto:
      return continueAt(bytecode.operand);
    case Form::Jsr:
      return flow_.callSubroutine(bytecode.operand, bytecode.next);
    case Form::Ret:
      return flow_.returnFromSubroutine(bytecode.operand);
    case Form::Switch:
      return switchOn(bytecode);
    case Form::Return:
      return returnFromMethod(type);
    case Form::GetStatic:
    case Form::PutStatic:
    case Form::GetField:
    case Form::PutField:
      return accessField(bytecode);
    case Form::Invoke:
      return invoke(bytecode);
    case Form::New:
      return emitWithResult(Operation::New, BasicType::Reference, {}, classIndexOf(bytecode));
    case Form::NewPrimitiveArray:
      return newPrimitiveArray(bytecode.operand);
    case Form::NewReferenceArray:
      return emitWithResult(Operation::NewArray, BasicType::Reference, {stack_.pop(Kind::Int)}, classIndexOf(bytecode));
    case Form::NewMultiArray:
      return newMultiArray(bytecode);
    case Form::ArrayLength:
      return emitWithResult(Operation::ArrayLength, BasicType::Int, {stack_.pop(Kind::Reference)});
    case Form::CheckCast:
      return checkCast(bytecode);
    case Form::InstanceOf:
      return emitWithResult(Operation::InstanceOf, BasicType::Boolean, {stack_.pop(Kind::Reference)},
                            classIndexOf(bytecode));
    case Form::Throw:
      emit(Operation::Throw, BasicType::Reference, {stack_.pop(Kind::Reference)});
      return;
    case Form::MonitorEnter:
      emit(Operation::MonitorEnter, BasicType::Reference, {stack_.pop(Kind::Reference)});
      return;
    case Form::MonitorExit:
      emit(Operation::MonitorExit, BasicType::Reference, {stack_.pop(Kind::Reference)});
      return;
  }
}

Instruction& MethodTranslator::emit(Operation operation, BasicType type, std::initializer_list<Operand> operands,
                                    uint32_t detail) {
  Instruction& instruction = builder_.emit(operation, type, operands);
  instruction.detail = detail;
  if (instruction.canThrow() && !flow_.addHandlers(bci_) && lock_) {
    if (!unlockBlock_) {
      unlockBlock_ = flow_.newLastBlock();
    }
    builder_.addHandler(method_.handlers.size(), *unlockBlock_, 0);
  }
  return instruction;
}

void MethodTranslator::emitWithResult(Operation operation, BasicType type, std::initializer_list<Operand> operands,
                                      uint32_t detail) {
  Instruction& instruction = emit(operation, type, operands, detail);
  stack_.pushResult(instruction, instruction.resultKind() == Kind::Int ? Narrowness::of(type) : Narrowness());
}

// Pops them, and adds them to the newest instruction.
void MethodTranslator::addStackOperands(std::span<const Kind> kinds) {
  const std::span<const StackValue> values = stack_.values();
  for (const StackValue& value : values.last(std::min(kinds.size(), values.size()))) {
    builder_.addOperand(value.operand);
  }
  std::for_each(kinds.rbegin(), kinds.rend(), [&](Kind kind) { stack_.pop(kind); });
}

void MethodTranslator::pushNumber(Slot value, Kind kind) {
  stack_.push({builder_.constant(value, kind), kind == Kind::Int ? Narrowness::of(value.asInt()) : Narrowness()});
}

void MethodTranslator::pushSmallConstant(BasicType type, int32_t value) {
  switch (type) {
    case BasicType::Float:
      return pushNumber(Slot::of(static_cast<float>(value)), Kind::Float);
    case BasicType::Double:
      return pushNumber(Slot::of(static_cast<double>(value)), Kind::Double);
    default:
      return pushNumber(Slot::of(value), kindOf(type));  // no long or reference is negative here
  }
}

void MethodTranslator::loadConstant(const Bytecode& bytecode) {
  const uint32_t index = bytecode.operand;
  const auto pushBits = [&](Kind kind) { pushNumber({constants_[index].value.get()}, kind); };
  switch (index < constants_.entries.size() ? constants_[index].tag : ConstantTag::Unused) {
    case ConstantTag::Integer:
      pushBits(Kind::Int);
      break;
    case ConstantTag::Long:
      pushBits(Kind::Long);
      break;
    case ConstantTag::Float:
      pushBits(Kind::Float);
      break;
    case ConstantTag::Double:
      pushBits(Kind::Double);
      break;
    case ConstantTag::String:
    case ConstantTag::Class:
    case ConstantTag::MethodType:
    case ConstantTag::MethodHandle:
      emitWithResult(Operation::LoadConstant, BasicType::Reference, {}, index);
      break;
    case ConstantTag::Dynamic:
      emitWithResult(Operation::LoadConstant, basicTypeOf(constants_.memberDescriptorAt(index)->view()), {}, index);
      break;
    default:
      throw MalformedBytecode("ldc of a constant that cannot be loaded");
  }
  if (wordsOf(stack_.top().operand.kind) != bytecode.variantAs<uint32_t>()) {
    throw MalformedBytecode("ldc of a constant of the wrong size");
  }
}

void MethodTranslator::store(const Bytecode& bytecode) {
  if (bytecode.type == BasicType::Reference && stack_.top().isReturnAddress()) {
    flow_.storeReturnAddress(bytecode.operand);
  } else {
    stack_.store(stack_.slotOfLocal(bytecode.operand), kindOf(bytecode.type));
  }
}

void MethodTranslator::increment(const Bytecode& bytecode) {
  const uint16_t slot = stack_.slotOfLocal(bytecode.operand);
  stack_.vacate(slot);
  const Operand amount = builder_.constant(Slot::of(bytecode.extra), Kind::Int);
  emit(Operation::Add, BasicType::Int, {slotOperand(slot, Kind::Int), amount}).result = slot;
}

void MethodTranslator::arithmetic(Operation operation, BasicType type, Kind rightKind) {
  Narrowness common = stack_.top().narrowness;
  const Operand right = stack_.pop(rightKind);
  common = common.commonWith(stack_.top().narrowness);
  const Operand left = stack_.pop(kindOf(type));
  const bool isBitwise = operation == Operation::And || operation == Operation::Or || operation == Operation::Xor;
  stack_.pushResult(emit(operation, type, {left, right}), isBitwise ? common : Narrowness());
}

void MethodTranslator::compare(const Bytecode& bytecode) {
  const Operand right = stack_.pop(kindOf(bytecode.type));
  const Operand left = stack_.pop(kindOf(bytecode.type));
  Instruction& instruction = emit(Operation::Compare, bytecode.type, {left, right});
  instruction.whenUnordered = bytecode.variant > 0;
  stack_.pushResult(instruction);
}

void MethodTranslator::convert(Kind from, BasicType to) {
  if (from != Kind::Int || !stack_.top().narrowness.fits(to)) {
    emitWithResult(Operation::Convert, to, {stack_.pop(from)});
  }
}

// Makes the top of the stack a value of this type, if that is narrower than an int.
void MethodTranslator::narrow(BasicType type) {
  if (kindOf(type) == Kind::Int && type != BasicType::Int) {
    convert(Kind::Int, type);
  }
}

}  // namespace shunt
