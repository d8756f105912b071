#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/threads/handles.h"

namespace shunt::jmm {

// Both run at a safepoint, and see only threads whose java.lang.Thread is alive.
std::vector<const Thread*> liveThreads();
// For each Thread.getId, its thread or null.
std::vector<const Thread*> threadsWithIds(std::span<const int64_t> ids);

}  // namespace shunt::jmm
