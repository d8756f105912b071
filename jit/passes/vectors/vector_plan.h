#pragma once

#include "jit/passes/vectors/reduction.h"

namespace shunt::jit {

// How VectorLoops in front of a loop can do all but its last few iterations.
struct VectorPlan {
  // A node has one result, so each reduction has a VectorLoop of its own. There are several only if nothing is stored.
  struct Part {
    VectorProgram program;
    std::vector<Node*> inputs;  // invariants, and accesses that stand for their first address
    std::optional<Reduction> reduction;
  };

  // Two accesses, in the order of the loop's body, of which one stores. If `later` comes to each element first, it must
  // lead by kLeastLead iterations: that is as many as a vector can hold, and a store has time to finish.
  static constexpr int32_t kLeastLead = 64;
  struct Overlap {
    const Node* earlier;
    const Node* later;
  };

  std::vector<Part> parts;
  std::vector<Node*> accesses;
  std::vector<Overlap> overlaps;  // those that can be ruled out only when the loop is entered
  int32_t direction = 0;
  uint32_t granule = 0;  // the VectorLoops do a multiple of so many iterations
};

// Nothing if the loop cannot run on vectors, or would gain nothing.
std::optional<VectorPlan> planVectors(Graph& graph, const Loop& loop, Induction& induction, const CountedExit& exit);

}  // namespace shunt::jit
