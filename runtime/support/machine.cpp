#include "runtime/support/machine.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "runtime/support/lazy_memory.h"
#include "runtime/support/options.h"
#include "runtime/support/text.h"
#include "runtime/support/text_file.h"

namespace shunt {
namespace {

constexpr int64_t kUnlimited = INT64_MAX;

// The first two numbers in a file. One that is missing, "max" or -1 is unlimited.
std::array<int64_t, 2> readLimits(const std::string& path) {
  std::string text = tryReadTextFile(path).value_or("");
  std::array<int64_t, 2> limits{};
  char* rest = text.data();
  for (int64_t& limit : limits) {
    const int64_t number = std::strtoll(rest, &rest, 10);
    limit = number > 0 ? number : kUnlimited;
  }
  return limits;
}

int64_t readLimit(const std::string& path) {
  return readLimits(path).front();
}

// Version 1 of control groups has a hierarchy for each controller, and version 2 one for all.
struct Group {
  bool isVersion1;
  std::string folder;
};

// Of lines such as "4:cpu,cpuacct:/a/b" and "0::/a/b".
Group findGroup(std::string_view membership, std::string_view controller) {
  Group group{.isVersion1 = false, .folder = {}};
  while (!membership.empty()) {
    std::string_view line = takeUntil(membership, '\n');
    takeUntil(line, ':');
    std::string_view controllers = takeUntil(line, ':');
    if (controllers.empty()) {
      group.folder = line;
    }
    while (!controllers.empty()) {
      if (takeUntil(controllers, ',') == controller) {
        return {.isVersion1 = true, .folder = std::string(line)};
      }
    }
  }
  return group;
}

// In a container the root is often the container's own group, and the folders that its name leads to do not exist.
int64_t tightestLimit(const ControlGroups& groups, std::string_view controller, int64_t (*limitOf)(const Group&)) {
  if (!options.useContainerSupport) {
    return kUnlimited;
  }
  Group group = findGroup(tryReadTextFile(groups.membership).value_or(""), controller);
  const std::string root = group.isVersion1 ? fmt::format("{}/{}", groups.root, controller) : groups.root;
  group.folder = group.folder == "/" ? root : root + group.folder;
  int64_t limit = limitOf(group);
  while (group.folder.size() > root.size()) {
    group.folder.resize(group.folder.rfind('/'));
    limit = std::min(limit, limitOf(group));
  }
  return limit;
}

int64_t memoryLimitOf(const Group& group) {
  return readLimit(group.folder + (group.isVersion1 ? "/memory.limit_in_bytes" : "/memory.max"));
}

int64_t processorLimitOf(const Group& group) {
  auto [quota, period] = readLimits(group.folder + (group.isVersion1 ? "/cpu.cfs_quota_us" : "/cpu.max"));
  if (quota == kUnlimited) {
    return kUnlimited;
  }
  period = group.isVersion1 ? readLimit(group.folder + "/cpu.cfs_period_us") : period;
  return ((quota - 1) / period) + 1;
}

int64_t processorsInAffinity() {
  // Linux supports at most this many, and refuses a set that is too small for the machine.
  constexpr size_t kMostProcessors = 8192;
  std::array<cpu_set_t, kMostProcessors / CPU_SETSIZE> allowed{};
  sched_getaffinity(0, sizeof(allowed), allowed.data());
  return CPU_COUNT_S(sizeof(allowed), allowed.data());
}

size_t percentOf(size_t size, double percentage) {
  return static_cast<size_t>(static_cast<double>(size) * percentage / 100);
}

}  // namespace

size_t availableMemory(const ControlGroups& groups) {
  if (options.machineMemory != 0) {
    return options.machineMemory;
  }
  return std::min(sysconf(_SC_PHYS_PAGES) * static_cast<int64_t>(pageSize()),
                  tightestLimit(groups, "memory", memoryLimitOf));
}

uint32_t availableProcessors(const ControlGroups& groups) {
  if (options.activeProcessorCount > 0) {
    return options.activeProcessorCount;
  }
  return std::min(processorsInAffinity(), tightestLimit(groups, "cpu", processorLimitOf));
}

// HotSpot's rule, which container settings are written for.
size_t defaultMaxHeapSize(size_t memory) {
  constexpr size_t kSmallHeap = 125 * kMiB;
  const size_t ofSmallMachine = percentOf(memory, options.minRamPercentage);
  return ofSmallMachine < kSmallHeap ? ofSmallMachine
                                     : std::max(kSmallHeap, percentOf(memory, options.maxRamPercentage));
}

size_t defaultInitialHeapSize() {
  return options.initialRamPercentage == 0 ? 0 : percentOf(availableMemory(), options.initialRamPercentage);
}

}  // namespace shunt
