#pragma once

#include <optional>

#include "jit/ir/node.h"

namespace shunt::jit {

// One operation on all lanes. Each lane stands for an iteration of a loop, so all the vectors of a program have as many
// lanes, and those of a narrow type fill only the start of their registers.
struct VectorStep {
  enum class Action : uint8_t {
    Constant,     // `immediate` in every lane
    Input,        // the node's input number `immediate` in every lane
    LaneNumbers,  // 0, 1, 2 and so on
    Position,     // in every lane, how many elements lane 0 is from the first iteration's
    Load,         // from the array in which input number `immediate` is the address of the first iteration's element
    Store,        // its operand, likewise
    Compute       // `opcode`. Shifts and rotations with one operand go by `immediate` bits
  };

  // While a program is planned, the number of a step. In the finished program, that of a register.
  using Operand = uint16_t;
  static constexpr Operand kNone = UINT16_MAX;

  Action action = Action::Compute;
  Opcode opcode = Opcode::Constant;
  BasicType type = BasicType::Void;  // of the operands' lanes
  BasicType resultType = type;
  Relation relation = Relation::Equal;
  std::array<Operand, 4> operands{kNone, kNone, kNone, kNone};
  int64_t immediate = 0;
  Operand result = kNone;

  bool operator==(const VectorStep&) const = default;
};

// What a VectorLoop does. The node's last input is the number of iterations times `direction`.
struct VectorProgram {
  // Combines all the lanes of `terms` into the node's result. Integers are taken in any order, floating-point numbers
  // in that of the iterations.
  struct Reduction {
    // The first registers are its own.
    static constexpr VectorStep::Operand kRegisters = 3;

    Opcode opcode;
    VectorStep::Operand terms;
    VectorStep::Operand start;  // in every lane: for integers the operation's identity, else the value before the loop
  };

  std::span<const VectorStep> setup;  // runs once
  std::span<const VectorStep> body;
  std::optional<Reduction> reduction;
  int32_t direction = 1;  // -1 if the iterations go down the arrays

  // The main loop does as many turns as it can, and one with short vectors follows.
  uint32_t lanes = 0;
  uint32_t vectorsPerTurn = 1;  // or 2
  uint32_t shortLanes = 0;
  // A step of the body, or null. Then single lanes and short vectors go first, so that the main loop stores to no two
  // cache lines at once, and single lanes do the last iterations. Not with a reduction.
  const VectorStep* alignedStore = nullptr;

  // The number of iterations is a multiple of this.
  uint32_t granule() const { return alignedStore != nullptr ? 1 : shortLanes; }
};

}  // namespace shunt::jit
