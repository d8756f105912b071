#pragma once

#include "jit/passes/vectors/loop_lanes.h"

namespace shunt::jit {

// A phi of a loop's header with which each iteration combines terms, all by one operation.
struct Reduction {
  Node* phi;
  Opcode opcode;

  // Nothing but the operation may use the phi, or planning fails.
  static std::optional<Reduction> find(Node& phi, const Loop& loop, LoopLanes& lanes);
  void plan(const Loop& loop, LoopLanes& lanes, VectorSteps& steps) const;

  // A floating-point sum or product. Only its terms are computed together.
  bool isInOrder() const { return isFloating(phi->kind) && !isFloatingExtreme(); }
  // It is found among integers that are ordered as the numbers are. Since Math gives the first NaN of several, the
  // result is of no use if there was one.
  bool isFloatingExtreme() const;
  // Of the VectorLoop's result.
  Kind kind() const { return isFloatingExtreme() ? integerKindLike(phi->kind) : phi->kind; }
  // Results for no iterations, and for a floating-point extreme that has met a NaN.
  int64_t identity() const;
  int64_t markOfNaN() const;
  // The phi's value behind the VectorLoop.
  Node* combine(Inserter& at, Node* before, Node* result) const;
};

}  // namespace shunt::jit
