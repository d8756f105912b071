#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/threads/thread.h"

namespace shunt {

// Which thread holds and which waits for which lock. It is made and used within one safepoint.
class ThreadLocks {
 public:
  struct Awaited {
    Object* object = nullptr;       // null if the thread waits for nothing, or is parked without a blocker
    const Thread* owner = nullptr;  // null if there is none
    bool isMonitor = false;         // else it is the blocker of LockSupport.park
  };

  struct HeldMonitor {
    static constexpr int32_t kUnknownDepth = -1;

    Object* object;
    int32_t depth;  // of the frame that locked it, as an index into its ThreadTrace
  };

  using Cycle = std::vector<const Thread*>;

  ThreadLocks();

  Awaited awaitedBy(const Thread& thread) const;
  // A monitor occurs once for each frame that has locked it, the newest first.
  std::vector<HeldMonitor> monitorsOf(const Thread& thread) const;
  // The AbstractOwnableSynchronizers that it owns. The first call walks the heap.
  const std::vector<Object*>& synchronizersOf(const Thread& thread);

  // In each cycle a thread waits for a lock of the next.
  std::vector<Cycle> findDeadlocks(bool monitorsOnly) const;

 private:
  using ObjectsByThread = std::unordered_map<const Thread*, std::vector<Object*>>;

  void noteOwner(const Thread& thread, Object* object);
  const Thread* blockerOf(const Thread& thread, bool monitorsOnly) const;

  std::vector<const Thread*> threads_;
  std::unordered_map<const Object*, const Thread*> monitorOwners_;
  ObjectsByThread monitors_;
  std::optional<ObjectsByThread> synchronizers_;
};

}  // namespace shunt
