#include "jit/build/emitter.h"

#include <algorithm>
#include <utility>

#include "jit/build/known_objects.h"
#include "jit/ir/folding.h"

namespace shunt::jit {
namespace {

// Whether the interpreter may do again what this node has done.
bool isRepeatable(const Node& node) {
  using enum Opcode;
  constexpr std::array kHarmless{Poll, LoopAnchor, Check, CheckCast, CheckStore, New, NewArray};
  return node.isRemovable() || node.isForLog() || node.has(kControl | kDeoptimizes) ||
         std::ranges::count(kHarmless, node.opcode) != 0;
}

}  // namespace

Emitter::Emitter(Graph& graph) : graph_(graph), current_(graph.newBlock()) {
  graph.entry = current_;
}

bool Emitter::enter(Block* block) {
  current_ = block;
  snapshot_ = block != nullptr && block->id < snapshotOfBlock_.size() ? snapshotOfBlock_[block->id] : nullptr;
  return isReachable();
}

Block* Emitter::leave() {
  if (isReachable()) {
    rememberSnapshot(*current_);
  }
  return std::exchange(current_, nullptr);
}

void Emitter::rememberSnapshot(const Block& block) {
  snapshotOfBlock_.resize(graph_.blockCount());
  snapshotOfBlock_[block.id] = snapshot_;
}

void Emitter::append(Block& block, Node& node) {
  Graph::append(block, node);
  if (node.opcode == Opcode::Snapshot) {
    snapshot_ = &node;
  } else if (snapshot_ != nullptr && !isRepeatable(node)) {
    snapshot_ = nullptr;
  }
}

void Emitter::markCold() {
  if (isReachable()) {
    current_->isCold = true;
  }
}

Node* Emitter::parameter(Kind kind, uint32_t number) {
  Node& node = make(Opcode::Parameter, kind);
  node.immediate = number;
  node.block = graph_.entry;
  graph_.entry->phis.push_back(&node);
  return &node;
}

Node* Emitter::add(Node& node) {
  if (Node* folded = fold(graph_, node)) {
    return folded;
  }
  if (isReachable()) {
    append(*current_, node);
  }
  return &node;
}

void Emitter::addThrowing(Node& node, Join* handler, Values values) {
  if (handler == nullptr || !isReachable()) {
    add(node);
    return;
  }
  Block& block = *current_;
  current_ = finish(node, 1)[0];
  addPath(block, *handler, values);
}

Node* Emitter::binary(Opcode opcode, Node* a, Node* b) {
  const Kind kind = a->kind;
  const bool isByConstant = !isFloating(kind) && !a->isConstant() && b->isConstant() && b->immediate > 1;
  if (isByConstant && opcode == Opcode::Divide) {
    return divideByConstant(a, b->immediate);
  }
  if (isByConstant && opcode == Opcode::Remainder) {
    return binary(Opcode::Subtract, a, binary(Opcode::Multiply, divideByConstant(a, b->immediate), b));
  }
  if (isByConstant && opcode == Opcode::Multiply && std::has_single_bit<uint64_t>(b->immediate)) {
    return binary(Opcode::ShiftLeft, a, int32(std::countr_zero<uint64_t>(b->immediate)));
  }
  return add(opcode, kind, {a, b});
}

// By a multiplier that is slightly above a power of two over the divisor, as Granlund and Montgomery describe.
Node* Emitter::divideByConstant(Node* dividend, int64_t divisor) {
  const int32_t bits = bitsOf(dividend->kind);
  const int32_t log = std::bit_width<uint64_t>(divisor - 1);
  Node* sign = binary(Opcode::ShiftRight, dividend, int32(bits - 1));
  if (std::has_single_bit<uint64_t>(divisor)) {
    Node* roundingUp = binary(Opcode::ShiftRightUnsigned, sign, int32(bits - log));
    return binary(Opcode::ShiftRight, binary(Opcode::Add, dividend, roundingUp), int32(log));
  }
  Node* multiplier = int64(static_cast<int64_t>(((__uint128_t{1} << (bits - 1 + log)) / divisor) + 1));
  Node* floor = nullptr;
  if (dividend->kind == Kind::Long) {
    // The multiplier's top bit is set, so the signed product lacks one dividend.
    Node* high = binary(Opcode::Add, binary(Opcode::MultiplyHigh, dividend, multiplier), dividend);
    floor = binary(Opcode::ShiftRight, high, int32(log - 1));
  } else {
    Node* product = binary(Opcode::Multiply, convert(BasicType::Long, dividend), multiplier);
    floor = convert(BasicType::Int, binary(Opcode::ShiftRight, product, int32(bits - 1 + log)));
  }
  return binary(Opcode::Subtract, floor, sign);
}

Node* Emitter::convert(BasicType type, Node* value) {
  if (type == BasicType::Boolean) {
    return binary(Opcode::And, value, int32(1));
  }
  if (type == typeOf(value->kind)) {
    return value;
  }
  Node& node = make(Opcode::Convert, kindOf(type), {value});
  node.type = type;
  return add(node);
}

Node* Emitter::refine(Node* object, Class* exactClass) const {
  Node& refined = make(Opcode::Refinement, Kind::Reference);
  refined.replacement = object;
  refined.exactClass = exactClass;
  refined.isNonNull = true;
  return &refined;
}

Node& Emitter::makeAccess(Opcode opcode, Kind kind, const Place& place) const {
  Node* none = int32(0);
  Node& node = make(opcode, kind, {place.base ? place.base : none, place.index ? place.index : none});
  node.immediate = place.offset;
  node.shift = place.shift;
  foldConstantIndex(graph_, node);
  node.type = place.type;
  node.order = place.order;
  node.isRaw = place.rawState != nullptr;
  node.state = place.rawState;
  (opcode == Opcode::Load ? node.reads : node.writes) = place.memory;
  if (place.order != MemoryOrder::Plain) {
    node.writes = kAllMemory;
  }
  return node;
}

Node* Emitter::load(const Place& place) {
  return add(makeAccess(Opcode::Load, kindOf(place.type), place));
}

void Emitter::store(const Place& place, Node* value) {
  Node& node = makeAccess(Opcode::Store, Kind::Void, place);
  node.inputs.push_back(value);
  add(node);
}

void Emitter::fence(MemoryOrder order) {
  Node& node = make(Opcode::Fence, Kind::Void);
  node.order = order;
  // A release holds back no later load.
  node.writes = order == MemoryOrder::Release ? kImmutable : kAllMemory;
  add(node);
}

Node* Emitter::classOf(Node* object) {
  return load({.base = object, .offset = offsetof(Object, classWord)});
}

Node* Emitter::lengthOf(Node* array) {
  const std::optional<int32_t> known = KnownObjects::lengthOf(*array->resolved());
  return known ? int32(*known) : load({.base = array, .offset = kArrayLengthOffset});
}

Fork Emitter::branch(Relation relation, Node* a, Node* b, bool whenUnordered) {
  Node& test = make(Opcode::Branch, Kind::Void, {a, b});
  test.relation = relation;
  test.whenUnordered = whenUnordered;
  return fork(test);
}

Fork Emitter::branchOnType(Node* object, Class& klass) {
  Node& test = make(Opcode::BranchOnType, Kind::Void, {object});
  test.klass = &klass;
  return fork(test);
}

Fork Emitter::fork(Node& test) {
  const std::optional<bool> outcome = isReachable() ? decide(test) : false;
  if (!outcome) {
    const std::span<Block* const> successors = finish(test, 2);
    return {.yes = successors[0], .no = successors[1]};
  }
  Block* only = leave();
  return *outcome ? Fork{.yes = only, .no = nullptr} : Fork{.yes = nullptr, .no = only};
}

std::span<Block* const> Emitter::finish(Node& control, size_t successorCount) {
  if (!isReachable()) {
    return {};
  }
  Block& block = *std::exchange(current_, nullptr);
  append(block, control);
  for (size_t i = 0; i < successorCount; i++) {
    Graph::addEdge(block, *graph_.newBlock());
    rememberSnapshot(*block.successors.back());
  }
  return block.successors;
}

void Emitter::jump(Join& join, Values values) {
  if (Block* block = current_) {
    finish(make(Opcode::Goto, Kind::Void));
    addPath(*block, join, values);
  }
}

void Emitter::leaveIf(Relation relation, Node* a, Node* b, Join& join, Inputs values) {
  const Fork test = branch(relation, a, b);
  enter(test.yes);
  jump(join, values);
  enter(test.no);
}

void Emitter::leaveIfNull(Node* object, Join& join, Inputs values) {
  leaveIf(Relation::Equal, object, zero(Kind::Reference), join, values);
}

void Emitter::addPath(Block& from, Join& join, Values values) {
  if (join.block == nullptr) {
    join.block = graph_.newBlock();
    join.values = copyInto(scratch_, values);
    join.snapshot = snapshot_;
  }
  if (join.snapshot != snapshot_ || join.expectsLatePaths) {
    join.snapshot = nullptr;
  }
  Block& block = *join.block;
  for (size_t i = 0; i < values.size(); i++) {
    Node*& merged = join.values[i];
    const bool differs = merged->resolved() != values[i]->resolved();
    if (merged->block != &block && (differs || (join.expectsLatePaths && join.mayChangeLate[i]))) {
      Node& phi = graph_.newPhi(block, merged->kind);
      phi.inputs.assign(block.predecessors.size(), merged);
      merged = &phi;
    } else if (merged->block != &block && merged != values[i]) {
      merged = merged->resolved();  // the paths know different things of it
    }
    if (merged->block == &block) {
      merged->inputs.push_back(values[i]);
    }
  }
  Graph::addEdge(from, block);
}

Node* Emitter::enter(const Join& join) {
  current_ = join.block;
  snapshot_ = join.snapshot;
  return join.values.empty() ? nullptr : join.values[0];
}

bool Emitter::hasJustMergedConstant(const Node& value) const {
  return value.opcode == Opcode::Phi && value.block == current_ &&
         std::ranges::all_of(current_->nodes, &Node::isForLog) &&
         std::ranges::any_of(value.inputs, [](const Node* input) { return input->isConstant(); });
}

Node* Emitter::toBoolean(Fork fork) {
  Join result;
  enter(fork.yes);
  jump(result, {int32(1)});
  enter(fork.no);
  jump(result, {int32(0)});
  return enter(result);
}

}  // namespace shunt::jit
