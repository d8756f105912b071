#include "jit/passes/loops/loop.h"

#include <algorithm>
#include <utility>

#include "jit/ir/folding.h"
#include "jit/profile/failed_guesses.h"

namespace shunt::jit {
namespace {

constexpr size_t kMaxLoopBlocks = 400;
constexpr size_t kMaxLoops = 200;

Node* anchorOf(const Block& block) {
  const auto first =
      std::ranges::find_if(block.nodes, [](const Node* node) { return !node->isRemovable() && !node->isForLog(); });
  return (*first)->opcode == Opcode::LoopAnchor ? *first : nullptr;
}

bool isHeader(const Block& block) {
  const auto isLatch = [&](const Block* other) { return block.dominates(*other); };
  const auto endsInGoto = [](const Block* other) { return other->last().opcode == Opcode::Goto; };
  return anchorOf(block) != nullptr && std::ranges::any_of(block.predecessors, isLatch) &&
         std::ranges::all_of(block.predecessors, endsInGoto);
}

// Returns whether the graph has changed.
bool mergeEntries(Graph& graph, Block& header) {
  std::vector<Block*> entries;
  std::ranges::copy_if(header.predecessors, std::back_inserter(entries),
                       [&](const Block* other) { return !header.dominates(*other); });
  if (entries.size() == 1) {
    return false;
  }
  mergeEdges(graph, entries, header);
  return true;
}

std::vector<Block*> prepareHeaders(Graph& graph) {
  findDominators(graph);
  std::vector<Block*> headers;
  std::ranges::copy_if(graph.blocks, std::back_inserter(headers), [](const Block* block) { return isHeader(*block); });
  if (std::ranges::count_if(headers, [&](Block* header) { return mergeEntries(graph, *header); }) > 0) {
    graph.sortBlocks();
    graph.applyReplacements();
    findDominators(graph);
  }
  std::ranges::sort(headers, std::greater(), &Block::index);
  return headers;
}

// `lastSearch` tells for each block which header's search has seen it last.
std::optional<Loop> findLoop(Block& header, std::vector<const Block*>& lastSearch) {
  Loop loop{.header = &header, .anchor = anchorOf(header), .blocks = {&header}};
  std::vector<Block*> pending;
  for (Block* predecessor : header.predecessors) {
    if (!header.dominates(*predecessor)) {
      loop.preheader = predecessor;
      continue;
    }
    pending.push_back(predecessor);
    loop.lastCommon = loop.lastCommon == nullptr ? predecessor : loop.lastCommon;
    while (!loop.lastCommon->dominates(*predecessor)) {
      loop.lastCommon = loop.lastCommon->dominator;
    }
  }
  lastSearch[header.id] = &header;
  while (!pending.empty()) {
    Block* block = pending.back();
    pending.pop_back();
    if (std::exchange(lastSearch[block->id], &header) == &header) {
      continue;
    }
    if (loop.blocks.size() + block->predecessors.size() > kMaxLoopBlocks) {
      return std::nullopt;
    }
    loop.blocks.push_back(block);
    for (Block* predecessor : block->predecessors) {
      loop.isInnermost &= predecessor->index < block->index;
      pending.push_back(predecessor);
    }
  }
  std::ranges::sort(loop.blocks, {}, &Block::index);
  return loop;
}

// `leftLoop` is the loop that an edge to the block leaves, if any.
float frequencyOf(const Block& block, const Loop* leftLoop) {
  if (block.isCold) {
    return 0;
  }
  float sum = 0;
  for (const Block* predecessor : block.predecessors) {
    const float even =
        predecessor->last().has(kControl) ? 1.0F / static_cast<float>(predecessor->successors.size()) : 1;
    const float share = even == 1 ? 1 : block.likelihood.value_or(even);
    sum += predecessor->index < block.index ? predecessor->frequency * (leftLoop == nullptr ? share : 1) : 0;
  }
  return std::min(sum, block.dominator->frequency);
}

void estimateFrequencies(const Graph& graph, std::span<const Loop> loops) {
  std::vector<const Loop*> leftLoop(graph.blockCount());
  for (const Loop& loop : loops) {
    for (const Block* block : loop.blocks) {
      for (const Block* successor : block->successors) {
        leftLoop[successor->id] = loop.contains(*successor) ? leftLoop[successor->id] : &loop;
      }
    }
  }
  for (Block* block : graph.blocks) {
    block->frequency = block == graph.entry ? 1 : frequencyOf(*block, leftLoop[block->id]);
  }
}

}  // namespace

bool Loop::contains(const Block& block) const {
  const auto found = std::ranges::lower_bound(blocks, block.index, {}, &Block::index);
  return found != blocks.end() && *found == &block;
}

bool Loop::alwaysCalls() const {
  return hasNode([&](const Node& node) { return node.isJavaCall() && alwaysRuns(*node.block); });
}

bool Loop::mayGuess(DeoptReason reason) const {
  return jit::mayGuess(anchor->state->current(), reason);
}

void Loop::removePoll() const {
  std::erase_if(header->nodes, [](const Node* node) { return node->opcode == Opcode::Poll; });
}

Block& mergeEdges(Graph& graph, std::span<Block* const> sources, Block& header) {
  Block& merge = graph.newJumpBlock();
  for (Node* phi : header.phis) {
    Node& merged = graph.newPhi(merge, phi->kind);
    for (const Block* source : sources) {
      merged.inputs.push_back(phi->inputs[header.indexOfPredecessor(*source)]);
    }
    const bool areAlike = std::ranges::count(merged.inputs, merged.inputs[0]) == std::ssize(sources);
    merged.replacement = areAlike ? merged.inputs[0] : nullptr;
    phi->inputs.push_back(&merged);
  }
  Graph::addEdge(merge, header);
  for (Block* source : sources) {
    Graph::removeEdge(*source, header);
    Graph::addEdge(*source, merge);
  }
  return merge;
}

std::vector<Loop> findLoops(Graph& graph) {
  const std::vector<Block*> headers = prepareHeaders(graph);
  std::vector<Loop> loops;
  std::vector<const Block*> lastSearch(graph.blockCount());
  for (Block* header : headers) {
    if (std::optional<Loop> loop =
            header->isCold || loops.size() == kMaxLoops ? std::nullopt : findLoop(*header, lastSearch)) {
      loops.push_back(std::move(*loop));
    }
  }
  estimateFrequencies(graph, loops);
  return loops;
}

Node* Copies::of(Node* original) const {
  const auto found = copies_.find(original);
  return found == copies_.end() ? original : found->second;
}

Node& Copies::copy(Graph& graph, const Node& original) {
  Node& node = graph.copyOf(original);
  for (Node*& input : node.inputs) {
    input = of(input);
  }
  set(original, &node);
  return node;
}

Iteration::Iteration(Graph& graph, const Loop& loop) : loop_(loop), at_(graph, *loop.preheader) {
  const size_t entry = loop.entryEdge();
  for (const Node* phi : loop.header->phis) {
    copies_.set(*phi, phi->inputs[entry]);
  }
}

Iteration::Iteration(Graph& graph, const Loop& loop, Block& start) : loop_(loop), at_(graph, start) {
  for (size_t i = 0; i < start.phis.size(); i++) {
    copies_.set(*loop.header->phis[i], start.phis[i]);
  }
}

Node* Iteration::valueOf(Node* node) {
  if (!loop_.isInvariant(*node) && !copies_.has(*node)) {
    for (Node* input : node->inputs) {
      valueOf(input);
    }
    copies_.set(*node, at_.add(copies_.copy(at_.graph(), *node)));
  }
  return copies_.of(node);
}

void Iteration::poll() {
  const auto original = std::ranges::find(loop_.header->nodes, Opcode::Poll, &Node::opcode);
  if (original == loop_.header->nodes.end()) {
    return;
  }
  Node& copy = at_.graph().copyOf(**original);
  if (copy.hasSnapshot()) {
    copy.inputs = {snapshot()};
  }
  at_.place(copy);
}

void Iteration::guard(Relation relation, Node* a, Node* b, DeoptReason reason) {
  Node& node = *at_.graph().newNode(Opcode::Guard, Kind::Void, std::array{a, b, snapshot()});
  node.relation = relation;
  node.reason = reason;
  node.state = loop_.anchor->state;
  if (decide(node) != true) {
    at_.place(node);
  }
}

}  // namespace shunt::jit
