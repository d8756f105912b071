#pragma once

#include <map>

#include "jit/passes/loops/counted_loop.h"
#include "jit/passes/range.h"
#include "jit/passes/vectors/lane_arithmetic.h"

namespace shunt::jit {

// Turns the values of a loop into vectors, on demand. An integer is computed in the narrowest lanes that give the bits
// which its user needs, so that more iterations fit into a vector.
class LoopLanes {
 public:
  LoopLanes(Graph& graph, const Loop& loop, Induction& induction, int32_t direction, VectorSteps& steps)
      : graph_(graph), loop_(loop), induction_(induction), direction_(direction), steps_(steps), compute_(steps) {}

  // Accesses are added in the loop's order, each load before the values that depend on it.
  void addAccess(Node& access);
  Vector of(Node& value) { return of(value, typeOf(value.kind)); }
  // x where the first two inputs of the Select are in its relation, else y.
  Vector choose(const Node& select, Vector x, Vector y);
  // For a phi of the loop, the branches that lead to it as Selects, which are in no block's list. The entry edge is
  // left out. Null if that is not possible.
  Node* flatten(const Node& phi);

 private:
  // Of an integer, as many low bits as fit into the type, which is no wider than the value's kind.
  Vector of(Node& value, BasicType type);
  Vector translate(Node& value, BasicType type);
  Vector ofPhi(Node& phi, BasicType type);
  Vector ofConversion(const Node& node, BasicType type);
  Vector ofOperation(const Node& node, BasicType type);
  Vector ofShift(const Node& node, BasicType type);
  Vector ofCompare(const Node& node, BasicType type);
  Vector resize(Vector vector, BasicType meaning, BasicType to);
  bool worksIn(const Node& node, BasicType type);
  bool fitsSigned(const Node& value, BasicType type);
  bool fitsUnsigned(const Node& value, BasicType type);
  Range rangeOf(const Node& value, int depth = 0);
  Node* flattenFrom(const Block& block, const Node& phi);

  Graph& graph_;
  const Loop& loop_;
  Induction& induction_;
  int32_t direction_;
  VectorSteps& steps_;
  LaneArithmetic compute_;
  std::map<std::pair<const Node*, BasicType>, Vector> vectors_;
  std::unordered_map<const Node*, Vector> loaded_;
};

}  // namespace shunt::jit
