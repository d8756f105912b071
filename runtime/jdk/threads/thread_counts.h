#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>

namespace shunt {

// Counts the java.lang.Threads that come alive and end.
class ThreadCounter {
 public:
  struct Counts {
    int64_t started = 0;
    int64_t live = 0;
    int64_t daemons = 0;
    int64_t peak = 0;
  };

  void noteStart(bool isDaemon) {
    const std::scoped_lock lock(mutex_);
    counts_.started++;
    counts_.live++;
    counts_.daemons += isDaemon ? 1 : 0;
    counts_.peak = std::max(counts_.peak, counts_.live);
  }

  void noteEnd(bool isDaemon) {
    const std::scoped_lock lock(mutex_);
    counts_.live--;
    counts_.daemons -= isDaemon ? 1 : 0;
  }

  void resetPeak() {
    const std::scoped_lock lock(mutex_);
    counts_.peak = counts_.live;
  }

  Counts counts() {
    const std::scoped_lock lock(mutex_);
    return counts_;
  }

 private:
  std::mutex mutex_;
  Counts counts_;
};

inline ThreadCounter threadCounter;

}  // namespace shunt
