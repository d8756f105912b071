#include "runtime/heap/crew.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <system_error>
#include <thread>
#include <utility>

#include "runtime/support/machine.h"
#include "runtime/support/options.h"
#include "runtime/support/statistics.h"
#include "runtime/threads/event.h"

namespace shunt {
namespace {

constexpr uint32_t kLeader = 0;

// Within a collection, most waits are shorter than it takes to sleep and be woken.
template <typename Condition>
void spinBrieflyUntil(Condition holds) {
  constexpr std::chrono::microseconds kLongestSpin{100};
  const auto end = std::chrono::steady_clock::now() + kLongestSpin;
  while (!holds() && std::chrono::steady_clock::now() < end) {
    relaxCpu();
  }
}

}  // namespace

Crew& Crew::get() {
  static Crew crew([] { return options.parallelGCThreads != 0 ? options.parallelGCThreads : availableProcessors(); });
  return crew;
}

bool Crew::hasIdleMember() {
  if (!hasStartedHelpers_) {
    hasStartedHelpers_ = true;
    startHelpers();
  }
  return unfinished_.load(std::memory_order_relaxed) < size_;
}

void Crew::startHelpers() {
  const uint32_t wantedSize = std::min(chooseSize_(), kLargestSize);
  try {
    for (; size_ < wantedSize; size_++) {
      std::thread([this, member = size_] {
        // Otherwise it would go by the name of the Java thread that has started it.
        pthread_setname_np(pthread_self(), "GC Helper");
        serve(member);
      }).detach();
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): a smaller crew does the same work
  }
}

void Crew::post(Task task) {
  {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    unfinished_++;
    waitingTasks_++;
  }
  changed_.notify_one();
}

void Crew::finish() {
  if (!isAlone()) {
    unfinished_--;
    serve(kLeader);
    unfinished_++;
  }
}

// A helper stays here for good; the leader, until nothing is unfinished.
void Crew::serve(uint32_t member) {
  const auto isCalled = [&] { return waitingTasks_ != 0 || (member == kLeader && unfinished_ == 0); };
  while (true) {
    spinBrieflyUntil(isCalled);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, isCalled);
    if (tasks_.empty()) {
      return;
    }
    const Task task = std::move(tasks_.front());
    tasks_.pop_front();
    waitingTasks_--;
    lock.unlock();

    task(member);
    statistics.collectorHelperTasks.add(member != kLeader ? 1 : 0);

    lock.lock();
    if (--unfinished_ == 0 && member != kLeader) {
      changed_.notify_all();
    }
  }
}

void awaitFlag(const std::atomic<bool>& flag) {
  spinBrieflyUntil([&] { return flag.load(std::memory_order_relaxed); });
  flag.wait(false, std::memory_order_acquire);
}

}  // namespace shunt
