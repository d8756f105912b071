#pragma once

#include "jit/ir/deopt_reason.h"
#include "runtime/bytecode/register_code.h"

// The guesses that have failed, by instruction. Since each kind may fail only so often at each, deoptimization ends.
// Any thread may call these.
namespace shunt::jit {

void recordFailedGuess(const Instruction& instruction, DeoptReason reason);
bool mayGuess(const Instruction& instruction, DeoptReason reason);

}  // namespace shunt::jit
