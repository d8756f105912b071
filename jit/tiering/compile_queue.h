#pragma once

#include <array>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "jit/task.h"

namespace shunt::jit {

// Runs tasks in the background, the hottest first. Each level has a thread, so that no long optimization holds up the
// baseline; but none is begun while baseline tasks wait, which leaves the program its processors.
class CompileQueue {
 public:
  // How often the task has been asked for since it was queued.
  using Heat = std::atomic<uint32_t>;

  explicit CompileQueue(void (*perform)(const Task&)) : perform_(perform) {}

  void add(const Task& task, const Heat& heat);
  // While classes are being unloaded: takes out the tasks that name one.
  std::vector<Task> removeDyingTasks();

 private:
  struct Entry {
    Task task;
    const Heat* heat;
  };
  struct Lane {
    std::vector<Entry> entries;  // the oldest first
    std::condition_variable mayHaveWork;
    bool hasThread = false;
  };

  Lane& laneOf(Level level) { return lanes_[static_cast<size_t>(level)]; }
  bool hasWork(Level level);
  void awaitWork(Level level);
  std::optional<Task> take(Level level);
  [[noreturn]] void serve(Level level);

  void (*perform_)(const Task&);
  std::mutex mutex_;
  std::array<Lane, kLevelCount> lanes_;
};

}  // namespace shunt::jit
