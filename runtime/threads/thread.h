#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "runtime/model/object.h"
#include "runtime/threads/event.h"
#include "runtime/threads/frames.h"
#include "runtime/threads/thread_activity.h"

namespace shunt {

// In Java, a thread may touch objects and must poll. In the other states it must not, and safepoints do not wait.
enum class ThreadState : uint8_t { InJava, InNative, Blocked };

// The objects that a thread has fast-locked, oldest first; a recursive lock repeats the entry above it.
// entries[0] stays null, so the newest entry can be read without a test for emptiness.
struct LockStack {
  static constexpr uint32_t kCapacity = 15;

  uint32_t count = 0;
  std::array<Ref, kCapacity + 1> entries{};
};

// Where a thread writes its records for the site log; see runtime/sitelog/counting.h. All are addresses.
struct CountBuffer {
  static constexpr size_t kCheckpoints = 3;

  std::atomic<uintptr_t> cursor = 0;
  std::atomic<uintptr_t> limit = 0;
  std::array<uintptr_t, kCheckpoints> checkpoints{};  // earlier cursors, to which optimized code may go back
};

struct Monitor;

// A Java thread. Its data is public, since the interpreter and generated code work on it directly.
class Thread {
 public:
  // Beyond slotLimit there is room for the largest frame with its outgoing arguments, which costs only addresses.
  static constexpr size_t kSlotSlack = size_t{1} << 18;

  // Null on a thread that is not attached.
  static Thread* current() { return current_; }

  // Makes the calling OS thread a Java thread, in state InJava, with `stackSize` bytes of each stack at most.
  // Null if there are no addresses left for its stacks.
  static Thread* attach(size_t stackSize);
  // The size of OS stack that gives a thread `stackSize` bytes for Java, and the VM its margin.
  static size_t osStackSize(size_t stackSize);
  // Undoes attach, on the same OS thread. The memory stays a Thread's, so a late signal to one of its events is safe.
  void detach();

  // Waits here if a safepoint has been asked for. Objects may move.
  void poll();

  // While the reserve is open the stack limits are looser, so that a StackOverflowError can be made.
  void openStackReserve();
  void closeStackReserve();

  Object* javaThread() const { return decode(threadObject); }
  bool hasPendingException() const { return pendingException != Ref::Null; }
  // In all its life. The thread is the current one, or stopped at a safepoint.
  uint64_t allocatedBytes() const { return activity.claimedBytes - (allocationLimit - allocationTop); }
  // Gives up what is left of the allocation buffer.
  void dropBuffer() {
    activity.claimedBytes = allocatedBytes();
    allocationTop = 0;
    allocationLimit = 0;
  }

  // The first word of a JNIEnv, which is a Thread's address.
  const void* jniFunctions = nullptr;

  // One compare serves as stack check and safepoint poll: a tripwire equals its limit, except that a safepoint
  // request moves it to where every check fails. Slots grow up; the native stack grows down.
  std::atomic<uintptr_t> slotTripwire = 0;
  std::atomic<uintptr_t> stackTripwire = 0;

  // The allocation buffer, already zeroed. Both are 0 when there is none.
  uintptr_t allocationTop = 0;
  uintptr_t allocationLimit = 0;

  Segment* segment = nullptr;  // the newest
  Slot* slotTop = nullptr;     // the first slot that no interpreted frame uses, whenever the interpreter has called out
  Ref pendingException = Ref::Null;
  Ref threadObject = Ref::Null;
  LockStack locks;

  uintptr_t slotLimit = 0;
  uintptr_t stackLimit = 0;
  bool stackReserveIsOpen = false;

  // The cells of handles and of JNI's local references.
  Ref* handleBase = nullptr;
  Ref* handleTop = nullptr;
  Ref* handleLimit = nullptr;

  std::atomic<ThreadState> state = ThreadState::InJava;
  uint32_t id = 0;  // never 0, and never reused

  // What the thread is asked to do at its next check; see async_requests.h.
  std::atomic<uint8_t> asyncRequests = 0;
  Ref asyncException = Ref::Null;

  Event parkEvent;  // the permit of LockSupport
  Event wakeEvent;  // for monitors and sleep, which check why they woke

  CountBuffer counts;

  // The runtime's own.
  Slot* slotBase = nullptr;
  Monitor* recentMonitor = nullptr;   // spares a look in the side table; each collection clears it
  Monitor* awaitedMonitor = nullptr;  // the one that it is blocked on, or waits in
  int32_t osId = 0;                   // the kernel's number for the thread
  uint32_t hashState = 0;             // of the generator of identity hashes
  uint32_t bufferSize = 0;            // of the next allocation buffer

  mutable ThreadActivity activity;

 private:
  static inline thread_local Thread* current_ = nullptr;
};

// Marks a crossing into a tier for as long as it lives.
class SegmentScope {
 public:
  SegmentScope(Thread& thread, Tier tier, FramePosition top)
      : thread_(thread), segment_{.previous = thread.segment, .top = top, .tier = tier} {
    thread.segment = &segment_;
  }
  ~SegmentScope() { thread_.segment = segment_.previous; }
  SegmentScope(const SegmentScope&) = delete;
  SegmentScope& operator=(const SegmentScope&) = delete;

 private:
  Thread& thread_;
  Segment segment_;
};

}  // namespace shunt
