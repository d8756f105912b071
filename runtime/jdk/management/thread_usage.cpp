// What threads have used: CPU time and heap.

#include <chrono>
#include <ctime>

#include "runtime/jdk/management/jmm.h"
#include "runtime/jdk/management/thread_lookup.h"
#include "runtime/threads/safepoint.h"

namespace shunt::jmm {
namespace {

constexpr int64_t kUnknown = -1;

using Gauge = int64_t (*)(const Thread& thread);

int64_t readClock(clockid_t clock) {
  timespec time{};
  if (clock_gettime(clock, &time) != 0) {
    return kUnknown;
  }
  return (std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec)).count();
}

int64_t totalTime(const Thread& thread) {
  return readClock(thread.activity.cpuClock);
}

// On Linux, the two lowest bits of a CPU clock's id say what it counts.
int64_t userTime(const Thread& thread) {
  constexpr clockid_t kKindMask = 0b11;
  constexpr clockid_t kUserTime = 0b01;
  return readClock((thread.activity.cpuClock & ~kKindMask) | kUserTime);
}

int64_t allocatedBytes(const Thread& thread) {
  return static_cast<int64_t>(thread.allocatedBytes());
}

// At a safepoint.
void readEach(Gauge gauge, std::span<const int64_t> ids, std::span<int64_t> results) {
  auto result = results.begin();
  for (const Thread* thread : threadsWithIds(ids)) {
    *result++ = thread == nullptr ? kUnknown : gauge(*thread);
  }
}

void readEach(Thread& thread, Gauge gauge, Handle ids, Handle results) {
  runAtSafepoint(thread,
                 [&] { readEach(gauge, ids.array()->elements<int64_t>(), results.array()->elements<int64_t>()); });
}

int64_t readOne(Thread& thread, Gauge gauge, int64_t id) {
  if (id == 0) {
    return gauge(thread);
  }
  int64_t result = kUnknown;
  runAtSafepoint(thread, [&] { readEach(gauge, {&id, 1}, {&result, 1}); });
  return result;
}

}  // namespace

int64_t getAllocatedBytes(Thread& thread, int64_t id) {
  return readOne(thread, allocatedBytes, id);
}

void getAllocatedBytesOfEach(Thread& thread, Handle ids, Handle results) {
  readEach(thread, allocatedBytes, ids, results);
}

int64_t getTotalAllocatedBytes(Thread& thread) {
  uint64_t total = 0;
  runAtSafepoint(thread, [&] {
    total = ThreadActivity::bytesOfEndedThreads;
    forEachThread([&](const Thread& other) { total += other.allocatedBytes(); });
  });
  return static_cast<int64_t>(total);
}

int64_t getCpuTime(Thread& thread, int64_t id, bool withSystemTime) {
  return readOne(thread, withSystemTime ? totalTime : userTime, id);
}

void getCpuTimeOfEach(Thread& thread, Handle ids, Handle results, bool withSystemTime) {
  readEach(thread, withSystemTime ? totalTime : userTime, ids, results);
}

}  // namespace shunt::jmm
