#include <algorithm>
#include <ranges>

#include "jit/passes/passes.h"

namespace shunt::jit {
namespace {

constexpr float kIterationsPerLoop = 8;
constexpr float kColdFrequency = 1e-3F;

bool isCold(const Block* block) {
  return block->isCold;
}

// A block is cold if it leads only to cold blocks or to a throw, or if it is entered only from cold blocks.
void spreadColdness(Graph& graph) {
  for (Block* block : std::views::reverse(graph.blocks)) {
    block->isCold |= block->last().opcode != Opcode::Return && std::ranges::all_of(block->successors, isCold);
  }
  graph.entry->isCold = false;
  for (Block* block : std::span(graph.blocks).subspan(1)) {
    block->isCold |= std::ranges::all_of(
        block->predecessors, [&](const Block* other) { return other->isCold || other->index >= block->index; });
  }
}

Block* outermostLoopOf(Block* block) {
  Block* header = block->loop == nullptr ? block : block->loop;
  while (header->outerLoop != nullptr) {
    header = header->outerLoop;
  }
  return header;
}

// The loops inside it have been found already.
void findLoop(Block& header) {
  std::vector<Block*> pending;
  std::ranges::copy_if(header.predecessors, std::back_inserter(pending),
                       [&](const Block* latch) { return header.dominates(*latch); });
  if (std::ranges::all_of(pending, isCold)) {
    return;
  }
  header.loop = &header;
  while (!pending.empty()) {
    Block* member = outermostLoopOf(pending.back());
    pending.pop_back();
    if (member == &header || member->isCold) {
      continue;
    }
    (member->isLoopHeader() ? member->outerLoop : member->loop) = &header;
    pending.insert(pending.end(), member->predecessors.begin(), member->predecessors.end());
  }
}

// Keeps the reverse postorder, except that a loop's header is followed by all its blocks.
std::vector<Block*> listWarmBlocks(const Graph& graph) {
  std::vector<std::vector<Block*>> members(graph.blocks.size());
  std::vector<Block*> pending;
  for (Block* block : std::views::reverse(graph.blocks)) {
    const Block* parent = block->isLoopHeader() ? block->outerLoop : block->loop;
    if (!block->isCold) {
      (parent == nullptr ? pending : members[parent->index]).push_back(block);
    }
  }
  std::vector<Block*> order;
  while (!pending.empty()) {
    Block* block = pending.back();
    pending.pop_back();
    order.push_back(block);
    pending.insert(pending.end(), members[block->index].begin(), members[block->index].end());
    for (Block* header = block->loop; header != nullptr; header = header->outerLoop) {
      header->loopEnd = block;
    }
  }
  return order;
}

float weightOfEdge(const Block& from, const Block& to) {
  if (to.isCold) {
    return kColdFrequency;
  }
  const bool leavesLoop = from.loop != nullptr && to.index > from.loop->loopEnd->index;
  return leavesLoop ? 1 : kIterationsPerLoop - 1;
}

// The profile divides up what stays in a loop. Exits keep their weight, since every loop counts as equally long.
float weightByProfile(const Block& from, const Block& to) {
  const auto stays = [&](const Block* successor) { return weightOfEdge(from, *successor) > 1; };
  const bool isChoice = from.successors.size() > 1 && to.predecessors.size() == 1 && stays(&to);
  return weightOfEdge(from, to) * (isChoice ? std::max(to.likelihood.value_or(1), kColdFrequency) : 1);
}

// The last successor tends to follow its branch, and so to be reached without a jump.
void putLikelierSuccessorsLast(Graph& graph) {
  bool hasChanged = false;
  for (Block* block : graph.blocks) {
    Node& test = block->last();
    if (test.opcode == Opcode::Branch && block->successors[0]->likelihood > block->successors[1]->likelihood) {
      std::swap(block->successors[0], block->successors[1]);
      test.relation = negated(test.relation);
      test.whenUnordered = !test.whenUnordered;
      hasChanged = true;
    }
  }
  if (hasChanged) {
    graph.sortBlocks();
  }
}

void guessFrequencies(const Graph& graph) {
  for (Block* block : graph.blocks) {
    block->frequency = block == graph.entry ? 1 : 0;
  }
  for (Block* block : graph.blocks) {
    block->frequency *= block->isLoopHeader() ? kIterationsPerLoop : 1;
    float total = 0;
    for (const Block* successor : block->successors) {
      total += weightByProfile(*block, *successor);
    }
    for (Block* successor : block->successors) {
      if (successor->index > block->index) {
        const float share = block->frequency * weightByProfile(*block, *successor) / total;
        successor->frequency += successor->isCold && !block->isCold ? block->frequency * kColdFrequency : share;
      }
    }
  }
}

}  // namespace

void orderBlocks(Graph& graph) {
  putLikelierSuccessorsLast(graph);
  findDominators(graph);
  spreadColdness(graph);
  for (Block* block : std::views::reverse(graph.blocks)) {
    if (!block->isCold) {
      findLoop(*block);
    }
  }
  std::vector<Block*> order = listWarmBlocks(graph);
  std::ranges::copy_if(graph.blocks, std::back_inserter(order), isCold);
  graph.blocks = std::move(order);
  graph.numberBlocks();
  guessFrequencies(graph);
}

}  // namespace shunt::jit
