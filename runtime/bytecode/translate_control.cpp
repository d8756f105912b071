#include <vector>

#include "runtime/bytecode/method_translator.h"
#include "runtime/bytecode/translator.h"

namespace shunt {
namespace {

// Whether `value condition 0`, for a value that is 1 or -1.
bool holdsOfSign(Condition condition, bool isPositive) {
  switch (condition) {
    case Condition::Equal:
      return false;
    case Condition::NotEqual:
      return true;
    case Condition::Less:
    case Condition::LessOrEqual:
      return !isPositive;
    default:
      return isPositive;
  }
}

}  // namespace

// No handler covers this, so it goes straight to the builder.
void MethodTranslator::enterMethod() {
  const Operand self = slotOperand(0, Kind::Reference);
  if (method_.holder->super == nullptr && method_.isConstructor()) {
    builder_.emit(Operation::RegisterFinalizer, BasicType::Reference, {self});
  }
  if (method_.access.isSynchronized() && !method_.isClassInitializer()) {
    lock_ = slotOperand(stack_.newSlot(), Kind::Reference);
    if (method_.access.isStatic()) {
      Instruction& load = builder_.emit(Operation::LoadConstant, BasicType::Reference);
      load.detail = method_.holder->declaration.thisClassIndex;
      load.result = lock_->index;
    } else {
      builder_.emitMove(lock_->index, self);
    }
    builder_.emit(Operation::MonitorEnter, BasicType::Reference, {*lock_});
  }
  continueAt(0);
}

// A jump to a return is that return, which spares `return a < b` a move and a jump.
void MethodTranslator::continueAt(uint32_t bci) {
  if (bci < method_.bytecode.size() && !observedLocals_) {
    const Bytecode target = decodeBytecode(method_.bytecode, bci);
    if (target.form == Form::Return) {
      returnFromMethod(target.type);
      return;
    }
  }
  flow_.jumpTo(bci);
}

// The newest instruction, if it is a comparison whose result serves only for this test.
Instruction* MethodTranslator::fusableCompare(Operand tested) {
  Instruction* newest = builder_.newest();
  const bool isFusable = newest != nullptr && newest->operation == Operation::Compare && stack_.isTemporary(tested) &&
                         newest->result == tested.index && stack_.usesOf(tested.index) == 0;
  return isFusable ? newest : nullptr;
}

void MethodTranslator::branch(const Bytecode& bytecode) {
  const Kind kind = kindOf(bytecode.type);
  const auto condition = bytecode.variantAs<Condition>();
  const Operand top = stack_.pop(kind);
  Instruction* instruction = nullptr;
  if (bytecode.form == Form::If) {
    instruction = &emit(Operation::Branch, bytecode.type, {stack_.pop(kind), top});
  } else if (Instruction* comparison = fusableCompare(top)) {
    instruction = comparison;
    instruction->operation = Operation::Branch;
    instruction->result = Instruction::kNoResult;
    instruction->whenUnordered =
        comparison->type != BasicType::Long && holdsOfSign(condition, comparison->whenUnordered);
  } else {
    instruction = &emit(Operation::Branch, bytecode.type, {top, builder_.constant(Slot::of(0), kind)});
  }
  instruction->condition = condition;
  instruction->detail = flow_.branchTarget(bytecode.operand);
  builder_.sealResults();
}

void MethodTranslator::switchOn(const Bytecode& bytecode) {
  const Operand key = stack_.pop(Kind::Int);
  std::vector<SwitchCase> cases;
  forEachCase(method_.bytecode, bytecode, [&](SwitchCase switchCase) {
    flow_.spend(1);
    cases.push_back({.key = switchCase.key, .target = flow_.branchTarget(switchCase.target)});
  });
  builder_.emitSwitch(key, cases, flow_.branchTarget(bytecode.operand));
}

void MethodTranslator::returnFromMethod(BasicType type) {
  const Kind kind = kindOf(method_.resultType);
  if (kindOf(type) != kind) {
    throw MalformedBytecode("wrong kind of return");
  }
  narrow(method_.resultType);
  if (lock_) {
    builder_.emit(Operation::MonitorExit, BasicType::Reference, {*lock_});
  }
  builder_.emit(Operation::Return, method_.resultType);
  if (kind != Kind::Void) {
    builder_.addOperand(stack_.pop(kind));
  }
}

void MethodTranslator::unlockAndRethrow() {
  builder_.startBlock(*unlockBlock_);
  builder_.emit(Operation::MonitorExit, BasicType::Reference, {*lock_});
  builder_.emit(Operation::Throw, BasicType::Reference, {flow_.caughtException().operand});
}

}  // namespace shunt
