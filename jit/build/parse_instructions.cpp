#include <algorithm>
#include <unordered_map>

#include "jit/build/parser.h"
#include "runtime/bytecode/arithmetic.h"
#include "runtime/support/fatal.h"

// What each instruction leads to, and those that name no class, field or method.
namespace shunt::jit {

Node* Parser::operand(size_t number) const {
  const Operand& operand = code_.operandsOf(instruction())[number];
  return operand.isConstant ? emit_.graph().constant(operand.kind, code_.constants[operand.index].asLong())
                            : slots_[operand.index];
}

void Parser::setResult(Node* value) {
  if (instruction().hasResult()) {
    slots_[instruction().result] = value;
  }
}

void Parser::parseInstruction() {
  switch (instruction().operation) {
    case Operation::Move:
      return setResult(operand(0));
    case Operation::Add:
      return parseArithmetic(Opcode::Add);
    case Operation::Subtract:
      return parseArithmetic(Opcode::Subtract);
    case Operation::Multiply:
      return parseArithmetic(Opcode::Multiply);
    case Operation::Divide:
      return parseArithmetic(Opcode::Divide);
    case Operation::Remainder:
      return parseArithmetic(Opcode::Remainder);
    case Operation::And:
      return parseArithmetic(Opcode::And);
    case Operation::Or:
      return parseArithmetic(Opcode::Or);
    case Operation::Xor:
      return parseArithmetic(Opcode::Xor);
    case Operation::ShiftLeft:
      return parseArithmetic(Opcode::ShiftLeft);
    case Operation::ShiftRight:
      return parseArithmetic(Opcode::ShiftRight);
    case Operation::ShiftRightUnsigned:
      return parseArithmetic(Opcode::ShiftRightUnsigned);
    case Operation::Negate:
      return setResult(emit_.add(Opcode::Negate, operand(0)->kind, {operand(0)}));
    case Operation::Convert:
      return setResult(emit_.convert(instruction().type, operand(0)));
    case Operation::Compare:
      return parseCompare();
    case Operation::Branch:
      return parseBranch();
    case Operation::Jump:
      return jumpTo(instruction().detail);
    case Operation::Switch:
      return parseSwitch();
    case Operation::Return:
      return parseReturn();
    case Operation::Throw:
      return parseThrow();
    case Operation::LoadConstant:
    case Operation::LoadAppendix:
      return parseConstant();
    case Operation::GetField:
      return parseField(operand(0), nullptr);
    case Operation::PutField:
      return parseField(operand(0), operand(1));
    case Operation::GetStatic:
      return parseField(nullptr, nullptr);
    case Operation::PutStatic:
      return parseField(nullptr, operand(0));
    case Operation::ArrayLength:
      checkNotNull(operand(0));
      return setResult(emit_.lengthOf(operand(0)));
    case Operation::ArrayLoad:
      return parseArrayLoad();
    case Operation::ArrayStore:
      return parseArrayStore();
    case Operation::New:
      return parseNew();
    case Operation::NewArray:
      return parseNewArray();
    case Operation::NewMultiArray:
      return parseNewMultiArray();
    case Operation::RegisterFinalizer:
      return parseRegisterFinalizer();
    case Operation::CheckCast:
      return parseCheckCast();
    case Operation::InstanceOf:
      return parseInstanceOf();
    case Operation::MonitorEnter:
      return parseMonitor(Opcode::MonitorEnter);
    case Operation::MonitorExit:
      return parseMonitor(Opcode::MonitorExit);
    case Operation::FindLinkedTarget:
      return parseLinkedTarget();
    case Operation::Invoke:
      return parseInvoke();
    case Operation::Observe:
      fatal("an observed method is only ever interpreted");
  }
}

void Parser::parseArithmetic(Opcode opcode) {
  Node* a = operand(0);
  Node* b = operand(1);
  if (isFloating(a->kind) && opcode == Opcode::Remainder) {
    setResult(a->kind == Kind::Float ? emit_.callLeaf(java::remainder<float>, Kind::Float, {a, b})
                                     : emit_.callLeaf(java::remainder<double>, Kind::Double, {a, b}));
    return;
  }
  if (!isFloating(a->kind) && (opcode == Opcode::Divide || opcode == Opcode::Remainder)) {
    check(Relation::NotEqual, b, emit_.zero(b->kind), RuntimeFunction::ThrowDivisionByZero);
  }
  setResult(emit_.binary(opcode, a, b));
}

void Parser::parseCompare() {
  Node& node = emit_.make(Opcode::Compare, Kind::Int, {operand(0), operand(1)});
  node.whenUnordered = instruction().whenUnordered;
  setResult(emit_.add(node));
}

void Parser::parseBranch() {
  const Relation relation = relationOf(instruction().condition);
  if (const std::optional<bool> areSame = KnownObjects::areSame(*operand(0), *operand(1))) {
    const bool isTaken = *areSame == (relation == Relation::Equal);
    count(isTaken ? &MethodProfile::Counts::taken : &MethodProfile::Counts::notTaken);
    jumpTo(isTaken ? instruction().detail : index_ + 1);
    return;
  }
  Node* a = operand(0);
  Node* b = operand(1);
  // Two mirrors are the same if their classes are, and then need not be loaded.
  Node* classOfA = classWordBehind(*a);
  Node* classOfB = classWordBehind(*b);
  if (classOfA != nullptr && classOfB != nullptr) {
    a = classOfA;
    b = classOfB;
  }
  const Fork fork = branchByProfile(relation, a, b, instruction().whenUnordered);
  emit_.enter(fork.yes);
  count(&MethodProfile::Counts::taken);
  jumpTo(instruction().detail);
  emit_.enter(fork.no);
  count(&MethodProfile::Counts::notTaken);
}

void Parser::parseSwitch() {
  const SwitchTable& table = code_.switches[instruction().detail];
  Node* key = operand(0);
  if (key->isConstant()) {
    const auto found = std::ranges::find(table.cases, key->immediate, &SwitchCase::key);
    jumpTo(found == table.cases.end() ? table.defaultTarget : found->target);
    return;
  }
  std::vector<uint32_t> targets{table.defaultTarget};
  std::unordered_map<uint32_t, uint32_t> successorOf;
  std::vector<SwitchCase> cases;
  for (const SwitchCase& switchCase : table.cases) {
    if (switchCase.target != table.defaultTarget) {
      const auto [entry, isNew] = successorOf.try_emplace(switchCase.target, targets.size());
      if (isNew) {
        targets.push_back(switchCase.target);
      }
      cases.push_back({.key = switchCase.key, .target = entry->second});
    }
  }
  Node& node = emit_.make(Opcode::Switch, Kind::Void, {key});
  node.cases = emit_.graph().copy(cases);
  followSwitch(emit_.finish(node, targets.size()), targets);
}

void Parser::parseReturn() {
  Node* result = instruction().operandCount == 0 ? nullptr : operand(0);
  if (caller_ != nullptr) {
    jumpWithResult(returns_, result);
    return;
  }
  Node& node = emit_.make(Opcode::Return, Kind::Void);
  if (result != nullptr) {
    node.inputs.push_back(result);
  }
  emit_.finish(node);
}

}  // namespace shunt::jit
