#include "jit/codegen/layout.h"

#include <algorithm>

#include "runtime/support/options.h"

namespace shunt::jit {
namespace {

bool canRotate(const Block& header) {
  const Block& end = *header.loopEnd;
  const auto isOutside = [&](const Block* block) { return block->index > end.index && !block->isCold; };
  return header.last().opcode == Opcode::Branch && std::ranges::any_of(header.successors, isOutside) &&
         end.last().opcode == Opcode::Goto && end.successors[0] == &header;
}

}  // namespace

std::vector<const Block*> layOutBlocks(const Graph& graph) {
  std::vector<const Block*> order;
  std::vector<const Block*> heldBack;
  for (const Block* block : graph.blocks) {
    (options.rotateLoops && block->isLoopHeader() && canRotate(*block) ? heldBack : order).push_back(block);
    while (!heldBack.empty() && heldBack.back()->loopEnd == block) {
      order.push_back(heldBack.back());
      heldBack.pop_back();
    }
  }
  return order;
}

}  // namespace shunt::jit
