#include <algorithm>

#include "jit/passes/escape/escape_walk.h"

namespace shunt::jit {
namespace {

bool areAllSame(std::span<Node* const> values) {
  return std::ranges::count(values, values[0]) == std::ssize(values);
}

}  // namespace

// Only the objects that are still of use go along an edge.
void EscapeWalk::follow(Block& from, Block& to) {
  Position edge{.block = &from, .predecessor = to.indexOfPredecessor(from), .heap = here_.heap};
  VirtualHeap& heap = edge.heap;
  heap.isThrowing |= &to == from.handler();
  for (ObjectState& object : heap.objects) {
    object.referenceCount = 0;
  }
  for (const ObjectState& object : heap.objects) {
    if (isNamedAt(*object.origin, to)) {
      heap.countReference(object.origin);
    }
  }
  for (const Node* phi : to.phis) {
    heap.countReference(valueOf(phi->inputs[edge.predecessor]));
  }
  std::erase_if(heap.objects, [](const ObjectState& object) { return object.referenceCount == 0; });

  if (to.index > from.index) {
    drafts_[to.id].edges.push_back(std::move(edge));
  } else if (drafts_[to.id].isReached) {
    closeLoop(to, edge);
  } else {
    hasFailed_ = true;  // A cycle is entered from the side only.
  }
}

bool EscapeWalk::isNamedAt(const Node& origin, const Block& block) {
  const auto isLive = [&](const Node* name) { return liveness_.isLiveAtStart(*name, block); };
  return isLive(&origin) || std::ranges::any_of(facts_[origin.id].aliases, isLive);
}

// Whenever an object has to be allocated on an edge, what was merged before may be out of date.
void EscapeWalk::merge(Block& block) {
  Draft& draft = drafts_[block.id];
  draft.isReached = true;
  here_.block = &block;
  if (block.predecessors.size() == 1 && block.phis.empty()) {
    here_.heap = std::move(draft.edges[0].heap);
    return;
  }
  isInHeader_ = std::ranges::any_of(block.predecessors, [&](const Block* from) { return from->index >= block.index; });
  // The phis keep their old inputs until the merge is final.
  std::vector<Column> phiInputs(block.phis.size());
  for (size_t i = 0; i < block.phis.size(); i++) {
    for (const Position& edge : draft.edges) {
      phiInputs[i].push_back(valueOf(block.phis[i]->inputs[edge.predecessor]));
    }
  }
  for (std::optional<uint32_t> settled; settled != allocationCount_;) {
    settled = allocationCount_;
    here_.heap.objects.clear();
    draft.newPhis.clear();
    for (size_t i = 0; i < block.phis.size(); i++) {
      mergePhi(*block.phis[i], phiInputs[i]);
    }
    for (const ObjectState& object : draft.edges[0].heap.objects) {
      if (isNamedAt(*object.origin, block)) {
        mergeObject(object.origin);
      }
    }
  }
  here_.heap.mayFail = std::ranges::all_of(draft.edges, [](const Position& edge) { return edge.heap.mayFail; }) &&
                       !(isInHeader_ && graph_.hasHandlers);
  here_.heap.isThrowing = draft.edges[0].heap.isThrowing;
  if (isInHeader_) {
    draft.heapAtStart = here_.heap;
  }
}

void EscapeWalk::mergePhi(Node& phi, const Column& values) {
  facts_[phi.id].value = nullptr;
  facts_[phi.id].isOrigin = canShareIdentity(phi, values);
  if (isOrigin(&phi)) {
    mergeParts(&phi, values);
    save(phi);
    phi.exactClass = here_.heap.find(&phi)->blueprint->allocation->klass;
    phi.isNonNull = true;
    return;
  }
  if (!isInHeader_ && areAllSame(values)) {
    replace(phi, mergeValues(values));
    return;
  }
  std::vector<Position>& edges = drafts_[here_.block->id].edges;
  for (size_t i = 0; i < edges.size(); i++) {
    setInput(phi, edges[i].predecessor, realize(edges[i], values[i]));
  }
}

// Different objects can go on as one if they are alike, and nothing but the phi leads to any of them.
bool EscapeWalk::canShareIdentity(const Node& phi, const Column& origins) {
  if (!isOrigin(origins[0]) || lessons_.neverVirtual.contains(&phi) || (!isInHeader_ && areAllSame(origins))) {
    return false;
  }
  std::vector<Position>& edges = drafts_[here_.block->id].edges;
  const Blueprint& blueprint = *edges[0].heap.find(origins[0])->blueprint;
  for (size_t i = 0; i < edges.size(); i++) {
    const ObjectState* object = edges[i].heap.findVirtual(origins[i]);
    if (object == nullptr || object->referenceCount > 1 || object->lockCount > 0 ||
        !object->blueprint->matches(blueprint)) {
      return false;
    }
  }
  return true;
}

Node* EscapeWalk::mergeValues(const Column& values) {
  if (isOrigin(values[0]) && areAllSame(values)) {
    mergeObject(values[0]);
    const ObjectState& object = *here_.heap.find(values[0]);
    if (object.isVirtual()) {
      return object.origin;
    }
    if (!isInHeader_) {
      return object.real;
    }
  }
  return joinReal(values, isInHeader_);
}

void EscapeWalk::mergeObject(Node* origin) {
  if (here_.heap.find(origin) != nullptr) {
    return;
  }
  std::vector<Position>& edges = drafts_[here_.block->id].edges;
  const ObjectState& first = *edges[0].heap.find(origin);
  const auto agrees = [&](Position& edge) {
    const ObjectState* object = edge.heap.findVirtual(origin);
    return object != nullptr && object->lockCount == first.lockCount;
  };
  const Column origins(edges.size(), origin);
  if (std::ranges::all_of(edges, agrees) && !lessons_.realInLoop.contains({here_.block, origin})) {
    mergeParts(origin, origins);
    return;
  }
  Node* real = joinReal(origins, false);
  real->exactClass = origin->exactClass;
  real->isNonNull = true;
  here_.heap.objects.push_back({.origin = origin, .blueprint = first.blueprint, .real = real, .values = {}});
}

void EscapeWalk::mergeParts(Node* origin, const Column& origins) {
  std::vector<Position>& edges = drafts_[here_.block->id].edges;
  ObjectState merged = *edges[0].heap.find(origins[0]);
  merged.origin = origin;
  Column values(edges.size());
  for (size_t part = 0; part < merged.values.size(); part++) {
    for (size_t i = 0; i < edges.size(); i++) {
      values[i] = edges[i].heap.find(origins[i])->values[part];
    }
    merged.values[part] = mergeValues(values);
  }
  here_.heap.objects.push_back(std::move(merged));
}

// On edges that have not been followed, the phi has itself for an input.
Node* EscapeWalk::joinReal(Column values, bool mayChange) {
  Draft& draft = drafts_[here_.block->id];
  for (size_t i = 0; i < values.size(); i++) {
    values[i] = realize(draft.edges[i], values[i]);
  }
  if (!mayChange && areAllSame(values)) {
    return values[0];
  }
  Node& phi = *graph_.newNode(Opcode::Phi, values[0]->kind);
  phi.block = here_.block;
  phi.inputs.assign(here_.block->predecessors.size(), &phi);
  for (size_t i = 0; i < values.size(); i++) {
    phi.inputs[draft.edges[i].predecessor] = values[i];
  }
  draft.newPhis.push_back(&phi);
  return &phi;
}

// Makes the heap on a back edge fit what the header has assumed, or learns why it cannot.
void EscapeWalk::closeLoop(Block& header, Position& edge) {
  for (Node* phi : header.phis) {
    if (!isOrigin(phi)) {
      setInput(*phi, edge.predecessor, realize(edge, valueOf(phi->inputs[edge.predecessor])));
    }
  }
  for (std::optional<uint32_t> settled; settled != allocationCount_;) {
    settled = allocationCount_;
    for (const ObjectState& expected : drafts_[header.id].heapAtStart.objects) {
      closeObject(header, expected, edge);
    }
  }
}

void EscapeWalk::closeObject(Block& header, const ObjectState& expected, Position& edge) {
  Node* origin = expected.origin;
  const bool isPhi = origin->block == &header;
  const ObjectState* actual = edge.heap.find(isPhi ? valueOf(origin->inputs[edge.predecessor]) : origin);
  if (!expected.isVirtual()) {
    // Only a side entry into the loop can have allocated it elsewhere.
    if (isNamedAt(*origin, header) && actual->real != expected.real) {
      pin(origin);
    }
    return;
  }
  const bool fits = actual != nullptr && actual->isVirtual() && actual->lockCount == expected.lockCount &&
                    actual->blueprint->matches(*expected.blueprint) && (!isPhi || actual->referenceCount == 1);
  if (!fits) {
    distrust(header, origin);
    return;
  }
  for (size_t part = 0; part < expected.values.size(); part++) {
    Node* value = expected.values[part];
    if (!isOrigin(value)) {
      value->inputs[edge.predecessor] = realize(edge, actual->values[part]);
    } else if (value != actual->values[part]) {
      distrust(header, value);
    }
  }
}

void EscapeWalk::distrust(const Block& header, const Node* origin) {
  if (origin->block == &header) {
    pin(origin);
  }
  lessons_.realInLoop.emplace(&header, origin);
  hasFailed_ = true;
}

}  // namespace shunt::jit
