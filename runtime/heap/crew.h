#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>

namespace shunt {

// When a collection calls on other threads.
enum class Help : uint8_t { Never, OnceLarge, AtOnce };

// What different members write lies this far apart. Some CPUs fetch cache lines in pairs.
inline constexpr size_t kMemberAlignment = 128;

// The threads that do a collection's work. Member 0, the leader, is the one that collects. The helpers are started when
// first asked for. The leader runs whatever they do not take, so none of them has to exist, or to get a processor.
class Crew {
 public:
  using Task = std::function<void(uint32_t member)>;
  static constexpr uint32_t kLargestSize = 8;

  // The collectors' own.
  static Crew& get();
  // The size is asked for when help is first wanted. Helpers never end, so a crew must not either.
  explicit Crew(uint32_t (*chooseSize)()) : chooseSize_(chooseSize) {}

  // The next three are for a member that is at work.
  bool hasIdleMember();
  // If so, the caller sees all that the others have written, and stays alone until it posts a task itself.
  bool isAlone() const { return unfinished_.load(std::memory_order_acquire) == 1; }
  void post(Task task);

  // For the leader, which has done its own part: runs tasks until all have ended.
  void finish();

 private:
  void startHelpers();
  void serve(uint32_t member);

  uint32_t (*chooseSize_)();
  bool hasStartedHelpers_ = false;
  uint32_t size_ = 1;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> tasks_;
  // Members spin on these two. A change that a sleeper waits for is made under the mutex.
  std::atomic<uint32_t> waitingTasks_ = 0;
  std::atomic<uint32_t> unfinished_ = 1;  // tasks that wait or run, and the leader's own part
};

// For a flag that another member is about to set, and to notify of.
void awaitFlag(const std::atomic<bool>& flag);

}  // namespace shunt
