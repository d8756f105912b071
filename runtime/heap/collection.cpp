#include "runtime/heap/collection.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <utility>

#include "runtime/heap/collectors.h"
#include "runtime/heap/copy_buffer.h"
#include "runtime/heap/generations.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/heap_image.h"
#include "runtime/heap/metadata_room.h"
#include "runtime/heap/monitor_table.h"
#include "runtime/heap/page_preparation.h"
#include "runtime/heap/pools.h"
#include "runtime/heap/sizing.h"
#include "runtime/support/lazy_memory.h"
#include "runtime/support/machine.h"
#include "runtime/support/options.h"
#include "runtime/support/statistics.h"
#include "runtime/support/uptime.h"
#include "runtime/support/vm_output.h"
#include "runtime/threads/safepoint.h"

// The limits keep one invariant: the old space's capacity, the survivors and eden's capacity add up to -Xmx at most.
namespace shunt {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Milliseconds = std::chrono::duration<double, std::milli>;

enum class Extent : uint8_t { Young, Full };

// Kept back until an allocation fails, for the OutOfMemoryError and its handler.
constexpr size_t kEmergencyReserve = 128 * kKiB;
// With less to allocate in, a program would do little but collect.
constexpr size_t kSmallestUsefulEden = 64 * kKiB;

HeapSizing sizing;

std::array<Clock::time_point, 2> lastEnd;  // by Extent
uint64_t collectionCount = 0;
uint64_t youngCollectionsSinceFull = 0;
bool edenHasHugePages = false;

size_t freeBytes() {
  return sizing.maxHeapSize() - generations.used();
}

// Copying a large object costs much, and it would crowd eden.
bool isLarge(size_t size) {
  return size > std::max(sizing.edenSize() / 2, kLargestYoungObject);
}

uintptr_t allocateOld(size_t size) {
  const uintptr_t address = generations.old.allocate(size);
  if (address != 0) {
    generations.recordOldObject(address, size);
  }
  return address;
}

// Shares what is free, but for `keptBack` bytes, between eden and large objects. Eden is empty.
void setLimits(size_t keptBack) {
  const size_t available = freeBytes() - std::min(freeBytes(), keptBack);
  const size_t edenCapacity = std::min(sizing.edenSize(), available);
  generations.setEdenCapacity(edenCapacity);
  const size_t oldUsed = generations.old.used();
  generations.old.setCapacity(std::clamp(sizing.oldLimit(), oldUsed, oldUsed + available - edenCapacity));
}

// Right after a collection.
uintptr_t allocateIfRoom(size_t size) {
  if (size + kEmergencyReserve + kSmallestUsefulEden > freeBytes()) {
    return 0;
  }
  uintptr_t address = 0;
  if (isLarge(size)) {
    generations.old.setCapacity(std::max(generations.old.capacity(), generations.old.used() + size));
    address = allocateOld(size);
  }
  setLimits(kEmergencyReserve);
  return address != 0 ? address : generations.eden.allocate(size);
}

// Once eden has been filled it will be again, so huge pages cost nothing more.
void giveEdenHugePages() {
  if (!edenHasHugePages) {
    edenHasHugePages = true;
    preferHugePages(generations.eden.reserved());
    generations.eden.releaseFrom(generations.eden.begin());
  }
}

void logCollection(Extent extent, CollectionCause cause, size_t usedBefore, Clock::duration pause) {
  const HeapUsage usage = heapUsage();
  const std::string line =
      fmt::format("[{:.3f}s][info][gc] GC({}) Pause {} ({}) {}M->{}M({}M) {:.3f}ms\n", Seconds(uptime()).count(),
                  collectionCount, extent == Extent::Young ? "Young" : "Full", nameOf(cause), usedBefore / kMiB,
                  usage.used / kMiB, usage.committed / kMiB, Milliseconds(pause).count());
  writeLog(LogTopic::Collections, line);
}

Help helpFor(Extent extent) {
  // Under -Xbatch, the order in which objects are met must not depend on a race.
  if (!options.backgroundCompilation) {
    return Help::Never;
  }
  const size_t youngBytes = generations.used() - generations.old.used();
  if (extent == Extent::Young && CopyBuffer::largestWaste(youngBytes) > freeBytes()) {
    return Help::Never;
  }
  // It is odd, so that it meets both places where eden starts.
  constexpr uint64_t kStressPeriod = 7;
  return options.stressGC && collectionCount % kStressPeriod == 0 ? Help::AtOnce : Help::OnceLarge;
}

double shareOf(size_t part, size_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<size_t>(whole, 1));
}

