#include <algorithm>

#include "jit/passes/loops/loop.h"
#include "jit/passes/passes.h"

// Code that is entered at an inner loop has one header for that loop and for those around it.
namespace shunt::jit {
namespace {

constexpr float kLeastInnerShare = 0.7F;

// The edges to the header that are not the inner loop's. Empty if there is no such loop.
std::vector<Block*> findOuterEdges(const Loop& loop) {
  const Block& fork = *loop.lastCommon;
  const Block& inner = **std::ranges::max_element(fork.successors, {}, &Block::likelihood);
  if (fork.last().opcode != Opcode::Branch || inner.likelihood < kLeastInnerShare) {
    return {};
  }
  std::vector<Block*> edges;
  std::ranges::copy_if(loop.header->predecessors, std::back_inserter(edges),
                       [&](const Block* other) { return !inner.dominates(*other); });
  return edges.size() < loop.header->predecessors.size() ? edges : std::vector<Block*>();
}

void addOuterHeader(Graph& graph, Loop& loop, std::span<Block* const> edges) {
  loop.preheader = &mergeEdges(graph, edges, *loop.header);
  Iteration first(graph, loop);
  Node& anchor = graph.copyOf(*loop.anchor);
  anchor.inputs = {first.snapshot()};
  first.at().place(anchor);
  first.poll();
}

}  // namespace

void nestLoops(Graph& graph) {
  std::vector<std::pair<Loop, std::vector<Block*>>> chosen;
  for (Loop& loop : findLoops(graph)) {
    if (std::vector<Block*> edges = findOuterEdges(loop); edges.size() > 1) {
      chosen.emplace_back(std::move(loop), std::move(edges));
    }
  }
  for (auto& [loop, edges] : chosen) {
    addOuterHeader(graph, loop, edges);
  }
  graph.sortBlocks();
  simplifyFlow(graph);
}

}  // namespace shunt::jit
