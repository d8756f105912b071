#include "jit/codegen/code_generator.h"
#include "jit/ir/vector_program.h"

namespace shunt::jit {

// The node may overwrite any floating-point register. The offset from the addresses counts up in kScratchA.
void CodeGenerator::generateVectorLoop(const Node& node) {
  const std::span steps = node.target<VectorProgram>().steps;
  const Register size = input(node, node.inputs.size() - 1);
  const Label top = masm_.newLabel();
  const Label done = masm_.newLabel();
  RegisterSet unused = kFloatingRegisters;
  for (size_t i = 0; i < node.inputs.size(); i++) {
    unused &= ~setOf(input(node, i));
  }
  std::vector<Register> results;
  masm_.branch(Kind::Long, Relation::Equal, size, 0, done);
  for (const VectorProgram::Step& step : steps) {
    results.push_back(firstOf(unused));
    unused &= unused - 1;
    if (step.opcode == Opcode::Copy) {
      masm_.broadcast(node.type, results.back(), input(node, step.a));
    }
  }
  masm_.move(Kind::Long, kScratchA, 0);
  masm_.bind(top);
  for (size_t i = 0; i < steps.size(); i++) {
    const auto [opcode, a, b] = steps[i];
    if (opcode == Opcode::Load) {
      masm_.loadVector(results[i], {.base = input(node, a), .index = kScratchA});
    } else if (opcode == Opcode::Store) {
      masm_.storeVector({.base = input(node, a), .index = kScratchA}, results[b]);
    } else if (opcode != Opcode::Copy) {
      masm_.combineVectors(opcode, node.type, results[i], results[a], isShift(opcode) ? Source(b) : Source(results[b]));
    }
  }
  masm_.binary(Opcode::Add, Kind::Long, kScratchA, kScratchA, Assembler::vectorSize());
  masm_.branch(Kind::Long, Relation::Below, kScratchA, size, top);
  masm_.endVectors();
  masm_.bind(done);
}

}  // namespace shunt::jit
