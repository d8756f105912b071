#pragma once

#include <atomic>
#include <cstdint>

namespace shunt {

// Not zero from the request for a safepoint to its end. Generated code that enters Java reads it as enterJava does.
inline std::atomic<uint32_t> safepointRequest = 0;

}  // namespace shunt
