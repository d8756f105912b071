#include <gmock/gmock.h>

#include <thread>

#include "runtime/heap/heap.h"
#include "runtime/heap/monitors.h"
#include "runtime/linker/objects.h"
#include "tests/harness/embedded_vm.h"

namespace shunt {
namespace {

TEST(Event, HoldsOnePermitAtMost) {
  Event event;
  event.signal();
  event.signal();
  EXPECT_TRUE(event.await());
  EXPECT_FALSE(event.await(Deadline::afterMilliseconds(1)));
  EXPECT_FALSE(event.await(Deadline::atEpochMilliseconds(-5)));
}

TEST(Event, FarDeadlinesDoNotWrapAround) {
  EXPECT_EQ(Deadline::afterMilliseconds(INT64_MAX).nanoseconds, Deadline::kNever);
  EXPECT_EQ(Deadline::afterNanoseconds(INT64_MAX - 1).nanoseconds, Deadline::kNever);
}

class Threads : public testing::Test {
 protected:
  std::string meet(const char* name) { return toModifiedUtf8(vm.call(vm.method("threads/Meetings", name)).asObject()); }
  int32_t depthWithStack(int64_t size) {
    return vm.call(vm.method("threads/Meetings", "depthWithStack"), {size}).asInt();
  }
  Handle newLock() { return vm.instantiate("java/lang/Object"); }
  static uint32_t lockState(Handle object) { return object->markWord & mark::kLockMask; }

  harness::InVm vm{{"-Xint"}};
  Thread& thread = vm.thread();
};

TEST_F(Threads, SafepointStopsAThreadAtItsTripwire) {
  std::atomic<uint64_t> steps = 0;
  std::atomic<bool> isDone = false;
  std::thread runner([&] {
    Thread& self = *Thread::attach(kMiB);
    while (!isDone) {
      steps++;
      if (self.slotTripwire != self.slotLimit) {
        self.poll();
      }
    }
    self.detach();
  });
  while (steps == 0) {
    std::this_thread::yield();
  }
  runAtSafepoint(thread, [&] {
    const uint64_t before = steps;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    EXPECT_EQ(steps, before);
  });
  isDone = true;
  runner.join();
  EXPECT_EQ(thread.stackTripwire, thread.stackLimit);
}

TEST_F(Threads, StackSizeBoundsRecursion) {
  const int32_t usual = depthWithStack(kMiB);
  EXPECT_GT(usual, 15'000);  // HotSpot's interpreter reaches about 10,000.
  EXPECT_GT(depthWithStack(8 * kMiB), 7 * usual);
  EXPECT_GT(depthWithStack(1), 1000);
}

TEST_F(Threads, FastLockSurvivesAMoveAndKeepsTheHash) {
  const Handle lock = newLock();
  monitorEnter(thread, lock);
  const int32_t hash = identityHash(thread, lock.get());
  collectFully(thread);
  EXPECT_EQ(lockState(lock), mark::kFastLocked);
  EXPECT_TRUE(monitorExit(thread, lock.get()));
  EXPECT_FALSE(monitorExit(thread, lock.get()));
  EXPECT_EQ(identityHash(thread, lock.get()), hash);
}

TEST_F(Threads, LocksOverflowTheLockStackAndEndInAnyOrder) {
  std::vector<Handle> locks(2 * LockStack::kCapacity);
  std::ranges::generate(locks, [&] { return newLock(); });
  for (int depth = 0; depth < 2; depth++) {
    for (const Handle lock : locks) {
      monitorEnter(thread, lock);
    }
  }
  collectFully(thread);
  for (const Handle lock : locks) {
    EXPECT_TRUE(monitorExit(thread, lock.get()));
    EXPECT_TRUE(holdsLock(thread, lock.get()));
    EXPECT_TRUE(monitorExit(thread, lock.get()));
    EXPECT_FALSE(holdsLock(thread, lock.get()));
  }
}

TEST_F(Threads, WaitingInflatesAndACollectionDeflates) {
  const Handle lock = newLock();
  EXPECT_EQ(monitorWait(thread, lock, 1), WaitResult::NotOwner);
  {
    const ObjectLock outer(thread, lock);
    const ObjectLock inner(thread, lock);
    EXPECT_EQ(monitorWait(thread, lock, 1), WaitResult::Done);
    collectFully(thread);
    EXPECT_EQ(lockState(lock), mark::kInflated);
  }
  collectFully(thread);
  EXPECT_EQ(lockState(lock), mark::kUnlocked);
}

TEST_F(Threads, MonitorExcludesAcrossCollections) {
  EXPECT_EQ(meet("countUnderContention"), "80000");
}

TEST_F(Threads, ParkedRivalsOfALockAllGetTheirTurns) {
  EXPECT_EQ(meet("countUnderALock"), "80000");
}

TEST_F(Threads, InterruptEndsSleepWaitAndPark) {
  EXPECT_EQ(meet("interruptEachWayOfWaiting"), "threw false, threw false, returned true");
}

TEST_F(Threads, NotificationIsNotLostToAnInterrupt) {
  EXPECT_EQ(meet("notifyOneOfTwo"), "BLOCKED WAITING, returned true");
}

TEST_F(Threads, EmptyLoopLetsACollectionIn) {
  EXPECT_EQ(meet("collectWhileAnotherSpins"), "TERMINATED false");
}

}  // namespace
}  // namespace shunt
