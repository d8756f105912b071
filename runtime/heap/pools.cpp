#include "runtime/heap/pools.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "runtime/heap/generations.h"
#include "runtime/support/arena.h"
#include "runtime/support/statistics.h"
#include "runtime/support/uptime.h"

namespace shunt {
namespace {

std::mutex peaksMutex;
PoolUsages peaks;

CollectionRecord lastYoung;
CollectionRecord lastFull;
std::atomic<RecordObserver> recordObserver = nullptr;

PoolUsage usageOf(const Space& space) {
  const size_t used = space.used();
  return {.used = used, .committed = std::max(used, space.capacity())};
}

// Such memory is committed as it is used.
PoolUsage usageOf(size_t bytes) {
  return {.used = bytes, .committed = bytes};
}

size_t codeInUse() {
  const uint64_t reclaimed = statistics.reclaimedCodeBytes.value();
  return std::max(statistics.compiledCodeBytes.value(), reclaimed) - reclaimed;
}

}  // namespace

PoolUsages measurePools() {
  const PoolUsages now{{usageOf(generations.eden), usageOf(generations.survivors()), usageOf(generations.old),
                        usageOf(Arena::bytesInUse()), usageOf(codeInUse())}};
  const std::scoped_lock lock(peaksMutex);
  std::ranges::transform(peaks, now, peaks.begin(), [](PoolUsage peak, PoolUsage usage) {
    return PoolUsage{.used = std::max(peak.used, usage.used), .committed = std::max(peak.committed, usage.committed)};
  });
  return now;
}

PoolUsage peakUsageOf(Pool pool) {
  measurePools();
  const std::scoped_lock lock(peaksMutex);
  return peaks.of(pool);
}

void resetPeakUsage(Pool pool) {
  const PoolUsage now = measurePools().of(pool);
  const std::scoped_lock lock(peaksMutex);
  peaks[static_cast<size_t>(pool)] = now;
}

const CollectionRecord& lastCollection(bool isFull) {
  return isFull ? lastFull : lastYoung;
}

void setRecordObserver(RecordObserver observer) {
  recordObserver = observer;
}

CollectionRecorder::CollectionRecorder(bool isFull, CollectionCause cause) : record_(isFull ? lastFull : lastYoung) {
  record_.isFull = isFull;
  record_.cause = cause;
  record_.start = uptime();
  record_.before = measurePools();
}

CollectionRecorder::~CollectionRecorder() {
  record_.after = measurePools();
  record_.end = uptime();
  record_.count++;
  record_.totalTime += record_.end - record_.start;
  if (const RecordObserver observer = recordObserver) {
    observer(record_);
  }
}

}  // namespace shunt
