#include "jit/compiler.h"

#include "jit/build/intrinsics.h"
#include "jit/code/code_cache.h"
#include "jit/code/compiled_faults.h"
#include "jit/code/frames.h"
#include "jit/tiering/versions.h"

namespace shunt {

void installCompiler() {
  setFrameDecoder(Tier::Compiled, jit::compiledFrameDecoder());
  setCompiledFaults(jit::compiledFaults());
  executors.runCompiled = jit::runCompiled;
  executors.runCompiledLoop = jit::runCompiledLoop;
  executors.compiler = &jit::firstCompiler();
}

bool isIntrinsic(const Method& method) {
  return jit::hasIntrinsic(method);
}

bool isOptimizedCode(const void* returnAddress) {
  const jit::CompiledCode* code =
      kCompiledCodeRange.contains(addressOf(returnAddress)) ? jit::findCode(returnAddress) : nullptr;
  return code != nullptr && code->task.level == jit::Level::Optimizing;
}

}  // namespace shunt
