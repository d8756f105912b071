#pragma once

#include <unordered_map>
#include <vector>

#include "jit/ir/graph.h"

namespace shunt::jit {

// Where the references of a graph are live, as it was when this was made. Each is worked out when first asked about.
class LiveReferences {
 public:
  explicit LiveReferences(const Graph& graph);

  // An input of one of the block's phis is not live there for that reason.
  bool isLiveAtStart(const Node& value, const Block& block);

 private:
  void addUse(const Node& value, const Block& block);

  uint32_t blockCount_;
  std::vector<std::vector<const Block*>> users_;
  std::unordered_map<const Node*, std::vector<bool>> isLive_;
};

}  // namespace shunt::jit
