#include "jit/tiering/compile_queue.h"

#include <pthread.h>

#include <algorithm>
#include <system_error>
#include <thread>
#include <utility>

#include "runtime/model/unloading.h"

namespace shunt::jit {

void CompileQueue::add(const Task& task, const Heat& heat) {
  const std::scoped_lock lock(mutex_);
  Lane& lane = laneOf(task.level);
  lane.entries.push_back({.task = task, .heat = &heat});
  try {
    if (!lane.hasThread) {
      std::thread([this, level = task.level] { serve(level); }).detach();
      lane.hasThread = true;
    }
  } catch (const std::system_error&) {
    // The process may have no more threads for now. The task waits, and the next one tries again.
    return;
  }
  lane.mayHaveWork.notify_one();
}

std::vector<Task> CompileQueue::removeDyingTasks() {
  const std::scoped_lock lock(mutex_);
  std::vector<Task> removed;
  for (Lane& lane : lanes_) {
    std::erase_if(lane.entries, [&](const Entry& entry) {
      const bool isLost = isDying(entry.task.method) || isDying(entry.task.profile);
      if (isLost) {
        removed.push_back(entry.task);
      }
      return isLost;
    });
    lane.mayHaveWork.notify_one();
  }
  return removed;
}

bool CompileQueue::hasWork(Level level) {
  return !laneOf(level).entries.empty() && (level == Level::Baseline || laneOf(Level::Baseline).entries.empty());
}

void CompileQueue::awaitWork(Level level) {
  std::unique_lock lock(mutex_);
  laneOf(level).mayHaveWork.wait(lock, [&] { return hasWork(level); });
}

std::optional<Task> CompileQueue::take(Level level) {
  const std::scoped_lock lock(mutex_);
  if (!hasWork(level)) {
    return std::nullopt;
  }
  std::vector<Entry>& entries = laneOf(level).entries;
  const std::vector<Entry>& baseline = laneOf(Level::Baseline).entries;
  const auto hottest = std::ranges::max_element(entries, {}, [](const Entry& entry) { return entry.heat->load(); });
  const Task task = hottest->task;
  entries.erase(hottest);
  if (Lane& optimizing = laneOf(Level::Optimizing); baseline.empty() && !optimizing.entries.empty()) {
    optimizing.mayHaveWork.notify_one();
  }
  return task;
}

void CompileQueue::serve(Level level) {
  pthread_setname_np(pthread_self(), level == Level::Baseline ? "Baseline JIT" : "Optimizing JIT");
  while (true) {
    awaitWork(level);
    const std::shared_lock hold = holdOffUnloading();
    if (const std::optional<Task> task = take(level)) {
      perform_(*task);
    }
  }
}

}  // namespace shunt::jit
