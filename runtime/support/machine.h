#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// How much of the machine this process may use. In a container, the root control group is the container's own.
namespace shunt {

inline constexpr const char* kControlGroupRoot = "/sys/fs/cgroup";

size_t availableMemory(const std::string& controlGroup = kControlGroupRoot);
// The processors that the process may run on, or fewer if its quota of time keeps only so many busy.
uint32_t availableProcessors(const std::string& controlGroup = kControlGroupRoot);

}  // namespace shunt
