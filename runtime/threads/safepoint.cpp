#include "runtime/threads/safepoint.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <vector>

#include "runtime/threads/futex.h"
#include "runtime/threads/optimistic_read.h"
#include "runtime/threads/safepoint_request.h"
#include "runtime/threads/thread_list.h"

// A thread that enters Java writes its state and then reads the request. The coordinator writes the request and then
// reads the states. Both are sequentially consistent, so at least one sees the other. Leaving Java is a plain store.
namespace shunt {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

enum Request : uint32_t { None, Stop, StopWithSleepers };

// Held by the one coordinator, and waited for only outside Java. It guards the next two.
std::mutex coordinatorMutex;
std::vector<Thread*> threads;
Clock::time_point earliestNextStop;

// Held while an operation runs, so never while a thread in Java could be waiting for it.
std::mutex operationMutex;

[[gnu::noinline]] void sleepThroughSafepoints(Thread& thread) {
  do {
    thread.state.store(ThreadState::Blocked, std::memory_order_release);
    uint32_t expected = Stop;
    safepointRequest.compare_exchange_strong(expected, StopWithSleepers);
    futexWait(safepointRequest, StopWithSleepers);
    thread.state.store(ThreadState::InJava);
  } while (safepointRequest.load() != None);
}

// A running thread arrives within a microsecond; one that is not running needs our processor.
void awaitArrival(const Thread& thread) {
  constexpr uint32_t kSpins = 200;
  constexpr uint32_t kYields = 50;
  for (uint64_t attempt = 0; thread.state.load() == ThreadState::InJava; attempt++) {
    if (attempt < kSpins) {
      relaxCpu();
    } else if (attempt < kSpins + kYields) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(20us);
    }
  }
}

void stopOthers(const Thread& coordinator) {
  safepointRequest.store(Stop);
  for (Thread* thread : threads) {
    trip(*thread);
  }
  for (const Thread* thread : threads) {
    if (thread != &coordinator) {
      awaitArrival(*thread);
    }
  }
}

void resumeOthers(Clock::duration pause) {
  for (Thread* thread : threads) {
    thread->slotTripwire.store(thread->slotLimit, std::memory_order_relaxed);
    thread->stackTripwire.store(thread->stackLimit, std::memory_order_relaxed);
    if (thread->asyncRequests != 0) {
      trip(*thread);
    }
  }
  if (safepointRequest.exchange(None) == StopWithSleepers) {
    futexWakeAll(safepointRequest);
    // Without a gap, a loop around System.gc would starve the threads that it stops.
    earliestNextStop = Clock::now() + std::min<Clock::duration>(pause / 2, 2ms);
  }
}

std::unique_lock<std::mutex> becomeCoordinator(Thread& thread) {
  const OutsideJava outside(thread);
  std::unique_lock lock(coordinatorMutex);
  std::this_thread::sleep_until(earliestNextStop);
  return lock;
}

}  // namespace

void trip(Thread& thread) {
  thread.slotTripwire.store(0, std::memory_order_relaxed);
  thread.stackTripwire.store(UINTPTR_MAX, std::memory_order_relaxed);
}

void leaveJava(Thread& thread, ThreadState state) {
  thread.state.store(state, std::memory_order_release);
}

void enterJava(Thread& thread) {
  thread.state.store(ThreadState::InJava);
  if (safepointRequest.load() != None) [[unlikely]] {
    sleepThroughSafepoints(thread);
  }
}

void Thread::poll() {
  if (safepointRequest.load(std::memory_order_relaxed) != None) {
    sleepThroughSafepoints(*this);
  }
}

void runAtSafepoint(Thread& thread, FunctionRef<void()> operation) {
  const std::unique_lock coordinating = becomeCoordinator(thread);
  stopOthers(thread);
  const Clock::time_point start = Clock::now();
  {
    const std::scoped_lock operating(operationMutex);
    safepointPhase++;
    std::atomic_thread_fence(std::memory_order_release);
    operation();
    safepointPhase++;
  }
  resumeOthers(Clock::now() - start);
}

void forEachThread(FunctionRef<void(Thread&)> visit) {
  for (Thread* thread : threads) {
    visit(*thread);
  }
}

std::unique_lock<std::mutex> holdOffSafepoints() {
  return std::unique_lock(operationMutex);
}

void admitReadersDuring(FunctionRef<void()> wait) {
  operationMutex.unlock();
  wait();
  operationMutex.lock();
}

void addToThreadList(Thread& thread) {
  const std::scoped_lock lock(coordinatorMutex);
  threads.push_back(&thread);
}

void removeFromThreadList(Thread& thread) {
  const std::scoped_lock lock(coordinatorMutex);
  std::erase(threads, &thread);
}

}  // namespace shunt