void runYoungCollector(SoftPolicy softPolicy) {
  const size_t oldBytes = generations.old.used();
  const size_t youngBytes = generations.used() - oldBytes;
  collectYoungGeneration(softPolicy, sizing.promotionAge(), helpFor(Extent::Young));
  const Space& survivors = generations.survivors();
  sizing.noteSurvival(shareOf(generations.used() - oldBytes, youngBytes),
                      shareOf(survivors.used(), survivors.capacity()));
}

void runCollector(Extent extent, SoftPolicy softPolicy) {
  forEachThread([](Thread& thread) {
    thread.dropBuffer();
    thread.bufferSize /= 2;
  });
  deflateIdleMonitors();
  if (extent == Extent::Young) {
    runYoungCollector(softPolicy);
    statistics.youngCollections.add();
    youngCollectionsSinceFull++;
  } else {
    collectAllGenerations(softPolicy, helpFor(extent));
    setMetadataThreshold(generations.old.used());
    statistics.fullCollections.add();
    youngCollectionsSinceFull = 0;
  }
  rehashMonitors();
}

// Returns the share of the time that collections of this extent are taking.
double collect(Extent extent, CollectionCause cause, SoftPolicy softPolicy) {
  const Clock::time_point start = Clock::now();
  const size_t usedBefore = generations.used();
  const CollectionRecorder recorder(extent == Extent::Full, cause);
  runCollector(extent, softPolicy);
  const Clock::time_point end = Clock::now();

  announceCollection(wholeMilliseconds(uptime()));
  statistics.collectionMicroseconds.add(duration_cast<std::chrono::microseconds>(end - start).count());
  if (options.verboseGC) {
    logCollection(extent, cause, usedBefore, end - start);
  }
  if (collectionObserver != nullptr) {
    collectionObserver(extent == Extent::Full);
  }
  collectionCount++;
  const double share = Seconds(end - start) / Seconds(end - std::exchange(lastEnd[static_cast<size_t>(extent)], end));
  // Under -Xbatch the clock must not decide when weak references are cleared, so every collection counts as costly.
  return options.backgroundCompilation ? share : 1;
}

SoftPolicy usualSoftPolicy() {
  return SoftPolicy::leastRecentlyUsed(sizing.maxHeapSize() - generations.old.used());
}

uintptr_t collectFullyAndAllocate(size_t size, SoftPolicy softPolicy) {
  sizing.noteFullCollection(collect(Extent::Full, CollectionCause::AllocationFailure, softPolicy));
  const uintptr_t oldUsed = generations.old.used();
  sizing.setLiveSize(oldUsed + (size <= freeBytes() ? size : 0));
  return allocateIfRoom(size);
}

// A full collection costs in proportion to the old space, so under stress it comes as much more rarely.
Extent stressExtent() {
  constexpr size_t kOldBytesPerYoungCollection = 32 * kKiB;
  const bool isDue = youngCollectionsSinceFull > generations.old.used() / kOldBytesPerYoungCollection;
  return isDue || generations.old.used() > sizing.oldLimit() ? Extent::Full : Extent::Young;
}

// Under stress new objects start at two places in turn, so that a stale pointer finds poison.
void skipPartOfEden() {
  constexpr size_t kSkippedPart = 32;
  Space& eden = generations.eden;
  if (collectionCount % 2 == 1) {
    eden.setTop(eden.begin() + alignUp(eden.capacity() / kSkippedPart, kObjectAlignment));
  }
}

