// The single numbers and switches of the beans.

#include <fmt/core.h>
#include <unistd.h>

#include <utility>

#include "runtime/jdk/classes/loaded_classes.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/management/jmm.h"
#include "runtime/jdk/management/memory_beans.h"
#include "runtime/jdk/threads/thread_counts.h"
#include "runtime/linker/errors.h"
#include "runtime/support/options.h"
#include "runtime/support/statistics.h"
#include "runtime/support/uptime.h"

namespace shunt::jmm {

enum class LongAttribute : int32_t {
  ClassesLoaded = 1,
  ClassesUnloaded,
  ThreadsStarted,
  LiveThreads,
  PeakThreads,
  DaemonThreads,
  StartDate,
  CompilationTime,
  CollectionTime,
  CollectionCount,
  Uptime,
  VmOptionCount = 104,
  ProcessId = 201,
  CollectionAttributeCount = 401,
};

enum class BoolAttribute : int32_t { VerboseGC = 21, VerboseClass, StallTimes, CpuTimes, AllocatedBytes };
enum class Statistic : int32_t { PeakThreads = 801, StallTimes = 803, PeakPoolUsage = 805 };

namespace {

// These cost nothing to measure. The class library answers -1 while they are off.
std::atomic<bool> reportsCpuTimes = true;
std::atomic<bool> reportsAllocatedBytes = true;

// What only HotSpot's internal beans in sun.management ask for.
template <typename Code>
[[noreturn]] void refuse(Thread& thread, Code code) {
  throwUnsupported(thread, fmt::format("HotSpot's internal counter {}", static_cast<int32_t>(code)));
}

int64_t countClassesEverLoaded() {
  auto count = static_cast<int64_t>(statistics.classesUnloaded.value());
  forEachLoadedClass([&](const Class& klass) { count += klass.isArray() ? 0 : 1; });
  return count;
}

void resetStallTimes(const Thread& thread) {
  for (Stalls* stalls : {&thread.activity.blocked, &thread.activity.waiting}) {
    stalls->nanoseconds = 0;
    stalls->since = 0;
  }
}

}  // namespace

int64_t getLongAttribute(Thread& thread, Handle bean, LongAttribute attribute) {
  switch (attribute) {
    case LongAttribute::ClassesLoaded:
      return countClassesEverLoaded();
    case LongAttribute::ClassesUnloaded:
      return static_cast<int64_t>(statistics.classesUnloaded.value());
    case LongAttribute::ThreadsStarted:
      return threadCounter.counts().started;
    case LongAttribute::LiveThreads:
      return threadCounter.counts().live;
    case LongAttribute::PeakThreads:
      return threadCounter.counts().peak;
    case LongAttribute::DaemonThreads:
      return threadCounter.counts().daemons;
    case LongAttribute::StartDate:
      return wholeMilliseconds(vmStartDate.time_since_epoch());
    case LongAttribute::CompilationTime:
      return wholeMilliseconds(std::chrono::microseconds(statistics.compileMicroseconds.value()));
    case LongAttribute::CollectionTime:
      return wholeMilliseconds(lastCollectionBy(managerOf(thread, bean)).totalTime);
    case LongAttribute::CollectionCount:
      return lastCollectionBy(managerOf(thread, bean)).count;
    case LongAttribute::Uptime:
      return wholeMilliseconds(uptime());
    case LongAttribute::VmOptionCount:
      return countVmOptions();
    case LongAttribute::ProcessId:
      return getpid();
    case LongAttribute::CollectionAttributeCount:
      return kCollectionAttributeCount;
  }
  refuse(thread, attribute);
}

bool getBoolAttribute(Thread& thread, BoolAttribute attribute) {
  switch (attribute) {
    case BoolAttribute::VerboseGC:
      return options.verboseGC;
    case BoolAttribute::VerboseClass:
      return options.verboseClass;
    case BoolAttribute::StallTimes:
      return ThreadActivity::timesStalls;
    case BoolAttribute::CpuTimes:
      return reportsCpuTimes;
    case BoolAttribute::AllocatedBytes:
      return reportsAllocatedBytes;
  }
  refuse(thread, attribute);
}

bool setBoolAttribute(Thread& thread, BoolAttribute attribute, bool value) {
  switch (attribute) {
    case BoolAttribute::VerboseGC:
      return std::atomic_ref(options.verboseGC).exchange(value);
    case BoolAttribute::VerboseClass:
      return std::atomic_ref(options.verboseClass).exchange(value);
    case BoolAttribute::StallTimes:
      return ThreadActivity::timesStalls.exchange(value);
    case BoolAttribute::CpuTimes:
      return reportsCpuTimes.exchange(value);
    case BoolAttribute::AllocatedBytes:
      return reportsAllocatedBytes.exchange(value);
  }
  refuse(thread, attribute);
}

bool resetStatistic(Thread& thread, jvalue subject, Statistic statistic) {
  switch (statistic) {
    case Statistic::PeakThreads:
      threadCounter.resetPeak();
      return true;
    case Statistic::StallTimes:
      // The library asks this only for all threads at once.
      runAtSafepoint(thread, [] { forEachThread(&resetStallTimes); });
      return true;
    case Statistic::PeakPoolUsage:
      resetPeakUsage(poolOf(thread, handleOf(subject.l)));
      return true;
  }
  refuse(thread, statistic);
}

}  // namespace shunt::jmm
