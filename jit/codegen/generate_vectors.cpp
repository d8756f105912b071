#include "jit/codegen/code_generator.h"
#include "jit/ir/vector_program.h"

namespace shunt::jit {
namespace {

Register takeFirst(RegisterSet& registers) {
  const Register first = firstOf(registers);
  registers &= registers - 1;
  return first;
}

}  // namespace

// The node may overwrite any floating-point register. The offset from the addresses counts up in kScratchA, and a
// reduction's result waits in kScratchB.
void CodeGenerator::generateVectorLoop(const Node& node) {
  const auto& [steps, reduction, vectorsPerTurn] = node.target<VectorProgram>();
  const BasicType resultType = typeOf(node.kind);
  const Register size = input(node, node.inputs.size() - 1);
  const Label top = masm_.newLabel();
  const Label done = masm_.newLabel();
  RegisterSet unused = kFloatingRegisters;
  for (size_t i = 0; i < node.inputs.size(); i++) {
    unused &= ~setOf(input(node, i));
  }
  if (reduction) {
    masm_.move(node.kind, kScratchB, reduction->identity);
  }
  masm_.branch(Kind::Long, Relation::Equal, size, 0, done);

  std::vector<Register> results;
  for (const VectorProgram::Step& step : steps) {
    results.push_back(takeFirst(unused));
    if (step.opcode == Opcode::Copy) {
      masm_.broadcast(step.type, results.back(), input(node, step.a));
    }
  }
  // One for each vector of a turn, so that they do not wait for each other.
  std::vector<Register> partials(reduction ? vectorsPerTurn : 0);
  for (Register& partial : partials) {
    partial = takeFirst(unused);
    masm_.broadcast(resultType, partial, kScratchB);
  }

  masm_.move(Kind::Long, kScratchA, 0);
  masm_.bind(top);
  for (uint32_t vector = 0; vector < vectorsPerTurn; vector++) {
    generateVectorSteps(node, results, static_cast<int32_t>(vector * Assembler::vectorSize()));
    if (reduction) {
      masm_.combineVectors(reduction->opcode, resultType, partials[vector], partials[vector], results[reduction->step]);
    }
  }
  masm_.binary(Opcode::Add, Kind::Long, kScratchA, kScratchA, int64_t{vectorsPerTurn} * Assembler::vectorSize());
  masm_.branch(Kind::Long, Relation::Below, kScratchA, size, top);

  if (reduction) {
    for (const Register partial : std::span(partials).subspan(1)) {
      masm_.combineVectors(reduction->opcode, resultType, partials[0], partials[0], partial);
    }
    masm_.reduceVector(reduction->opcode, resultType, kScratchB, partials[0]);
  }
  masm_.endVectors();
  masm_.bind(done);
  if (reduction) {
    masm_.move(node.kind, result(node), kScratchB);
  }
}

void CodeGenerator::generateVectorSteps(const Node& node, std::span<const Register> results, int32_t offset) {
  const std::span steps = node.target<VectorProgram>().steps;
  for (size_t i = 0; i < steps.size(); i++) {
    const auto [opcode, type, a, b] = steps[i];
    if (opcode == Opcode::Load) {
      masm_.loadVector(results[i], {.base = input(node, a), .index = kScratchA, .offset = offset});
    } else if (opcode == Opcode::Store) {
      masm_.storeVector({.base = input(node, a), .index = kScratchA, .offset = offset}, results[b]);
    } else if (opcode != Opcode::Copy) {
      masm_.combineVectors(opcode, type, results[i], results[a], isShift(opcode) ? Source(b) : Source(results[b]));
    }
  }
}

}  // namespace shunt::jit
