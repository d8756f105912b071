#pragma once

#include "jit/codegen/target.h"
#include "jit/ir/runtime_function.h"
#include "runtime/threads/thread.h"

namespace shunt::jit {

// The code between compiled methods and C++. It is the first in the code cache, and starts with the stub that runs the
// method in kMethodRegister by runMethod: the entry of every method that is not compiled.
struct Stubs {
  // There are at least as many arguments as kArgumentRegisters, with zeros in the upper half of the narrow ones.
  using Enter = Slot (*)(Thread& thread, uintptr_t entry, const Slot* arguments, size_t stackArgumentCount);
  static constexpr size_t kMaxArguments = 256;

  Enter enter;  // for arguments that all go in registers
  Enter enterWithStackArguments;
  // Jumped to in place of a return, with an exception pending.
  CodeTarget unwind;
  // Called at an Exit. It goes on in the frame's caller.
  CodeTarget deoptimize;
  // Called with a probe of the site log in kScratchA, and in kScratchB an object or its class word.
  CodeTarget countObject;
  CodeTarget countClass;
  // Called with the arguments in kScratchA and kScratchB. ResolveCall instead takes a method's place, and goes on to
  // it.
  std::array<CodeTarget, kRuntimeFunctionCount> runtime;

  const CodeTarget& of(RuntimeFunction function) const { return runtime[static_cast<size_t>(function)]; }
};

// Made at first use, along with the code cache.
const Stubs& stubs();

}  // namespace shunt::jit
