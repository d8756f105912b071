#include "jit/tier_log.h"

#include <fmt/core.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "jit/task.h"
#include "runtime/support/options.h"

namespace shunt::jit {
namespace {

std::FILE* openLog() {
  std::FILE* file = std::fopen(std::string(options.tierLog).c_str(), "we");
  if (file == nullptr) {
    fmt::print(stderr, "Error: cannot write -XX:TierLog={}: {}\n", options.tierLog, std::strerror(errno));
    std::quick_exit(EXIT_FAILURE);
  }
  return file;
}

}  // namespace

bool reportsTierChanges() {
  return options.printCompilation || !options.tierLog.empty();
}

void reportTierChange(std::string_view line) {
  if (options.printCompilation) {
    print(line);
  }
  if (!options.tierLog.empty()) {
    static std::FILE* const log = openLog();
    // The clock of System.nanoTime, written as HotSpot's `timenanos` decoration is.
    const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
    std::fputs(fmt::format("[{}ns] {}", now.count(), line).c_str(), log);
    std::fflush(log);
  }
}

}  // namespace shunt::jit
