#include "jit/passes/escape/live_references.h"

namespace shunt::jit {

LiveReferences::LiveReferences(const Graph& graph) : blockCount_(graph.blockCount()), users_(graph.nodeCount()) {
  for (const Block* block : graph.blocks) {
    for (const Node* phi : block->phis) {
      for (size_t i = 0; i < phi->inputs.size(); i++) {
        addUse(*phi->inputs[i], *block->predecessors[i]);
      }
    }
    for (const Node* node : block->nodes) {
      for (const Node* input : node->inputs) {
        if (!node->has(kVirtual)) {
          addUse(*input, *block);
        }
      }
    }
  }
}

void LiveReferences::addUse(const Node& value, const Block& block) {
  std::vector<const Block*>& users = users_[value.id];
  if ((value.kind != Kind::Reference && !value.has(kVirtual)) || (!users.empty() && users.back() == &block)) {
    return;
  }
  users.push_back(&block);
  if (value.has(kVirtual)) {
    for (const Node* input : value.inputs) {
      addUse(*input, block);
    }
  }
}

bool LiveReferences::isLiveAtStart(const Node& value, const Block& block) {
  const auto [entry, isNew] = isLive_.try_emplace(&value, blockCount_);
  std::vector<bool>& isLive = entry->second;
  if (isNew) {
    std::vector<const Block*> pending = users_[value.id];
    while (!pending.empty()) {
      const Block* user = pending.back();
      pending.pop_back();
      if (user != value.block && !isLive[user->id]) {
        isLive[user->id] = true;
        pending.insert(pending.end(), user->predecessors.begin(), user->predecessors.end());
      }
    }
  }
  return isLive[block.id];
}

}  // namespace shunt::jit
