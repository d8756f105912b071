#include "jit/ir/graph.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace shunt::jit {
namespace {

constexpr size_t kUsualBlockSize = 4;

Block* commonDominator(Block* a, Block* b) {
  while (a != b) {
    if (a->index > b->index) {
      a = a->dominator;
    } else {
      b = b->dominator;
    }
  }
  return a;
}

// The iteration of Cooper, Harvey and Kennedy.
void findImmediateDominators(Graph& graph) {
  for (Block* block : graph.blocks) {
    block->dominator = nullptr;
  }
  // Without an edge back, the first round is final.
  bool hasBackEdge = false;
  bool changed = false;
  do {
    changed = false;
    for (Block* block : std::span(graph.blocks).subspan(1)) {
      Block* dominator = nullptr;
      // From the latest on, so that a long row of edges to one handler is climbed only once.
      for (Block* predecessor : std::views::reverse(block->predecessors)) {
        if (predecessor == graph.entry || predecessor->dominator != nullptr) {
          dominator = dominator == nullptr ? predecessor : commonDominator(dominator, predecessor);
        }
        hasBackEdge |= predecessor->index >= block->index;
      }
      changed |= dominator != block->dominator;
      block->dominator = dominator;
    }
  } while (changed && hasBackEdge);
}

}  // namespace

size_t Block::indexOfPredecessor(const Block& predecessor) const {
  return std::ranges::find(predecessors, &predecessor) - predecessors.begin();
}

Block* Graph::newBlock() {
  auto* block = make<Block>(memory());
  block->id = blockCount_++;
  block->nodes.reserve(kUsualBlockSize);
  blocks.push_back(block);
  return block;
}

Block& Graph::newJumpBlock() {
  Block& block = *newBlock();
  appendGoto(block);
  return block;
}

Node* Graph::newNode(Opcode opcode, Kind kind, std::span<Node* const> inputs) {
  auto* node = make<Node>(memory());
  node->opcode = opcode;
  node->kind = kind;
  node->id = nodeCount_++;
  node->position = position;
  logNodeCount_ += node->isForLog() ? 1 : 0;
  node->inputs.assign(inputs.begin(), inputs.end());
  return node;
}

Node& Graph::copyOf(const Node& original) {
  Node& node = *make<Node>(memory());
  node = original;
  node.id = nodeCount_++;
  logNodeCount_ += node.isForLog() ? 1 : 0;
  node.block = nullptr;
  return node;
}

Node& Graph::newPhi(Block& block, Kind kind) {
  Node& phi = *newNode(Opcode::Phi, kind);
  phi.block = &block;
  block.phis.push_back(&phi);
  return phi;
}

Node& Graph::newPhiLike(Block& block, const Node& value) {
  Node& phi = newPhi(block, value.kind);
  phi.exactClass = value.exactClass;
  phi.isNonNull = value.isNonNull;
  return phi;
}

Node* Graph::constant(Kind kind, int64_t bits) {
  if (!isWide(kind)) {
    bits = static_cast<int32_t>(bits);
  }
  Node*& node = constants_[bits][static_cast<size_t>(kind)];
  if (node == nullptr) {
    node = newNode(Opcode::Constant, kind);
    node->immediate = bits;
  }
  return node;
}

bool Graph::hasNode(Opcode opcode) const {
  return hasNode([opcode](const Node* node) { return node->opcode == opcode; });
}

void Graph::append(Block& block, Node& node) {
  node.block = &block;
  block.nodes.push_back(&node);
}

void Graph::appendGoto(Block& block) {
  append(block, *newNode(Opcode::Goto, Kind::Void));
}

void Graph::addEdge(Block& from, Block& to) {
  from.successors.push_back(&to);
  to.predecessors.push_back(&from);
}

void Graph::removeEdge(Block& from, Block& to) {
  // The last edge takes its place, since a handler may have thousands of edges and of phis.
  const auto removeFrom = [index = to.indexOfPredecessor(from)](auto& list) {
    list[index] = list.back();
    list.pop_back();
  };
  removeFrom(to.predecessors);
  for (Node* phi : to.phis) {
    removeFrom(phi->inputs);
  }
  from.successors.erase(std::ranges::find(from.successors, &to));
}

Block& Graph::splitEdge(Block& from, size_t successor) {
  Block& to = *from.successors[successor];
  Block& middle = newJumpBlock();
  middle.likelihood = std::exchange(to.likelihood, std::nullopt);
  middle.predecessors.push_back(&from);
  middle.successors.push_back(&to);
  from.successors[successor] = &middle;
  to.predecessors[to.indexOfPredecessor(from)] = &middle;
  return middle;
}

void Graph::keepOnlySuccessor(Block& block, size_t successor) {
  const Block* kept = block.successors[successor];
  while (block.successors.size() > 1) {
    removeEdge(block, block.successors.back() == kept ? *block.successors.front() : *block.successors.back());
  }
  block.nodes.pop_back();
  appendGoto(block);
}

void Graph::sortBlocks() {
  struct Visit {
    Block* block;
    size_t nextSuccessor;
  };
  std::vector<bool> isReached(blockCount_);
  std::vector<Block*> postorder;
  std::vector<Visit> path;
  postorder.reserve(blocks.size());
  path.reserve(blocks.size());
  path.push_back({.block = entry, .nextSuccessor = 0});
  isReached[entry->id] = true;
  while (!path.empty()) {
    Visit& visit = path.back();
    if (visit.nextSuccessor == visit.block->successors.size()) {
      postorder.push_back(visit.block);
      path.pop_back();
      continue;
    }
    Block* successor = visit.block->successors[visit.nextSuccessor++];
    if (!isReached[successor->id]) {
      isReached[successor->id] = true;
      path.push_back({.block = successor, .nextSuccessor = 0});
    }
  }
  if (postorder.size() != blocks.size()) {
    for (Block* block : blocks) {
      while (!isReached[block->id] && !block->successors.empty()) {
        removeEdge(*block, *block->successors.back());
      }
    }
  }
  blocks.assign(postorder.rbegin(), postorder.rend());
  numberBlocks();
}

void Graph::numberBlocks() {
  for (uint32_t index = 0; index < blocks.size(); index++) {
    blocks[index]->index = index;
  }
}

void Graph::applyReplacements() {
  for (Block* block : blocks) {
    for (List<Node*>* nodes : {&block->phis, &block->nodes}) {
      std::erase_if(*nodes, [](Node* node) {
        node->resolveInputs();
        return node->replacement != nullptr;
      });
    }
  }
}

std::vector<Block*> findDominators(Graph& graph) {
  findImmediateDominators(graph);
  const std::span others = std::span(graph.blocks).subspan(1);
  std::vector<uint32_t> treeSize(graph.blocks.size(), 1);
  for (const Block* block : std::views::reverse(others)) {
    treeSize[block->dominator->index] += treeSize[block->index];
  }
  // A block's treeEnd grows as its children take their places.
  std::vector<Block*> preorder(graph.blocks.size(), graph.entry);
  graph.entry->treeBegin = 0;
  graph.entry->treeEnd = 1;
  for (Block* block : others) {
    block->treeBegin = block->dominator->treeEnd;
    block->treeEnd = block->treeBegin + 1;
    block->dominator->treeEnd += treeSize[block->index];
    preorder[block->treeBegin] = block;
  }
  return preorder;
}

}  // namespace shunt::jit
