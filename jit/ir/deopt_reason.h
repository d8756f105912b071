#pragma once

#include <cstdint>

namespace shunt::jit {

// Why compiled code goes back to the interpreter: name, how often a guess of this kind may fail at one instruction
// before the compiler stops making it there, and the words that users see.
// clang-format off
#define SHUNT_DEOPT_REASONS(X) \
  X(NullCheck, 1, "null check") \
  X(RangeCheck, 1, "range check") \
  X(DivisionByZero, 1, "division by zero") \
  X(FailedCast, 1, "failed cast") \
  X(UnreachedCode, 1, "unreached code") \
  X(Unlinked, 2, "unlinked instruction") \
  X(UnseenClass, 3, "unseen class") \
  X(Hierarchy, 2, "class hierarchy changed") \
  X(Retargeted, 6, "call site has a new target") \
  X(HoistedGuard, 1, "guard hoisted from a loop") \
  X(LoopBounds, 1, "loop bounds") \
  X(Promotion, 0, "move to optimized code") \
  X(Request, 0, "request to the thread") \
  X(Stress, 0, "stress")
// clang-format on

enum class DeoptReason : uint8_t {
#define SHUNT_DEOPT_REASON_NAME(name, tolerance, text) name,
  SHUNT_DEOPT_REASONS(SHUNT_DEOPT_REASON_NAME)
#undef SHUNT_DEOPT_REASON_NAME
};

}  // namespace shunt::jit
