#include "jit/passes/escape/escape_walk.h"

#include <algorithm>
#include <utility>

#include "jit/ir/folding.h"
#include "jit/passes/escape/boxes.h"
#include "runtime/support/statistics.h"

namespace shunt::jit {
namespace {

// These bound the cost of a walk, and the growth of the code.
constexpr size_t kMaxObjectsAtOnce = 48;
constexpr uint32_t kMaxCopiesOfAllocation = 4;

// An effect in front of a handler's range may be what that handler is there to undo, as with taking a lock.
bool hasHandlerFromHereOn(const FrameState* state) {
  const auto endsLater = [&](const Handler& handler) { return handler.end > state->instruction; };
  return state != nullptr &&
         (std::ranges::any_of(state->code->handlers, endsLater) || hasHandlerFromHereOn(state->caller));
}

}  // namespace

EscapeWalk::EscapeWalk(Graph& graph, LiveReferences& liveness, EscapeLessons& lessons)
    : graph_(graph), liveness_(liveness), lessons_(lessons), drafts_(graph.blockCount()), facts_(graph.nodeCount()) {}

bool EscapeWalk::run() {
  drafts_[graph_.entry->id].isReached = true;
  here_.block = graph_.entry;
  visit(*graph_.entry);
  for (Block* block : graph_.blocks) {
    if (!drafts_[block->id].edges.empty()) {
      merge(*block);
      visit(*block);
    }
  }
  if (hasFailed_) {
    undo();
    return false;
  }
  commit();
  return true;
}

void EscapeWalk::visit(Block& block) {
  Draft& draft = drafts_[block.id];
  descriptions_.clear();
  for (Node* node : block.nodes) {
    if (node->has(kVirtual)) {
      continue;  // Each user gets a copy that describes the heap as it is there.
    }
    for (size_t i = 0; i < node->inputs.size(); i++) {
      setInput(*node, i, valueOf(node->inputs[i]));
    }
    const std::optional<bool> outcome = outcomeOf(*node);
    if (outcome == false && node->has(kControl)) {
      draft.onlySuccessor = 1;
    } else if (outcome != true && !absorb(*node)) {
      keep(*node);
    } else if (node == &block.last()) {
      draft.onlySuccessor = 0;
    }
  }
  for (size_t i = 0; i < block.successors.size(); i++) {
    if (draft.onlySuccessor.value_or(i) == i) {
      follow(block, *block.successors[i]);
    }
  }
}

std::optional<bool> EscapeWalk::outcomeOf(Node& test) {
  if (test.isComparison() && test.inputs[0]->kind == Kind::Reference) {
    settleIdentityTest(test);
  }
  // Other passes see to the tests about which the walk has learnt nothing.
  const bool isNews =
      facts_[test.id].isSaved || std::ranges::any_of(test.inputs, [&](const Node* input) { return isOrigin(input); });
  if (!isNews || test.has(kPure)) {
    return std::nullopt;
  }
  save(test);
  return decide(test);
}

// A virtual object is none but itself, unless it is a box, which may turn out to be a cached one.
void EscapeWalk::settleIdentityTest(Node& test) {
  const ObjectState* object = here_.heap.findVirtual(test.inputs[0]);
  Node* other = test.inputs[1];
  if (const ObjectState* second = here_.heap.findVirtual(other);
      second != nullptr && (object == nullptr || object->blueprint->isBox())) {
    object = second;
    other = test.inputs[0];
  }
  if (object == nullptr) {
    return;
  }
  Node* isSame = graph_.constant(Kind::Int, other == object->origin ? 1 : 0);
  if (object->blueprint->isBox() && other != object->origin && !other->isConstant()) {
    const auto make = [&](Opcode opcode, Kind kind, std::span<Node* const> inputs) -> Node& {
      return emit(here_, opcode, kind, inputs);
    };
    isSame = isBoxIdentical(graph_, make, object->blueprint->allocation->target<BoxCache>(), object->values[0],
                            realize(here_, other));
  }
  setInput(test, 0, isSame);
  setInput(test, 1, graph_.constant(Kind::Int, 1));
}

// Returns whether the node is done with, and needs no code.
bool EscapeWalk::absorb(Node& node) {
  if (node.isAllocation()) {
    return absorbAllocation(node);
  }
  ObjectState* object = node.inputs.empty() ? nullptr : here_.heap.findVirtual(node.inputs[0]);
  if (object == nullptr) {
    Node* folded = facts_[node.id].isSaved && node.isRemovable() ? fold(graph_, node) : nullptr;
    replace(node, folded);
    return folded != nullptr;
  }
  if (node.opcode == Opcode::Load) {
    return absorbLoad(node, *object);
  }
  if (node.opcode == Opcode::Count) {
    save(node);
    node.klass = object->blueprint->allocation->klass;
    node.inputs.clear();
    return false;
  }
  if (object->blueprint->isBox()) {
    return false;
  }
  descriptions_.clear();
  if (node.opcode == Opcode::MonitorEnter || (node.opcode == Opcode::MonitorExit && object->lockCount > 0)) {
    object->lockCount += node.opcode == Opcode::MonitorEnter ? 1 : -1;
    return true;
  }
  return node.opcode == Opcode::Store && absorbStore(node, *object);
}

bool EscapeWalk::absorbAllocation(Node& node) {
  if (here_.heap.objects.size() >= kMaxObjectsAtOnce || lessons_.neverVirtual.contains(&node)) {
    return false;
  }
  std::optional<Blueprint> blueprint = Blueprint::of(node);
  if (!blueprint) {
    return false;
  }
  here_.heap.mayFail = blueprint->mayBeDelayed;
  ObjectState& object = here_.heap.objects.emplace_back();
  object.origin = &node;
  object.blueprint = &blueprints_.emplace_back(std::move(*blueprint));
  for (const VirtualLayout::Part& part : object.blueprint->parts) {
    object.values.push_back(node.opcode == Opcode::Box ? node.inputs[0] : graph_.constant(kindOf(part.type), 0));
  }
  facts_[node.id].isOrigin = true;
  originCount_++;
  return true;
}

bool EscapeWalk::absorbLoad(Node& load, ObjectState& object) {
  const Blueprint& blueprint = *object.blueprint;
  const Class& klass = *blueprint.allocation->klass;
  const auto isOfHeader = [&](int64_t offset) {
    return load.type == BasicType::Int && load.inputs[1]->isConstant(0) && load.immediate == offset;
  };
  Node* value = nullptr;
  if (const std::optional<size_t> part = blueprint.partAt(load)) {
    value = object.values[*part];
  } else if (isOfHeader(offsetof(Object, classWord))) {
    value = graph_.constant(Kind::Int, klass.classWord());
  } else if (klass.isArray() && isOfHeader(kArrayLengthOffset)) {
    value = graph_.constant(Kind::Int, blueprint.length);
  } else {
    return false;
  }
  // A part holds the value as it was given, so the load does the narrowing of the store.
  if (sizeOf(load.type) < sizeof(int32_t)) {
    const bool isBoolean = load.type == BasicType::Boolean;
    Node& narrow = isBoolean ? emit(here_, Opcode::And, Kind::Int, std::array{value, graph_.constant(Kind::Int, 0xFF)})
                             : emit(here_, Opcode::Convert, Kind::Int, std::array{value});
    narrow.type = isBoolean ? BasicType::Void : load.type;
    Node* folded = fold(graph_, narrow);
    value = folded == nullptr ? &narrow : folded;
  }
  replace(load, value);
  return true;
}

bool EscapeWalk::absorbStore(const Node& store, ObjectState& object) {
  const std::optional<size_t> part = object.blueprint->partAt(store);
  if (!part || here_.heap.leadsTo(store.inputs[2], object.origin)) {
    return false;
  }
  object.values[*part] = store.inputs[2];
  return true;
}

void EscapeWalk::keep(Node& node) {
  for (size_t i = 0; i < node.inputs.size(); i++) {
    Node* input = node.inputs[i];
    setInput(node, i, input->has(kVirtual) ? describe(input) : realize(here_, input));
  }
  if (&node != &here_.block->last()) {
    drafts_[here_.block->id].nodes.push_back(&node);
  }
  // A late failure looks like one just after the last effect.
  if (node.writes != kImmutable) {
    here_.heap.mayFail = node.has(kThrows) ? !hasHandlerFromHereOn(node.state) : !graph_.hasHandlers;
  }
  if (node.opcode == Opcode::Raise || node.opcode == Opcode::Catch) {
    here_.heap.isThrowing = node.opcode == Opcode::Raise;
  }
}

// The value as a snapshot names it.
Node* EscapeWalk::describe(Node* value) {
  const ObjectState* object = isOrigin(value) ? here_.heap.find(value) : nullptr;
  if (object == nullptr && !value->has(kVirtual)) {
    return value;
  }
  if (object != nullptr && !object->isVirtual()) {
    return object->real;
  }
  if (const auto known = descriptions_.find(value); known != descriptions_.end()) {
    return known->second;
  }
  if (object != nullptr) {
    return descriptions_[value] = describeObject(*object);
  }
  std::vector<Node*> inputs;
  for (Node* input : value->inputs) {
    inputs.push_back(describe(valueOf(input)));
  }
  Node& copy = graph_.copyOf(*value);
  copy.inputs.assign(inputs.begin(), inputs.end());
  return descriptions_[value] = &place(here_, copy);
}

Node* EscapeWalk::describeObject(const ObjectState& object) {
  const Blueprint& blueprint = *object.blueprint;
  auto& parts = *graph_.make<List<VirtualLayout::Part>>(graph_.memory());
  std::vector<Node*> inputs;
  for (size_t i = 0; i < object.values.size(); i++) {
    if (!object.values[i]->isConstant(0) || blueprint.isBox()) {
      parts.push_back(blueprint.parts[i]);
      inputs.push_back(describe(object.values[i]));
    }
  }
  Node& node = emit(here_, Opcode::VirtualObject, Kind::Reference, inputs);
  node.klass = blueprint.allocation->klass;
  const Ref* boxCache = blueprint.isBox() ? blueprint.allocation->target<BoxCache>().cell : nullptr;
  node.layout = graph_.make<VirtualLayout>(parts, blueprint.length, object.lockCount, boxCache);
  return &node;
}

// The value as code can use it.
Node* EscapeWalk::realize(Position& position, Node* value) {
  if (!isOrigin(value)) {
    return value;
  }
  ObjectState& object = *position.heap.find(value);
  if (object.isVirtual()) {
    const bool hasRoom = &position == &here_ || position.block->last().opcode == Opcode::Goto;
    const bool mayBeLate = object.blueprint->mayBeDelayed && position.heap.mayFail && object.lockCount == 0;
    if (!hasRoom || !mayBeLate || position.heap.isThrowing ||
        ++facts_[value->id].allocationCount > kMaxCopiesOfAllocation) {
      pin(value);
    }
    object.real = allocate(position, object);
    allocationCount_++;
    descriptions_.clear();
  }
  return object.real;
}

// What the object refers to comes first, so that no safepoint parts it from its stores.
Node* EscapeWalk::allocate(Position& position, const ObjectState& object) {
  std::vector<Node*> values = object.values;
  for (Node*& value : values) {
    value = realize(position, value);
  }
  const Blueprint& blueprint = *object.blueprint;
  const Node& model = *blueprint.allocation;
  Node& real = emit(position, model.opcode, Kind::Reference,
                    blueprint.isBox() ? std::span(values) : std::span<Node* const>(model.inputs));
  real.klass = model.klass;
  real.exactClass = model.klass;
  real.isNonNull = true;
  real.state = model.state;
  real.immediate = model.immediate;
  for (size_t i = 0; i < values.size() && !blueprint.isBox(); i++) {
    if (!values[i]->isConstant(0)) {
      const auto [offset, type] = blueprint.parts[i];
      Node& store =
          emit(position, Opcode::Store, Kind::Void, std::array{&real, graph_.constant(Kind::Int, 0), values[i]});
      store.immediate = offset;
      store.type = type;
      store.writes = model.klass->isArray() ? elementMemory(type) : fieldMemory(offset);
    }
  }
  return &real;
}

Node& EscapeWalk::emit(const Position& position, Opcode opcode, Kind kind, std::span<Node* const> inputs) {
  return place(position, *graph_.newNode(opcode, kind, inputs));
}

Node& EscapeWalk::place(const Position& position, Node& node) {
  node.block = position.block;
  drafts_[position.block->id].nodes.push_back(&node);
  return node;
}

Node* EscapeWalk::valueOf(Node* node) const {
  return node->id < facts_.size() && facts_[node->id].value != nullptr ? facts_[node->id].value : node;
}

bool EscapeWalk::isOrigin(const Node* value) const {
  return value->id < facts_.size() && facts_[value->id].isOrigin;
}

void EscapeWalk::replace(const Node& node, Node* value) {
  facts_[node.id].value = value;
  if (value != nullptr && isOrigin(value)) {
    facts_[value->id].aliases.push_back(&node);
  }
}

void EscapeWalk::save(Node& node) {
  if (node.id < facts_.size() && !std::exchange(facts_[node.id].isSaved, true)) {
    saved_.emplace_back(&node, node);
  }
}

void EscapeWalk::setInput(Node& node, size_t index, Node* value) {
  if (node.inputs[index] != value) {
    save(node);
    node.inputs[index] = value;
  }
}

void EscapeWalk::pin(const Node* origin) {
  lessons_.neverVirtual.insert(origin);
  hasFailed_ = true;
}

void EscapeWalk::commit() {
  for (Block* block : graph_.blocks) {
    Draft& draft = drafts_[block->id];
    if (draft.isReached) {
      std::erase_if(block->phis, [&](Node* phi) { return valueOf(phi) != phi || isOrigin(phi); });
      block->phis.insert(block->phis.end(), draft.newPhis.begin(), draft.newPhis.end());
      draft.nodes.push_back(&block->last());
      block->nodes.assign(draft.nodes.begin(), draft.nodes.end());
    }
  }
  for (Block* block : graph_.blocks) {
    if (const std::optional<size_t> successor = drafts_[block->id].onlySuccessor) {
      graph_.keepOnlySuccessor(*block, *successor);
    }
  }
  statistics.removedAllocations.add(originCount_ - std::min(originCount_, allocationCount_));
}

void EscapeWalk::undo() {
  for (const auto& [node, original] : saved_) {
    *node = original;
  }
}

}  // namespace shunt::jit
