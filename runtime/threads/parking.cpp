#include "runtime/threads/parking.h"

#include <chrono>

#include "runtime/dispatch/subtype.h"
#include "runtime/model/known.h"
#include "runtime/model/loader.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/thread_status.h"

namespace shunt {
namespace {

constexpr const char* kSynchronizer = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

constinit KnownClass synchronizerClass{kSynchronizer};
constinit KnownField synchronizerOwner{kSynchronizer, "exclusiveOwnerThread", "Ljava/lang/Thread;"};
constinit KnownField parkBlocker{"java/lang/Thread", "parkBlocker", "Ljava/lang/Object;"};

// Less than it takes to put a thread to sleep and wake it.
constexpr std::chrono::microseconds kBackOff{4};

// The lock may change hands meanwhile.
Object* readRacily(const KnownField& field, Object* object) {
  return decode(std::atomic_ref(field.of<Ref>(object)).load(std::memory_order_acquire));
}

const Class* synchronizerClassIfLoaded() {
  if (const Class* found = synchronizerClass.found.get()) {
    return found;
  }
  return Loader::boot().findClass(kSynchronizer) == nullptr ? nullptr : &synchronizerClass.get();
}

// An owner that unlocks and locks in a loop gives the permit before its rival has fallen asleep. If that one tried
// again at once, the lock's cache line would change cores at every turn; meanwhile the owner can use it hundreds of
// times.
void backOffIfLockIsRetaken(const Thread& thread) {
  const Object* owner = exclusiveOwnerOf(parkBlockerOf(thread));
  if (owner == nullptr || owner == thread.javaThread()) {
    return;
  }
  const auto end = std::chrono::steady_clock::now() + kBackOff;
  while (std::chrono::steady_clock::now() < end) {
    relaxCpu();
  }
}

void awaitPermit(Thread& thread, bool isAbsolute, int64_t time) {
  Deadline deadline;
  if (time != 0) {
    deadline = isAbsolute ? Deadline::atEpochMilliseconds(time) : Deadline::afterNanoseconds(time);
  }
  const StatusScope status(thread, time == 0 ? ThreadStatus::Parked : ThreadStatus::TimedParked);
  const OutsideJava outside(thread);
  thread.parkEvent.await(deadline);
}

}  // namespace

void park(Thread& thread, bool isAbsolute, int64_t time) {
  const bool isOverdue = time < 0 || (isAbsolute && time == 0);
  if (!thread.parkEvent.tryTake() && !isInterrupted(thread) && !isOverdue) {
    awaitPermit(thread, isAbsolute, time);
  }
  backOffIfLockIsRetaken(thread);
}

Object* parkBlockerOf(const Thread& thread) {
  return thread.javaThread() == nullptr ? nullptr : parkBlocker.objectOf(thread.javaThread());
}

Object* exclusiveOwnerOf(Object* object) {
  const Class* synchronizer = object == nullptr ? nullptr : synchronizerClassIfLoaded();
  return synchronizer != nullptr && isSubtype(object->klass(), *synchronizer) ? readRacily(synchronizerOwner, object)
                                                                              : nullptr;
}

}  // namespace shunt
