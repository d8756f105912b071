#pragma once

#include "jit/ir/graph.h"
#include "jit/ir/vector_program.h"

namespace shunt::jit {

// The result of a step.
struct Vector {
  VectorStep::Operand step = VectorStep::kNone;
  BasicType type = BasicType::Void;  // of its lanes: Byte and Short also stand for their unsigned twins

  // The same bits, as another type of that size.
  Vector as(BasicType other) const { return {.step = step, .type = other}; }
};

// Collects the steps of a VectorProgram. After a failure it takes no more, and the vectors that it gives mean nothing.
class VectorSteps {
 public:
  // A step that computes what an earlier one has is that one.
  Vector add(VectorStep step, std::initializer_list<Vector> operands = {});
  Vector constant(BasicType type, int64_t bits);
  Vector invariant(BasicType type, Node& value);
  Vector load(BasicType type, Node& access);
  void store(Node& access, Vector value);
  void reduce(Opcode opcode, Vector terms, Vector start);
  Vector fail(BasicType type);
  bool hasFailed() const { return hasFailed_; }

  struct Plan {
    VectorProgram program;      // but for its direction and its lanes
    std::vector<Node*> inputs;  // invariants, and accesses that stand for their first address
    uint32_t widestLane = 0;    // in bytes
  };

  // Leaves out the steps that nothing needs, and gives registers to the others. Nothing if there are too few.
  std::optional<Plan> finish(Graph& graph) const;

 private:
  int64_t numberOf(Node& source);
  std::vector<size_t> findLastUses() const;

  std::vector<VectorStep> steps_;
  std::vector<Node*> sources_;  // a step's `immediate` is an index into these
  std::optional<VectorProgram::Reduction> reduction_;
  bool hasFailed_ = false;
};

}  // namespace shunt::jit
