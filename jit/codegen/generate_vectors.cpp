#include "jit/codegen/code_generator.h"
#include "jit/ir/vector_program.h"

namespace shunt::jit {

// The node may overwrite any floating-point register. The offset from the addresses counts up in kScratchA, and a
// reduction's result waits in kScratchB.
void CodeGenerator::generateVectorLoop(const Node& node) {
  const auto& [steps, reduction] = node.target<VectorProgram>();
  const Register size = input(node, node.inputs.size() - 1);
  const Label top = masm_.newLabel();
  const Label done = masm_.newLabel();
  RegisterSet unused = kFloatingRegisters;
  for (size_t i = 0; i < node.inputs.size(); i++) {
    unused &= ~setOf(input(node, i));
  }
  std::vector<Register> results;
  if (reduction) {
    masm_.move(node.kind, kScratchB, reduction->identity);
  }
  masm_.branch(Kind::Long, Relation::Equal, size, 0, done);
  for (const VectorProgram::Step& step : steps) {
    results.push_back(firstOf(unused));
    unused &= unused - 1;
    if (step.opcode == Opcode::Copy) {
      masm_.broadcast(step.type, results.back(), input(node, step.a));
    }
  }
  const Register partials = firstOf(unused);
  if (reduction) {
    masm_.broadcast(typeOf(node.kind), partials, kScratchB);
  }
  masm_.move(Kind::Long, kScratchA, 0);
  masm_.bind(top);
  for (size_t i = 0; i < steps.size(); i++) {
    const auto [opcode, type, a, b] = steps[i];
    if (opcode == Opcode::Load) {
      masm_.loadVector(results[i], {.base = input(node, a), .index = kScratchA});
    } else if (opcode == Opcode::Store) {
      masm_.storeVector({.base = input(node, a), .index = kScratchA}, results[b]);
    } else if (opcode != Opcode::Copy) {
      masm_.combineVectors(opcode, type, results[i], results[a], isShift(opcode) ? Source(b) : Source(results[b]));
    }
  }
  if (reduction) {
    masm_.combineVectors(reduction->opcode, typeOf(node.kind), partials, partials, results[reduction->step]);
  }
  masm_.binary(Opcode::Add, Kind::Long, kScratchA, kScratchA, Assembler::vectorSize());
  masm_.branch(Kind::Long, Relation::Below, kScratchA, size, top);
  if (reduction) {
    masm_.reduceVector(reduction->opcode, typeOf(node.kind), kScratchB, partials);
  }
  masm_.endVectors();
  masm_.bind(done);
  if (reduction) {
    masm_.move(node.kind, result(node), kScratchB);
  }
}

}  // namespace shunt::jit
