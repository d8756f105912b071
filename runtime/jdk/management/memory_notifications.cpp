// Notifications of collections and of crossed thresholds. A collection queues its record, and a daemon thread, which
// the first listener or threshold starts, tells the beans.

#include <atomic>
#include <deque>
#include <mutex>
#include <utility>
#include <variant>

#include "runtime/heap/roots.h"
#include "runtime/jdk/builtins/clocks.h"
#include "runtime/jdk/management/jmm.h"
#include "runtime/jdk/management/memory_beans.h"
#include "runtime/jdk/threads/java_threads.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/throwing.h"
#include "runtime/threads/safepoint.h"

namespace shunt::jmm {
namespace {

// A listener that never returns must not make the queue grow for ever.
constexpr size_t kMostPendingSamples = 4096;

constinit KnownMethod triggerSensor{"sun/management/Sensor", "trigger", "(ILjava/lang/management/MemoryUsage;)V"};
constinit KnownMethod clearSensor{"sun/management/Sensor", "clear", "()V"};
constinit KnownMethod sendCollectionNotification{
    "com/sun/management/internal/GarbageCollectorExtImpl", "createGCNotification",
    "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V"};

struct Watch {
  std::atomic<Ref*> sensor = nullptr;  // the library sets it once, before any threshold
  std::atomic<size_t> threshold = 0;   // 0 is none
  bool isOn = false;                   // the notification thread's own
};

std::array<Watch, kPoolCount> usageWatches;
std::array<Watch, kPoolCount> collectionWatches;
std::atomic<bool> announcesYoung = false;
std::atomic<bool> announcesFull = false;

// A collection, or the usage when a threshold was set. They are judged in the order in which they were taken, or an old
// one could undo a crossing and have it reported twice.
using Sample = std::variant<CollectionRecord, PoolUsages>;

class SampleQueue {
 public:
  void add(const Sample& sample) {
    const std::scoped_lock lock(mutex_);
    if (samples_.size() == kMostPendingSamples) {
      samples_.pop_front();
    }
    samples_.push_back(sample);
    hasWork_.signal();
  }

  std::deque<Sample> awaitAndTakeAll(Thread& thread) {
    const OutsideJava outside(thread);
    hasWork_.await();
    const std::scoped_lock lock(mutex_);
    return std::exchange(samples_, {});
  }

 private:
  std::mutex mutex_;
  std::deque<Sample> samples_;
  Event hasWork_;
};

// Never destroyed, since the daemon runs on while the process exits.
SampleQueue& queue() {
  static auto& samples = *new SampleQueue;
  return samples;
}

// Usage is reported once for each crossing, and usage after a collection each time that it is too high.
void check(Thread& thread, Watch& watch, Pool pool, PoolUsage usage, bool repeats) {
  const size_t threshold = watch.threshold;
  const bool isReached = threshold != 0 && usage.used >= threshold;
  const bool wasOn = std::exchange(watch.isOn, isReached);
  if (isReached && (repeats || !wasOn)) {
    const Handle reached(thread, newUsage(thread, pool, usage));
    callKnown(thread, triggerSensor, {Handle(watch.sensor), 1, reached});
  } else if (wasOn && !isReached) {
    callKnown(thread, clearSensor, {Handle(watch.sensor)});
  }
}

void report(Thread& thread, const PoolUsages& usages) {
  for (const Pool pool : kPools) {
    check(thread, usageWatches[static_cast<size_t>(pool)], pool, usages.of(pool), false);
  }
}

void announce(Thread& thread, const CollectionRecord& record) {
  const Manager collector = collectorOf(record);
  const Handle info(thread, newCollectionInfo(thread, record));
  const Handle name(thread, newString(thread, nameOf(collector)));
  const Handle action(thread, newString(thread, record.isFull ? "end of major GC" : "end of minor GC"));
  const Handle cause(thread, newString(thread, nameOf(record.cause)));
  callKnown(thread, sendCollectionNotification,
            {beanOf(thread, collector), currentTimeMillis(), name, action, cause, info});
}

void report(Thread& thread, const CollectionRecord& record) {
  report(thread, record.before);
  report(thread, record.after);
  for (const Pool pool : kPools) {
    if (manages(collectorOf(record), pool)) {
      check(thread, collectionWatches[static_cast<size_t>(pool)], pool, record.after.of(pool), true);
    }
  }
  if (record.isFull ? announcesFull : announcesYoung) {
    announce(thread, record);
  }
}

// An exception from one listener, or a full heap, costs only that notification.
void deliverNotifications(Thread& thread) {
  while (true) {
    for (const Sample& sample : queue().awaitAndTakeAll(thread)) {
      std::visit([&](const auto& taken) { catchJava(thread, [&] { report(thread, taken); }); }, sample);
      takeException(thread);
    }
  }
}

void startNotifying(Thread& thread) {
  static std::atomic<bool> hasStarted = false;
  if (!hasStarted.exchange(true)) {
    setRecordObserver([](const CollectionRecord& record) { queue().add(record); });
    launchThread(thread, newVmDaemon(thread, "Notification Thread"), deliverNotifications);
  }
}

Watch& watchOf(Thread& thread, Handle pool, Threshold kind) {
  return (kind <= Threshold::UsageLow ? usageWatches : collectionWatches)[static_cast<size_t>(poolOf(thread, pool))];
}

}  // namespace

void setPoolSensor(Thread& thread, Handle pool, Threshold kind, Handle sensor) {
  watchOf(thread, pool, kind).sensor = newGlobalCell(sensor.get(), CellStrength::Strong);
}

// The library gives the high and the low threshold the same value.
int64_t setPoolThreshold(Thread& thread, Handle pool, Threshold kind, int64_t bytes) {
  const size_t previous = watchOf(thread, pool, kind).threshold.exchange(bytes);
  startNotifying(thread);
  queue().add(measurePools());
  return static_cast<int64_t>(previous);
}

void setCollectionNotifications(Thread& thread, Handle manager, bool isEnabled) {
  (managerOf(thread, manager) == Manager::FullCollector ? announcesFull : announcesYoung) = isEnabled;
  startNotifying(thread);
}

}  // namespace shunt::jmm
