#include "tools/vm/start.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "interp/interpreter.h"
#include "jit/compiler.h"
#include "runtime/bytecode/site_census.h"
#include "runtime/heap/heap.h"
#include "runtime/jdk/boot.h"
#include "runtime/jdk/jni/invocation.h"
#include "runtime/jdk/native_methods.h"
#include "runtime/linker/executors.h"
#include "runtime/linker/genesis.h"
#include "runtime/support/statistics.h"
#include "runtime/threads/safepoint.h"

namespace shunt {
namespace {

void printStatistic(const char* label, uint64_t value) {
  fmt::print(stderr, "{:>12}  {}\n", value, label);
}

void printStatistics() {
  std::fputs("Shunt statistics:\n", stderr);
#define SHUNT_PRINT_COUNTER(field, label) printStatistic(label, statistics.field.value());
  SHUNT_COUNTERS(SHUNT_PRINT_COUNTER)
#undef SHUNT_PRINT_COUNTER
  const SiteCensus sites = takeSiteCensus();
  printStatistic("unlinked sites", sites.unlinked);
  printStatistic("direct sites", sites.direct);
  printStatistic("uncached sites", sites.uncached);
  printStatistic("monomorphic sites", sites.monomorphic);
  printStatistic("polymorphic sites", sites.polymorphic);
  printStatistic("megamorphic sites", sites.megamorphic);
}

void installExecutors(const std::string& javaHome) {
  installNativeMethods(javaHome);
  if (options.tieredStopAtLevel != 0) {
    installCompiler();
  }
  installInterpreter();
}

}  // namespace

Thread& startVm(const std::string& javaHome, std::span<const std::string> arguments, bool ignoreUnrecognized) {
  CommandLine line = parseCommandLine(withToolOptions(arguments), ignoreUnrecognized);
  options = line.options;
  if (options.printFlagsFinal) {
    std::fputs(describeOptions(options).c_str(), stdout);
    std::fflush(stdout);
  }
  initializeHeap();
  if (attachForeignThread() == nullptr) {
    throw std::runtime_error("There is no memory for the main thread's stacks.");
  }
  Thread& thread = *Thread::current();
  installExecutors(javaHome);
  createFirstClasses(thread, javaHome, line.bootClassPathAppend, line.modulePatches);
  if (options.printStatistics) {
    std::atexit(printStatistics);
  }
  bootClassLibrary(thread, {.javaHome = javaHome, .vmVersion = SHUNT_VERSION, .commandLine = std::move(line)});
  executors.isBooted = true;
  markHeapBooted();
  leaveJava(thread, ThreadState::InNative);
  return thread;
}

}  // namespace shunt