void collectUnforced(CollectionCause cause) {
  const Extent extent = cause == CollectionCause::Stress ? stressExtent() : Extent::Full;
  collect(extent, cause, cause == CollectionCause::MetadataLimit ? SoftPolicy::clearAll() : usualSoftPolicy());
  if (cause == CollectionCause::Explicit) {
    sizing.noteExplicitCollection();
  }
  if (extent == Extent::Full) {
    sizing.setLiveSize(generations.old.used());
  }
  setLimits(std::min(kEmergencyReserve, freeBytes() / 2));
  if (cause == CollectionCause::Stress) {
    skipPartOfEden();
  }
}

}  // namespace

const char* nameOf(CollectionCause cause) {
  constexpr std::array kCauseNames{"Allocation Failure", "System.gc()", "Stress", "Metadata GC Threshold",
                                   "Metadata GC Clear Soft References"};
  return kCauseNames[static_cast<size_t>(cause)];
}

void initializeHeap() {
  const size_t maxHeapSize = chooseMaxHeapSize(options.maxHeapSize, options.initialHeapSize);
  generations.initialize(maxHeapSize);
  const size_t initialHeapSize =
      options.initialHeapSize != 0 ? options.initialHeapSize : std::min(defaultInitialHeapSize(), maxHeapSize);
  sizing = HeapSizing(initialHeapSize, maxHeapSize, generations.eden.reserved().size);
  setLimits(kEmergencyReserve);
  lastEnd.fill(Clock::now());
}

HeapImage captureHeapImage() {
  return {.objects = {.begin = generations.old.begin(), .size = generations.old.used()},
          .cardOwners = generations.cardOwners()};
}

// A program must not run out of memory for what only the snapshot has brought in.
bool hasRoomForImage(size_t size) {
  constexpr size_t kHeapPerImage = 8;
  return size <= sizing.maxHeapSize() / kHeapPerImage;
}

void adoptHeapImage(size_t size, std::span<const Ref> cardOwners) {
  generations.old.setTop(generations.old.begin() + size);
  std::ranges::copy(cardOwners, generations.cardOwners().begin());
  sizing.setLiveSize(size);
  setLimits(kEmergencyReserve);
}

HeapUsage heapUsage() {
  const size_t used = generations.used();
  const size_t capacity = generations.old.capacity() + generations.survivors().used() + generations.eden.capacity();
  return {
      .used = used, .committed = std::max({used, capacity, options.initialHeapSize}), .maximum = sizing.maxHeapSize()};
}

uintptr_t allocateWithoutCollecting(size_t size) {
  return isLarge(size) ? allocateOld(size) : generations.eden.allocate(size);
}

uintptr_t collectAndAllocate(size_t size) {
  uintptr_t address = 0;
  size_t promotedBytes = 0;
  if (!isLarge(size)) {
    const size_t oldUsedBefore = generations.old.used();
    const double timeShare = collect(Extent::Young, CollectionCause::AllocationFailure, usualSoftPolicy());
    promotedBytes = generations.old.used() - oldUsedBefore;
    sizing.noteYoungCollection(timeShare, generations.old.used());
    giveEdenHugePages();
    address = generations.old.used() <= sizing.oldLimit() ? allocateIfRoom(size) : 0;
  }
  if (address == 0) {
    address = collectFullyAndAllocate(size, usualSoftPolicy());
  }
  if (address == 0) {
    address = collectFullyAndAllocate(size, SoftPolicy::clearAll());
  }
  if (address == 0) {
    setLimits(std::min(kEmergencyReserve, freeBytes() / 2));
  } else {
    prepareFreshPages(std::min(promotedBytes, freeBytes() - std::min(freeBytes(), generations.eden.capacity())));
  }
  return address;
}

void collectIfPermitted(Thread& thread, CollectionCause cause, CollectionPermit::Patience patience,
                        FunctionRef<bool()> isNeeded) {
  if (!isNeeded()) {
    return;
  }
  const CollectionPermit permit(thread, patience);
  if (permit.isGranted() && isNeeded()) {
    runAtSafepoint(thread, [cause] { collectUnforced(cause); });
  }
}

int64_t millisecondsSinceFullCollection() {
  return wholeMilliseconds(Clock::now() - lastEnd[static_cast<size_t>(Extent::Full)]);
}

}  // namespace shunt
