#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>

#include "runtime/heap/collection.h"

// How full the VM's kinds of memory are and have been, for the management beans. Callers are in Java.
namespace shunt {

enum class Pool : uint8_t { Eden, Survivors, Old, Metadata, Code };
inline constexpr size_t kPoolCount = 5;

struct PoolUsage {
  size_t used = 0;
  size_t committed = 0;
};

struct PoolUsages : std::array<PoolUsage, kPoolCount> {
  const PoolUsage& of(Pool pool) const { return (*this)[static_cast<size_t>(pool)]; }
};

// Each call is a sample for the peaks. A collection takes one before it frees anything.
PoolUsages measurePools();
PoolUsage peakUsageOf(Pool pool);
void resetPeakUsage(Pool pool);

struct CollectionRecord {
  bool isFull = false;
  CollectionCause cause{};
  std::chrono::nanoseconds start{};  // of uptime
  std::chrono::nanoseconds end{};
  PoolUsages before{};
  PoolUsages after{};
  // Of the young or of the full collections, up to and including this one.
  int64_t count = 0;
  std::chrono::nanoseconds totalTime{};
};

// All zero if there has been none.
const CollectionRecord& lastCollection(bool isFull);

// It is told of each collection, at the safepoint.
using RecordObserver = void (*)(const CollectionRecord& record);
void setRecordObserver(RecordObserver observer);

// Records the collection that runs while it lives.
class CollectionRecorder {
 public:
  CollectionRecorder(bool isFull, CollectionCause cause);
  ~CollectionRecorder();
  CollectionRecorder(const CollectionRecorder&) = delete;
  CollectionRecorder& operator=(const CollectionRecorder&) = delete;

 private:
  CollectionRecord& record_;
};

}  // namespace shunt
