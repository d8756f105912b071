#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/linker/loading.h"

namespace shunt {

// Sees the bytes of each class that is not hidden before they are parsed, and may give others in their place.
// It runs Java, and throws JavaThrow.
using ClassFileHook = std::optional<std::vector<uint8_t>> (*)(Thread& thread, const Loader& loader,
                                                              const ClassDefinition& definition);

// Null until an agent has a transformer.
inline std::atomic<ClassFileHook> classFileHook = nullptr;

}  // namespace shunt
