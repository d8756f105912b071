#pragma once

#include "jit/code/compiled_code.h"
#include "runtime/linker/executors.h"

// A compiled frame is known by its stack pointer and by the return address of the call that it is making. A segment's
// oldest frame returns to a stub.
namespace shunt::jit {

const FrameDecoder& compiledFrameDecoder();

FramePosition callerOf(FramePosition frame, const CompiledCode& code);

// Moves the top of the thread's segment to where the pending exception goes on: a landing, or else the stub that
// entered the segment.
void unwindToHandler(Thread& thread) noexcept;

Slot runCompiled(Thread& thread, Method& method, const Slot* arguments) noexcept;
Slot runCompiledLoop(Thread& thread, uint32_t loopEntry, const Slot* slots,
                     std::vector<ResumedFrame>& unfinished) noexcept;
// To the thread's newest runCompiledLoop, which must return before the next safepoint.
void handBackFrames(std::vector<ResumedFrame> frames);

// At a safepoint: frees the discarded code that has no frames.
void freeDeadCode();
// Stops all threads for that, if there is enough of it.
void reclaimDeadCode(Thread& thread);

}  // namespace shunt::jit
