#pragma once

#include <optional>
#include <vector>

#include "jit/codegen/assembler.h"

namespace shunt::jit {

// A register, a word of the stack, or a constant.
struct Location {
  static Location inRegister(Register reg) { return {.reg = reg}; }
  static Location onStack(int32_t offset) { return {.stackOffset = offset}; }

  Register reg{};
  std::optional<int32_t> stackOffset{};
  int64_t constant = 0;

  bool isConstant() const { return !reg.exists() && !stackOffset; }
  bool operator==(const Location&) const = default;
};

struct Move {
  Kind kind;
  Location from;
  Location to;
};

// May take kFloatingScratch, and for a constant kScratchA.
void emitMove(Assembler& masm, const Move& move);
// As if all read before any wrote. May take kScratchA, which is therefore no destination.
void emitParallelMoves(Assembler& masm, std::vector<Move> moves);

}  // namespace shunt::jit
