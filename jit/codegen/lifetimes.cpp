#include "jit/codegen/lifetimes.h"

#include <utility>

#include "jit/codegen/lowering.h"

namespace shunt::jit {
namespace {

constexpr size_t kUsualLiveCount = 8;

void extend(Lifetimes::Lifetime& lifetime, const Block& block, Position position) {
  Extent& extent = block.isCold ? lifetime.cold : lifetime.warm;
  extent.first = std::min(extent.first, position);
  extent.last = std::max(extent.last, position);
}

}  // namespace

// In the order of their positions.
template <typename Visitor>
void Lifetimes::forEachUse(const Graph& graph, Visitor visit) {
  for (const Block* block : graph.blocks) {
    Position position = beginOf(*block);
    for (const Node* node : block->nodes) {
      position++;
      const size_t useCount = registerInputCount(*node);
      for (size_t i = 0; i < node->inputs.size(); i++) {
        visit(lifetimes_[node->inputs[i]->id],
              Use{.position = position, .isObservation = i >= useCount, .block = block});
      }
    }
    for (const Block* successor : block->successors) {
      const size_t edge = successor->phis.empty() ? 0 : successor->indexOfPredecessor(*block);
      for (const Node* phi : successor->phis) {
        visit(lifetimes_[phi->inputs[edge]->id],
              Use{.position = endOf(*block), .isObservation = false, .block = block});
      }
    }
  }
}

Lifetimes::Lifetimes(Graph& graph) : lifetimes_(graph.nodeCount()), liveInto_(graph.blocks.size(), graph.memory()) {
  begins_.reserve(graph.blocks.size() + 1);
  Position position = 0;
  const auto define = [&](Node* node) {
    lifetimes_[node->id].value = node->kind == Kind::Void ? nullptr : node;
    extend(lifetimes_[node->id], *node->block, position);
  };
  for (const Block* block : graph.blocks) {
    begins_.push_back(position);
    liveInto_[block->index].reserve(kUsualLiveCount);
    std::ranges::for_each(block->phis, define);
    for (Node* node : block->nodes) {
      position++;
      define(node);
    }
    position += 2;
  }
  begins_.push_back(position);

  forEachUse(graph, [](Lifetime& lifetime, Use use) {
    (use.isObservation ? lifetime.observationCount : lifetime.useCount)++;
  });
  uint32_t total = 0;
  for (Lifetime& lifetime : lifetimes_) {
    lifetime.firstUse = total;
    total += lifetime.useCount + std::exchange(lifetime.observationCount, 0);
  }
  uses_.resize(total);
  std::vector<uint32_t> usesListed(lifetimes_.size());
  forEachUse(graph, [&](Lifetime& lifetime, Use use) {
    const uint32_t number = use.isObservation ? lifetime.useCount + lifetime.observationCount++
                                              : usesListed[&lifetime - lifetimes_.data()]++;
    uses_[lifetime.firstUse + number] = use;
  });

  for (Lifetime& lifetime : lifetimes_) {
    if (lifetime.value != nullptr) {
      trace(lifetime);
    }
  }
}

std::span<const Lifetimes::Use> Lifetimes::usesOf(const Lifetime& lifetime) const {
  return std::span(uses_).subspan(lifetime.firstUse, lifetime.useCount);
}

// Walks back from each use to the definition, which works for loops of any shape and costs only what it finds.
void Lifetimes::trace(Lifetime& lifetime) {
  for (const Use& use : std::span(uses_).subspan(lifetime.firstUse, lifetime.useCount + lifetime.observationCount)) {
    extend(lifetime, *use.block, use.position);
    if (use.block != lifetime.value->block) {
      pending_.push_back(use.block);
    }
  }
  while (!pending_.empty()) {
    const Block& block = *pending_.back();
    pending_.pop_back();
    List<Node*>& live = liveInto_[block.index];
    if (&block == lifetime.value->block || (!live.empty() && live.back() == lifetime.value)) {
      continue;
    }
    live.push_back(lifetime.value);
    extend(lifetime, block, beginOf(block));
    for (const Block* predecessor : block.predecessors) {
      extend(lifetime, *predecessor, endOf(*predecessor));
      pending_.push_back(predecessor);
    }
  }
}

Position Lifetimes::nextUse(const Node& value, Position from) const {
  const std::span<const Use> uses = usesOf(lifetimes_[value.id]);
  const auto use = std::ranges::lower_bound(uses, from, {}, &Use::position);
  return use == uses.end() ? kNever : use->position;
}

}  // namespace shunt::jit
