#include "jit/tiering/compile_queue.h"

#include <pthread.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace shunt::jit {

void CompileQueue::add(const Task& task, const Heat& heat) {
  const std::scoped_lock lock(mutex_);
  Lane& lane = laneOf(task.level);
  lane.entries.push_back({.task = task, .heat = &heat});
  if (!std::exchange(lane.hasThread, true)) {
    std::thread([this, level = task.level] { serve(level); }).detach();
  }
  lane.mayHaveWork.notify_one();
}

Task CompileQueue::take(Level level) {
  std::unique_lock lock(mutex_);
  std::vector<Entry>& entries = laneOf(level).entries;
  const std::vector<Entry>& baseline = laneOf(Level::Baseline).entries;
  laneOf(level).mayHaveWork.wait(lock,
                                 [&] { return !entries.empty() && (level == Level::Baseline || baseline.empty()); });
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
    perform_(take(level));
  }
}

}  // namespace shunt::jit
