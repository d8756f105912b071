#pragma once

#include <functional>

#include "jit/ir/box_cache.h"
#include "jit/ir/graph.h"

namespace shunt::jit {

// Adds a node to the graph, at a place of the caller's choice.
using NodeMaker = std::function<Node&(Opcode, Kind, std::span<Node* const>)>;

// 1 if the box of this value would be the other object, else 0. Only a cached box can be, so this allocates nothing.
Node* isBoxIdentical(Graph& graph, const NodeMaker& make, const BoxCache& cache, Node* value, Node* other);

}  // namespace shunt::jit
