#include <algorithm>

#include "jit/passes/loops/loop.h"
#include "jit/passes/passes.h"

namespace shunt::jit {
namespace {

// Of the likeliest way's runs, the share below which another way is rare.
constexpr float kRareShare = 0.02F;

// A loop may be long however seldom it is entered, and its exits are unlikely just because it is.
std::vector<bool> findWaysIntoAndOutOfLoops(const Graph& graph, std::span<const Loop> loops) {
  std::vector<bool> isSpared(graph.blockCount());
  for (const Loop& loop : loops) {
    for (const Block* block = loop.header; block != nullptr && !isSpared[block->id]; block = block->dominator) {
      isSpared[block->id] = true;
    }
  }
  for (const Loop& loop : loops) {
    for (const Block* block : loop.blocks) {
      for (const Block* successor : block->successors) {
        isSpared[successor->id] = isSpared[successor->id] || !loop.contains(*successor);
      }
    }
  }
  return isSpared;
}

size_t countLoopHeaders(const Graph& graph) {
  return std::ranges::count_if(graph.blocks, [](const Block* block) {
    return !block->isCold &&
           std::ranges::any_of(block->predecessors, [&](const Block* other) { return other->index >= block->index; });
  });
}

}  // namespace

void markRareBlocks(Graph& graph) {
  const std::vector<Loop> loops = findLoops(graph);
  if (loops.size() != countLoopHeaders(graph)) {
    return;
  }
  const std::vector<bool> isSpared = findWaysIntoAndOutOfLoops(graph, loops);
  for (const Block* block : graph.blocks) {
    if (block->successors.size() < 2 || !block->last().has(kControl)) {
      continue;
    }
    const float likeliest = std::ranges::max(block->successors, {}, &Block::likelihood)->likelihood.value_or(0);
    for (Block* way : block->successors) {
      way->isCold |= way->likelihood.value_or(1) < kRareShare * likeliest && !isSpared[way->id];
    }
  }
}

}  // namespace shunt::jit
