#include "runtime/support/out_of_memory_actions.h"

#include <fmt/core.h>

#include <atomic>
#include <cstdlib>

#include "runtime/support/fatal.h"
#include "runtime/support/options.h"
#include "runtime/support/vm_output.h"

namespace shunt {
namespace {

constexpr int kOutOfMemoryStatus = 3;

std::atomic<bool> hasRunOut = false;

// As on HotSpot, a lack of threads or of native memory does not count.
bool concernsHeapOrClasses(std::string_view message) {
  return message.starts_with("Java heap space") || message.starts_with("Requested array size") ||
         message.starts_with("Metaspace");
}

void runCommand(std::string_view error) {
  const std::string command = withProcessId(options.onOutOfMemoryError);
  printText(stdout, fmt::format("#\n# {}\n#   Executing /bin/sh -c \"{}\"...\n", error, command));
  // NOLINTNEXTLINE(bugprone-command-processor): the user has asked for a shell command
  if (std::system(command.c_str()) == -1) {
    printText(stderr, "Shunt: the command of -XX:OnOutOfMemoryError could not be started\n");
  }
}

}  // namespace

void noteOutOfMemory(std::string_view message) {
  if (!concernsHeapOrClasses(message) || hasRunOut.exchange(true)) {
    return;
  }
  const std::string error = fmt::format("java.lang.OutOfMemoryError: {}", message);
  if (options.asksForHeapDump) {
    printText(stderr, "Shunt: -XX:+HeapDumpOnOutOfMemoryError is not supported, so there is no heap dump\n");
  }
  if (!options.onOutOfMemoryError.empty()) {
    runCommand(error);
  }
  if (options.crashOnOutOfMemoryError) {
    fatal("aborting due to " + error);
  }
  if (options.exitOnOutOfMemoryError) {
    printText(stdout, fmt::format("Terminating due to {}\n", error));
    exitProcess(kOutOfMemoryStatus);
  }
}

}  // namespace shunt
