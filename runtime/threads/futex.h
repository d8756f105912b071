#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/threads/event.h"

namespace shunt {

// Blocks if the word has this value, and may return for no reason. False if the deadline has come.
bool futexWait(std::atomic<uint32_t>& word, uint32_t value, Deadline deadline = {});
void futexWakeOne(std::atomic<uint32_t>& word);
void futexWakeAll(std::atomic<uint32_t>& word);

}  // namespace shunt
