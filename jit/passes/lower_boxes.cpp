#include <algorithm>

#include "jit/passes/escape/boxes.h"
#include "jit/passes/passes.h"

namespace shunt::jit {
namespace {

Node* indexInCache(Graph& graph, const NodeMaker& make, const BoxCache& cache, Node* value) {
  return &make(Opcode::Subtract, value->kind, std::array{value, graph.constant(value->kind, cache.lowest)});
}

Node* loadCached(const NodeMaker& make, const BoxCache& cache, Node* index) {
  Node& array = make(Opcode::KnownObject, Kind::Reference, {});
  array.immediate = lowAddressOf(cache.cell);
  array.isNonNull = true;
  Node& load = make(Opcode::Load, Kind::Reference, std::array{&array, index});
  load.type = BasicType::Reference;
  load.immediate = arrayDataOffset(sizeof(Ref));
  load.shift = sizeShiftOf(BasicType::Reference);
  return &load;
}

NodeMaker appenderTo(Graph& graph, Block& block) {
  return [&](Opcode opcode, Kind kind, std::span<Node* const> inputs) -> Node& {
    Node& node = *graph.newNode(opcode, kind, inputs);
    Graph::append(block, node);
    return node;
  };
}

void jump(Graph& graph, Block& from, Block& to) {
  graph.appendGoto(from);
  Graph::addEdge(from, to);
}

// Drops the node, and moves what follows it to a new block.
Block& splitAt(Graph& graph, const Node& node) {
  Block& head = *node.block;
  Block& tail = *graph.newBlock();
  tail.isCold = head.isCold;
  const auto position = std::ranges::find(head.nodes, &node);
  std::for_each(position + 1, head.nodes.end(), [&](Node* later) { Graph::append(tail, *later); });
  head.nodes.erase(position, head.nodes.end());
  std::swap(head.successors, tail.successors);
  for (Block* successor : tail.successors) {
    std::ranges::replace(successor->predecessors, &head, &tail);
  }
  return tail;
}

void lower(Graph& graph, Node& box) {
  const auto& cache = box.target<BoxCache>();
  Node* value = box.inputs[0];
  Block& head = *box.block;
  Block& tail = splitAt(graph, box);
  Block& hit = *graph.newBlock();
  Block& miss = *graph.newBlock();

  const NodeMaker inHead = appenderTo(graph, head);
  Node* index = indexInCache(graph, inHead, cache, value);
  inHead(Opcode::Branch, Kind::Void, std::array{index, graph.constant(value->kind, cache.size)}).relation =
      Relation::Below;
  Graph::addEdge(head, hit);
  Graph::addEdge(head, miss);
  Node* cached = loadCached(appenderTo(graph, hit), cache, index);
  jump(graph, hit, tail);

  Node& fresh = appenderTo(graph, miss)(Opcode::New, Kind::Reference, {});
  fresh.klass = box.klass;
  fresh.exactClass = box.klass;
  fresh.isNonNull = true;
  fresh.state = box.state;
  Block* filling = &miss;
  if (tail.nodes.empty()) {
    // The box had an edge to a handler, which the allocation takes over.
    filling = graph.newBlock();
    Graph::addEdge(miss, *filling);
    miss.successors.push_back(tail.successors.back());
    tail.successors.pop_back();
    std::ranges::replace(miss.successors.back()->predecessors, &tail, &miss);
    graph.appendGoto(tail);
  }
  Node& store =
      appenderTo(graph, *filling)(Opcode::Store, Kind::Void, std::array{&fresh, graph.constant(Kind::Int, 0), value});
  store.type = cache.value.type;
  store.immediate = cache.value.offset;
  store.writes = fieldMemory(cache.value.offset);
  jump(graph, *filling, tail);

  box.opcode = Opcode::Phi;
  box.inputs = {cached, &fresh};
  box.immediate = 0;
  box.klass = nullptr;
  box.state = nullptr;
  box.block = &tail;
  tail.phis.push_back(&box);
}

}  // namespace

Node* isBoxIdentical(Graph& graph, const NodeMaker& make, const BoxCache& cache, Node* value, Node* other) {
  Node* index = indexInCache(graph, make, cache, value);
  const auto ifCached = [&](Node* result) {
    Node* size = graph.constant(value->kind, cache.size);
    Node& select = make(Opcode::Select, result->kind, std::array{index, size, result, graph.constant(result->kind, 0)});
    select.relation = Relation::Below;
    return &select;
  };
  Node* cached = loadCached(make, cache, ifCached(index));
  return ifCached(&make(Opcode::Select, Kind::Int,
                        std::array{cached, other, graph.constant(Kind::Int, 1), graph.constant(Kind::Int, 0)}));
}

void lowerBoxes(Graph& graph) {
  std::vector<Node*> boxes;
  for (const Block* block : graph.blocks) {
    std::ranges::copy_if(block->nodes, std::back_inserter(boxes),
                         [](const Node* node) { return node->opcode == Opcode::Box; });
  }
  if (boxes.empty()) {
    return;
  }
  for (Node* box : boxes) {
    lower(graph, *box);
  }
  graph.sortBlocks();
  simplifyFlow(graph);
}

}  // namespace shunt::jit
