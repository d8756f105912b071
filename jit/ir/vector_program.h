#pragma once

#include <optional>

#include "jit/ir/node.h"

namespace shunt::jit {

// What a VectorLoop does for each vector's worth of elements, which all have one size.
struct VectorProgram {
  // Each step has a register of its own, and so has each floating-point input. A reduction counts as a step.
  static constexpr size_t kMaxSteps = 11;
  static constexpr size_t kMaxScalars = 3;
  static constexpr size_t kMaxAddresses = 5;

  //   Copy        gives the node's input `a` in every lane
  //   Load        gives what is at the address in input `a`
  //   Store       puts the result of step `b` there
  //   a shift     shifts the result of step `a` by `b` bits
  //   the others  combine the results of steps `a` and `b`
  struct Step {
    Opcode opcode;
    BasicType type;  // of its lanes
    uint8_t a;
    uint8_t b;
  };

  // Combines all the lanes that a step ever gives into the node's result, in no particular order.
  struct Reduction {
    Opcode opcode;
    uint8_t step;
    int64_t identity;
  };

  std::span<const Step> steps;
  std::optional<Reduction> reduction;
  uint32_t vectorsPerTurn;  // 1 or 2
};

}  // namespace shunt::jit
