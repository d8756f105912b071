#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// How much of the machine this process may use.
namespace shunt {

struct ControlGroups {
  std::string root = "/sys/fs/cgroup";
  std::string membership = "/proc/self/cgroup";
};

// The limits of the process's control groups and of all groups around them count. The options override both.
size_t availableMemory(const ControlGroups& groups = {});
// The processors that the process may run on, or fewer if its quota of time keeps only so many busy.
uint32_t availableProcessors(const ControlGroups& groups = {});

// Where no size is given.
size_t defaultMaxHeapSize(size_t memory);
size_t defaultInitialHeapSize();

}  // namespace shunt
