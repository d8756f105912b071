#pragma once

#include "runtime/threads/thread.h"

// Deoptimization is always eager: a frame leaves its code only at one of its own exits. So code that has been retired
// is still right, and frames in it, on any thread, run on until they return or fail a guard themselves.
namespace shunt::jit {

// The thread's newest frame has called an exit. Finishes that frame's work in the interpreter and gives its result.
// Leaves the top of the segment where compiled code goes on: at the return address, or where an exception lands.
Slot deoptimize(Thread& thread) noexcept;

}  // namespace shunt::jit
