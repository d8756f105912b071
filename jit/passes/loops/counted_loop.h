#pragma once

#include "jit/passes/loops/loop.h"

namespace shunt::jit {

// Finds the ints that change by the same amount in every iteration, if overflow is left to wrap around.
class Induction {
 public:
  Induction(Graph& graph, const Loop& loop) : graph_(graph), loop_(loop) {}

  // That amount, as a node in the preheader or a constant; zero for an invariant. Null for any other value.
  Node* slopeOf(Node* value) { return slopeOf(value, 0); }

 private:
  Node* slopeOf(Node* value, int depth);
  Node* slopeOfOperation(const Node& node, int depth);
  Node* stepOf(const Node& phi);
  Node* combine(Opcode opcode, Node* a, Node* b);

  Graph& graph_;
  const Loop& loop_;
  std::unordered_map<const Node*, Node*> slopes_;
};

// A branch, passed in every iteration, that stays in the loop while `counter` is in `relation` to the invariant
// `limit`. A constant stride leads towards the limit; if the relation is NotEqual, it is 1 or -1.
struct CountedExit {
  Block* block;
  Block* body;  // the successor in the loop
  Node* counter;
  Node* stride;
  Node* limit;
  Relation relation;

  bool countsUp() const;
  bool includesLimit() const { return relation == Relation::LessOrEqual || relation == Relation::GreaterOrEqual; }
  // Whether the counter is sure to reach the limit without wrapping around.
  bool alwaysEnds() const;
  // By the profile. A loop without one counts as long.
  bool usuallyRuns(float iterations) const;
  void expectIterations(float iterations) const;
};

std::optional<CountedExit> findCountedExit(const Loop& loop, Induction& induction);

}  // namespace shunt::jit
