#pragma once

#include <bit>
#include <optional>

#include "jit/ir/graph.h"

namespace shunt::jit {

// The immediate of a floating-point constant.
constexpr int64_t bitsOfNumber(Kind kind, double value) {
  return kind == Kind::Double ? std::bit_cast<int64_t>(value) : std::bit_cast<int32_t>(static_cast<float>(value));
}

// A constant or an existing node with this one's value, or null. May put a commutative node's inputs in order.
Node* fold(Graph& graph, Node& node);

// Makes a constant index of a load, a store or an atomic access part of its offset, if that fits.
void foldConstantIndex(Graph& graph, Node& access);

bool holds(Relation relation, int64_t a, int64_t b);

// The outcome of a Branch, a BranchOnType, a Select, a check or a guard, if its inputs decide it.
// May move a constant to the right.
std::optional<bool> decide(Node& test);

}  // namespace shunt::jit
