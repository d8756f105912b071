#include "tools/vm/start.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "interp/interpreter.h"
#include "jit/compiler.h"
#include "runtime/bytecode/site_census.h"
#include "runtime/heap/heap.h"
#include "runtime/jdk/agents/agents.h"
#include "runtime/jdk/boot/boot.h"
#include "runtime/jdk/boot/path_encoding.h"
#include "runtime/jdk/jni/invocation.h"
#include "runtime/jdk/management/jmx_server.h"
#include "runtime/jdk/native_methods.h"
#include "runtime/jdk/snapshot/snapshot.h"
#include "runtime/jdk/snapshot/startup_list.h"
#include "runtime/linker/executors.h"
#include "runtime/linker/genesis.h"
#include "runtime/sitelog/site_log.h"
#include "runtime/support/compile_commands.h"
#include "runtime/support/hotspot_options.h"
#include "runtime/support/statistics.h"
#include "runtime/support/vm_output.h"
#include "runtime/threads/safepoint.h"
#include "tools/vm/explain/explain.h"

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

void startSiteLog(const Launch& launch) {
  const std::string* command = launch.findProperty("sun.java.command");
  sitelog::start({.vmVersion = SHUNT_VERSION,
                  .command = command == nullptr ? std::string_view() : *command,
                  .isIntrinsic = isIntrinsic,
                  .isOptimizedCode = isOptimizedCode});
}

void reportOptions(const CommandLine& line) {
  for (const std::string& note : options.printWarnings ? std::span(line.notes) : std::span<const std::string>()) {
    printText(stderr, fmt::format("Shunt: {}\n", note));
  }
  if (options.printCommandLineFlags) {
    printText(stdout, describeChangedOptions(options));
  }
  if (options.printFlagsFinal) {
    printText(stdout, describeOptions(options));
  }
  if (options.printIgnoredOptions) {
    printText(stdout, describeIgnoredOptions());
  }
}

void applyOptions(const Launch& launch) {
  const CommandLine& line = launch.commandLine;
  options = line.options;
  reportOptions(line);
  std::ranges::for_each(line.logs, openLog);
  installCompileCommands(line.compileCommands);
  startSiteLog(launch);
}

void installExecutors(const std::string& javaHome) {
  installNativeMethods(javaHome);
  if (options.tieredStopAtLevel != 0) {
    installCompiler();
  }
  installInterpreter();
}

void arrangeReportsAtExit() {
  if (!options.recordStartupList.empty()) {
    snapshot::writeStartupListAtExit();
  }
  if (options.printStatistics) {
    std::atexit(printStatistics);
    std::at_quick_exit(printStatistics);
  }
}

void startTools(Thread& thread, const CommandLine& line) {
  startExplaining(thread);
  startAgents(thread, line.agents);
  if (line.startsJmxServer) {
    startJmxServer(thread);
  }
}

}  // namespace

Thread& startVm(const std::string& javaHome, std::span<const std::string> arguments, bool ignoreUnrecognized) {
  CommandLine line = parseCommandLine(withToolOptions(arguments), ignoreUnrecognized);
  if (line.options.sharing == Sharing::Dump) {
    line = snapshot::prepareForDump(line);
  }
  applyExplainOptions(line.options);
  const PathEncoding encoding(javaHome, line);
  setLaunch({.javaHome = javaHome, .vmVersion = SHUNT_VERSION, .commandLine = std::move(line)});
  const Launch& launch = currentLaunch();
  applyOptions(launch);

  initializeHeap();
  if (attachForeignThread() == nullptr) {
    throw std::runtime_error("There is no memory for the main thread's stacks.");
  }
  Thread& thread = *Thread::current();
  openBootClassPath(javaHome, launch.commandLine);
  const bool isRestored = snapshot::restore(thread);
  installExecutors(javaHome);
  arrangeReportsAtExit();
  bootClassLibrary(thread, isRestored);
  if (options.sharing == Sharing::Dump) {
    snapshot::dump(thread);
    std::exit(EXIT_SUCCESS);
  }
  executors.isBooted = true;
  markHeapBooted();
  startTools(thread, launch.commandLine);
  leaveJava(thread, ThreadState::InNative);
  return thread;
}

}  // namespace shunt
