#pragma once

#include "runtime/threads/thread.h"

// A compiled frame is known by its stack pointer and by the return address of the call that it is making. A segment's
// oldest frame returns to a stub.
namespace shunt::jit {

const FrameDecoder& compiledFrameDecoder();

// Moves the top of the thread's segment to where the pending exception goes on: a landing, or else the stub that
// entered the segment.
void unwindToHandler(Thread& thread) noexcept;

Slot runCompiled(Thread& thread, Method& method, const Slot* arguments) noexcept;
Slot runCompiledLoop(Thread& thread, uint32_t loopEntry, const Slot* slots) noexcept;

}  // namespace shunt::jit
