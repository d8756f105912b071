#include "jit/compiler.h"

#include "jit/code/frames.h"
#include "jit/tiering/versions.h"

namespace shunt {

void installCompiler() {
  setFrameDecoder(Tier::Compiled, jit::compiledFrameDecoder());
  executors.runCompiled = jit::runCompiled;
  executors.runCompiledLoop = jit::runCompiledLoop;
  executors.compiler = &jit::firstCompiler();
}

}  // namespace shunt
