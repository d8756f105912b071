#include "runtime/support/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "runtime/support/lazy_memory.h"

namespace shunt {
namespace {

constexpr int64_t kUnlimited = INT64_MAX;

// The first two numbers in a file. One that is missing, "max" or -1 is unlimited.
std::array<int64_t, 2> readLimits(const std::string& path) {
  std::array<char, 64> line{};
  std::FILE* file = std::fopen(path.c_str(), "re");
  if (file != nullptr) {
    line.at(std::fread(line.data(), 1, line.size() - 1, file)) = 0;
    std::fclose(file);
  }
  std::array<int64_t, 2> limits{};
  char* rest = line.data();
  for (int64_t& limit : limits) {
    const int64_t number = std::strtoll(rest, &rest, 10);
    limit = number > 0 ? number : kUnlimited;
  }
  return limits;
}

int64_t readLimit(const std::string& path) {
  return readLimits(path).front();
}

int64_t processorsInAffinity() {
  // Linux supports at most this many, and refuses a set that is too small for the machine.
  constexpr size_t kMostProcessors = 8192;
  std::array<cpu_set_t, kMostProcessors / CPU_SETSIZE> allowed{};
  sched_getaffinity(0, sizeof(allowed), allowed.data());
  return CPU_COUNT_S(sizeof(allowed), allowed.data());
}

int64_t processorsInQuota(int64_t quota, int64_t period) {
  return quota == kUnlimited ? kUnlimited : ((quota - 1) / period) + 1;
}

}  // namespace

// Each limit has one name in version 2 of control groups, and another in version 1.

size_t availableMemory(const std::string& controlGroup) {
  return std::min({sysconf(_SC_PHYS_PAGES) * static_cast<int64_t>(pageSize()), readLimit(controlGroup + "/memory.max"),
                   readLimit(controlGroup + "/memory/memory.limit_in_bytes")});
}

uint32_t availableProcessors(const std::string& controlGroup) {
  const auto [quota, period] = readLimits(controlGroup + "/cpu.max");
  return std::min({processorsInAffinity(), processorsInQuota(quota, period),
                   processorsInQuota(readLimit(controlGroup + "/cpu/cpu.cfs_quota_us"),
                                     readLimit(controlGroup + "/cpu/cpu.cfs_period_us"))});
}

}  // namespace shunt
