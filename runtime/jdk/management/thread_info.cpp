// java.lang.management.ThreadInfo: threads are sampled at a safepoint, and the objects are made after it.

#include <algorithm>
#include <optional>

#include "runtime/jdk/known_members.h"
#include "runtime/jdk/management/jmm.h"
#include "runtime/jdk/management/thread_lookup.h"
#include "runtime/jdk/object_building.h"
#include "runtime/jdk/stacks/stack_traces.h"
#include "runtime/jdk/threads/thread_locks.h"
#include "runtime/linker/async_requests.h"
#include "runtime/linker/calls.h"
#include "runtime/support/uptime.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/thread_status.h"

namespace shunt::jmm {
namespace {

constexpr const char* kThreadInfo = "java/lang/management/ThreadInfo";
constinit KnownClass threadInfoClass{kThreadInfo};
constinit KnownMethod threadInfoConstructor{kThreadInfo, "<init>",
                                            "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                                            "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V"};

// Added to the ThreadStatus.
constexpr int32_t kSuspended = 0x0010'0000;
constexpr int32_t kInNative = 0x0040'0000;

struct Request {
  int32_t maxDepth;
  bool withMonitors = false;
  bool withSynchronizers = false;
};

struct StallSample {
  explicit StallSample(const Stalls& stalls) : count(stalls.count) {
    if (ThreadActivity::timesStalls) {
      const int64_t since = stalls.since;
      const int64_t underWay = since == 0 ? 0 : uptime().count() - since;
      milliseconds = wholeMilliseconds(std::chrono::nanoseconds(stalls.nanoseconds + underWay));
    }
  }

  int64_t count;
  int64_t milliseconds = -1;
};

struct ThreadSample {
  // The handles are `self`'s.
  ThreadSample(Thread& self, const Thread& thread, ThreadLocks& locks, const Request& request)
      : javaThread(self, thread.javaThread()),
        state(static_cast<int32_t>(statusOf(thread.javaThread())) |
              (thread.state == ThreadState::InNative ? kInNative : 0) | (isSuspended(thread) ? kSuspended : 0)),
        blocked(thread.activity.blocked),
        waiting(thread.activity.waiting),
        trace(thread, request.maxDepth < 0 ? SIZE_MAX : request.maxDepth) {
    const ThreadLocks::Awaited awaited = locks.awaitedBy(thread);
    lock = Handle(self, awaited.object);
    lockOwner = Handle(self, awaited.owner == nullptr ? nullptr : awaited.owner->javaThread());
    if (request.withMonitors) {
      for (const auto [object, depth] : locks.monitorsOf(thread)) {
        monitors.emplace_back(self, object);
        monitorDepths.push_back(std::cmp_less(depth, trace.frames.size()) ? depth : -1);
      }
    }
    if (request.withSynchronizers) {
      for (Object* synchronizer : locks.synchronizersOf(thread)) {
        synchronizers.emplace_back(self, synchronizer);
      }
    }
  }

  Handle javaThread;
  int32_t state;
  StallSample blocked;
  StallSample waiting;
  ThreadTrace trace;
  Handle lock;
  Handle lockOwner;
  std::vector<Handle> monitors;
  std::vector<int32_t> monitorDepths;
  std::vector<Handle> synchronizers;
};

// Empty where an id has no thread.
std::vector<std::optional<ThreadSample>> sampleThreads(Thread& thread, Handle ids, const Request& request) {
  std::vector<std::optional<ThreadSample>> samples;
  runAtSafepoint(thread, [&] {
    ThreadLocks locks;
    for (const Thread* other : ids.isNull() ? liveThreads() : threadsWithIds(ids.array()->elements<int64_t>())) {
      samples.emplace_back();
      if (other != nullptr) {
        samples.back().emplace(thread, *other, locks, request);
      }
    }
  });
  return samples;
}

Object* newThreadInfo(Thread& thread, const ThreadSample& sample) {
  const Handle trace(thread, newStackTrace(thread, sample.trace));
  const Handle monitors(thread, newArrayOf(thread, known::object.get(), sample.monitors));
  const Handle synchronizers(thread, newArrayOf(thread, known::object.get(), sample.synchronizers));
  const Handle depths(thread, newArray(thread, primitiveArrayClass(BasicType::Int), monitors.array()->length));
  std::ranges::copy(sample.monitorDepths, depths.array()->elements<int32_t>().begin());
  return construct(thread, threadInfoConstructor,
                   {sample.javaThread, sample.state, sample.lock, sample.lockOwner, sample.blocked.count,
                    sample.blocked.milliseconds, sample.waiting.count, sample.waiting.milliseconds, trace, monitors,
                    depths, synchronizers})
      .get();
}

Array* newThreadInfos(Thread& thread, Handle ids, const Request& request) {
  Class& component = loadKnown(thread, threadInfoClass);
  return newArrayOf(
      thread, component, sampleThreads(thread, ids, request),
      [&](const std::optional<ThreadSample>& sample) { return sample ? newThreadInfo(thread, *sample) : nullptr; });
}

}  // namespace

int32_t getThreadInfo(Thread& thread, Handle ids, int32_t maxDepth, Handle results) {
  const std::span<Ref> infos = newThreadInfos(thread, ids, {.maxDepth = maxDepth})->elements<Ref>();
  for (size_t i = 0; i < infos.size(); i++) {
    storeReference(results.array()->elements<Ref>()[i], decode(infos[i]));
  }
  return JNI_OK;
}

Array* dumpThreads(Thread& thread, Handle ids, bool withMonitors, bool withSynchronizers, int32_t maxDepth) {
  return newThreadInfos(thread, ids,
                        {.maxDepth = maxDepth, .withMonitors = withMonitors, .withSynchronizers = withSynchronizers});
}

Array* findDeadlocks(Thread& thread, bool monitorsOnly) {
  std::vector<Handle> deadlocked;
  runAtSafepoint(thread, [&] {
    for (const ThreadLocks::Cycle& cycle : ThreadLocks().findDeadlocks(monitorsOnly)) {
      for (const Thread* member : cycle) {
        deadlocked.emplace_back(thread, member->javaThread());
      }
    }
  });
  return deadlocked.empty() ? nullptr : newArrayOf(thread, known::thread.get(), deadlocked);
}

}  // namespace shunt::jmm
