#include "jit/ir/folding.h"

#include <algorithm>
#include <utility>

#include "runtime/bytecode/arithmetic.h"
#include "runtime/dispatch/subtype.h"
#include "runtime/model/known.h"

namespace shunt::jit {
namespace {

template <typename T>
std::optional<int64_t> evaluate(Opcode opcode, T a, T b) {
  const auto count = static_cast<int32_t>(b);
  switch (opcode) {
    case Opcode::Add:
      return java::add(a, b);
    case Opcode::Subtract:
      return java::subtract(a, b);
    case Opcode::Multiply:
      return java::multiply(a, b);
    case Opcode::Divide:
      return b == 0 ? std::nullopt : std::optional<int64_t>(java::divide(a, b));
    case Opcode::Remainder:
      return b == 0 ? std::nullopt : std::optional<int64_t>(java::remainder(a, b));
    case Opcode::And:
      return a & b;
    case Opcode::Or:
      return a | b;
    case Opcode::Xor:
      return a ^ b;
    case Opcode::ShiftLeft:
      return java::shiftLeft(a, count);
    case Opcode::ShiftRight:
      return java::shiftRight(a, count);
    case Opcode::ShiftRightUnsigned:
      return java::shiftRightUnsigned(a, count);
    case Opcode::Minimum:
      return std::min(a, b);
    case Opcode::Maximum:
      return std::max(a, b);
    case Opcode::Compare:
      return java::compare(a, b, 0);
    default:
      return std::nullopt;
  }
}

// Whether `a op b` is a for every a.
bool isNeutral(Opcode opcode, int64_t b) {
  switch (opcode) {
    case Opcode::Add:
    case Opcode::Subtract:
    case Opcode::Or:
    case Opcode::Xor:
    case Opcode::ShiftLeft:
    case Opcode::ShiftRight:
    case Opcode::ShiftRightUnsigned:
      return b == 0;
    case Opcode::Multiply:
    case Opcode::Divide:
      return b == 1;
    case Opcode::And:
      return b == -1;
    default:
      return false;
  }
}

Node* foldIntegerPair(Graph& graph, Node& node) {
  if (node.has(kCommutative) && node.inputs[0]->isConstant()) {
    std::swap(node.inputs[0], node.inputs[1]);
  }
  Node* a = node.inputs[0];
  const Node* b = node.inputs[1];
  if (!b->isConstant()) {
    return nullptr;
  }
  if (!a->isConstant()) {
    return isNeutral(node.opcode, b->immediate) ? a : nullptr;
  }
  const std::optional<int64_t> value = a->kind == Kind::Long
                                           ? evaluate<int64_t>(node.opcode, a->immediate, b->immediate)
                                           : evaluate<int32_t>(node.opcode, a->immediate, b->immediate);
  return value ? graph.constant(node.kind, *value) : nullptr;
}

int64_t convertInteger(int64_t value, BasicType type) {
  switch (type) {
    case BasicType::Byte:
      return static_cast<int8_t>(value);
    case BasicType::Char:
      return static_cast<uint16_t>(value);
    case BasicType::Short:
      return static_cast<int16_t>(value);
    case BasicType::Float:
      return std::bit_cast<int32_t>(static_cast<float>(value));
    case BasicType::Double:
      return std::bit_cast<int64_t>(static_cast<double>(value));
    default:
      return value;
  }
}

Node* foldConversion(Graph& graph, const Node& node) {
  Node* a = node.inputs[0];
  if (a->isConstant() && !isFloating(a->kind)) {
    return graph.constant(node.kind, convertInteger(a->immediate, node.type));
  }
  const bool isOfThatType = (a->opcode == Opcode::Load || a->opcode == Opcode::Convert) && a->type == node.type;
  return isOfThatType ? a : nullptr;
}

Node* foldHeaderLoad(Graph& graph, const Node& load) {
  const Node& object = *load.inputs[0];
  if (load.isClassWord() && object.exactClass != nullptr) {
    return graph.constant(Kind::Int, object.exactClass->classWord());
  }
  return load.isArrayLength() && object.opcode == Opcode::NewArray ? object.inputs[0] : nullptr;
}

std::optional<bool> decideRelation(Node& test) {
  if (test.opcode != Opcode::Check && test.inputs[0]->isConstant()) {
    std::swap(test.inputs[0], test.inputs[1]);
    test.relation = mirrored(test.relation);
  }
  const Node& a = *test.inputs[0];
  const Node& b = *test.inputs[1];
  if (isFloating(a.kind)) {
    return std::nullopt;
  }
  if (&a == &b || (a.isConstant() && b.isConstant())) {
    return holds(test.relation, a.immediate, b.immediate);
  }
  if (a.isNonNull && b.isConstant()) {
    return test.relation == Relation::NotEqual;
  }
  return std::nullopt;
}

std::optional<bool> decideType(const Node& object, const Class& klass) {
  if (&klass == &known::object.get()) {
    return true;
  }
  return object.exactClass == nullptr ? std::nullopt : std::optional(isSubtype(*object.exactClass, klass));
}

std::optional<bool> decideStore(const Node& array, const Node& value) {
  if (value.opcode == Opcode::Load && value.inputs[0] == &array && value.reads == elementMemory(BasicType::Reference)) {
    return true;
  }
  // Behind a cast that is going to fail, it may be no array.
  const bool isKnownArray = array.exactClass != nullptr && array.exactClass->isArray();
  return isKnownArray ? decideType(value, *array.exactClass->component) : std::nullopt;
}

// Null passes a cast to any class.
std::optional<bool> decideCast(const Node& object, const Class& klass) {
  const std::optional<bool> outcome = object.isConstant() ? true : decideType(object, klass);
  return outcome == false && !object.isNonNull ? std::nullopt : outcome;
}

// Whatever other classes override the method, this one does not.
std::optional<bool> decideHierarchy(const Node& receiver, const Method& method) {
  Class* klass = receiver.exactClass;
  const bool inherits = klass != nullptr && static_cast<uint32_t>(method.tableIndex) < klass->vtableLength &&
                        klass->vtable()[method.tableIndex] == &method;
  return inherits ? std::optional(true) : std::nullopt;
}

Node* foldSelect(Node& select) {
  const std::optional<bool> outcome = select.inputs[2] == select.inputs[3] ? true : decideRelation(select);
  return outcome ? select.inputs[*outcome ? 2 : 3] : nullptr;
}

}  // namespace

bool holds(Relation relation, int64_t a, int64_t b) {
  switch (relation) {
    case Relation::Equal:
      return a == b;
    case Relation::Less:
      return a < b;
    case Relation::Greater:
      return a > b;
    // Sign extension keeps the unsigned order of ints.
    case Relation::Below:
      return static_cast<uint64_t>(a) < static_cast<uint64_t>(b);
    case Relation::Above:
      return static_cast<uint64_t>(a) > static_cast<uint64_t>(b);
    default:
      return !holds(negated(relation), a, b);
  }
}

Node* fold(Graph& graph, Node& node) {
  if (node.opcode == Opcode::Load) {
    return foldHeaderLoad(graph, node);
  }
  if (node.opcode == Opcode::Convert) {
    return foldConversion(graph, node);
  }
  if (node.opcode == Opcode::Select) {
    return foldSelect(node);
  }
  if (node.opcode == Opcode::Copy && node.inputs[0]->isConstant()) {
    return graph.constant(node.kind, node.inputs[0]->immediate);
  }
  const bool isIntegerPair =
      node.has(kPure) && !node.has(kVirtual) && node.inputs.size() == 2 && !isFloating(node.inputs[0]->kind);
  return isIntegerPair ? foldIntegerPair(graph, node) : nullptr;
}

void foldConstantIndex(Graph& graph, Node& access) {
  const Node& index = *access.inputs[1];
  if (!index.isConstant() || !std::in_range<int32_t>(index.immediate)) {
    return;
  }
  if (const int64_t offset = access.immediate + (index.immediate << access.shift); std::in_range<int32_t>(offset)) {
    access.inputs[1] = graph.constant(Kind::Int, 0);
    access.immediate = offset;
    access.shift = 0;
  }
}

std::optional<bool> decide(Node& test) {
  switch (test.opcode) {
    case Opcode::Branch:
    case Opcode::Check:
    case Opcode::Guard:
    case Opcode::Select:
      return decideRelation(test);
    case Opcode::BranchOnType:
      return decideType(*test.inputs[0], *test.klass);
    case Opcode::CheckCast:
    case Opcode::GuardType:
      return decideCast(*test.inputs[0], *test.klass);
    case Opcode::GuardHierarchy:
      return decideHierarchy(*test.inputs[0], test.target<Method>());
    case Opcode::CheckStore:
      return test.inputs[1]->isConstant() ? true : decideStore(*test.inputs[0], *test.inputs[1]);
    default:
      return std::nullopt;
  }
}

}  // namespace shunt::jit
