#pragma once

#include <memory>
#include <vector>

#include "jit/code/compiled_code.h"
#include "jit/codegen/assembler.h"
#include "runtime/support/function_ref.h"

// The code lies in kCompiledCodeRange, which is never writable; it is written through a second mapping. Code that has
// been published changes only by the displacement of one call or jump. Nothing here reaches a
// safepoint.
namespace shunt::jit {

// Gives the code's address, or 0 if the cache is full. A stub has no description.
uintptr_t installCode(const MachineCode& code, std::unique_ptr<CompiledCode> description,
                      FunctionRef<std::string()> name);

// Null in a stub. Takes no lock.
const CompiledCode* findCode(const void* returnAddress);

// Sends all calls of the method here from now on, those that are already compiled too.
void setEntry(Method& method, uintptr_t entry);
void retargetCall(const void* returnAddress, uintptr_t target);

// Nothing leads to this code any more, though frames may still be in it.
void discardCode(uintptr_t begin);
// Whether enough has been discarded since the last time to be worth a safepoint.
bool shouldFreeDiscardedCode();
// At a safepoint, where no thread is in a stub. Code takes the stubs of its inline caches with it.
void freeDiscardedCode(FunctionRef<bool(const CompiledCode&)> hasFrames);
// At a safepoint. Discarded code too.
std::vector<const CompiledCode*> allCode();
// Changes whenever room has been made.
uint64_t codeCacheGeneration();

}  // namespace shunt::jit
