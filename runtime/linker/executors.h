#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/model/method.h"
#include "runtime/threads/thread.h"

// The three ways to run a method, which lie above this layer; tools/vm wires them in.
namespace shunt {

// Runs the method in a new segment. It takes its arguments before its first safepoint, so they need no handles.
// It throws by leaving an exception pending.
using MethodRunner = Slot (*)(Thread& thread, Method& method, const Slot* arguments) noexcept;

// One of the frames that deoptimization makes of a compiled one. Only the live slots matter.
struct ResumedFrame {
  const RegisterCode* code;
  uint32_t instruction;  // where the innermost frame goes on; in the others, the call that is under way
  std::vector<Slot> slots;
  bool hasCompiledLoop = false;  // at that instruction, which the interpreter should enter at once
};

// The same for the rest of an interpreted method, from a loop header on; `slots` is the interpreter's frame. If the
// code deoptimizes, the interpreter is handed frames in place of a result, so going to and fro does not deepen the
// stack.
using LoopRunner = Slot (*)(Thread& thread, uint32_t loopEntry, const Slot* slots,
                            std::vector<ResumedFrame>& unfinished) noexcept;

// The same for the rest of these frames, the outermost first.
using FrameResumer = Slot (*)(Thread& thread, std::span<const ResumedFrame> frames) noexcept;

// None of these reaches a safepoint. They queue a compilation, or with -Xbatch and -Xcomp finish it.
class Compiler {
 public:
  // In time this sets Method::compiledEntry. Asking again is harmless.
  virtual void compileMethod(Method& method) = 0;
  // The entry for a LoopRunner at this instruction, the target of a backward jump; 0 while there is none.
  virtual uint32_t compileLoop(Method& method, uint32_t instruction) = 0;

 protected:
  ~Compiler() = default;
};

struct Executors {
  MethodRunner runInterpreted = nullptr;
  FrameResumer resumeInterpreted = nullptr;
  MethodRunner runNative = nullptr;
  MethodRunner runCompiled = nullptr;
  LoopRunner runCompiledLoop = nullptr;
  Compiler* compiler = nullptr;  // null with -Xint
  bool isBooted = false;         // -Xcomp applies from then on
};

inline Executors executors;

// Runs exactly this method, in the best tier that it has. The interpreter takes abstract methods too, and throws.
inline Slot runMethod(Thread& thread, Method& method, const Slot* arguments) noexcept {
  if (method.isJniOrBuiltin()) {
    return executors.runNative(thread, method, arguments);
  }
  if (method.compiledEntry.get() != 0) {
    return executors.runCompiled(thread, method, arguments);
  }
  return executors.runInterpreted(thread, method, arguments);
}

}  // namespace shunt
