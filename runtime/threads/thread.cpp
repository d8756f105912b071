#include "runtime/threads/thread.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <mutex>
#include <utility>
#include <vector>

#include "runtime/support/fatal.h"
#include "runtime/support/lazy_memory.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/thread_list.h"

// One mapping holds a thread's slots and handles:   | slots | reserve | slack | handle cells | signal stack |
// The native stack, from its low end:               | margin for C and C++ | reserve | frames |
namespace shunt {
namespace {

constexpr size_t kSmallestStack = 128 * kKiB;
constexpr size_t kLargestStack = kGiB;
constexpr size_t kSlotReserve = 32 * kKiB;
constexpr size_t kHandleCapacity = size_t{1} << 22;

// Natives, the unwinder, the collector and with -Xcomp the compiler all run below the last check. The JDK's natives
// keep buffers of up to 64 KiB there.
constexpr size_t kStackMargin = 192 * kKiB;
constexpr size_t kSmallestStackMargin = 72 * kKiB;
constexpr size_t kStackReserve = 32 * kKiB;

// For reporting that native code has overflowed the other.
constexpr size_t kSignalStackSize = 128 * kKiB;

std::atomic<uint32_t> lastThreadId = 0;

std::mutex spareThreadsMutex;
std::vector<Thread*> spareThreads;

Thread& newThread() {
  const std::scoped_lock lock(spareThreadsMutex);
  if (spareThreads.empty()) {
    return *new Thread;
  }
  Thread* spare = spareThreads.back();
  spareThreads.pop_back();
  return *new (spare) Thread;
}

size_t usableStackSize(size_t requested) {
  return alignUp(std::clamp(requested, kSmallestStack, kLargestStack), pageSize());
}

uintptr_t lowEndOfOsStack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
    fatal("cannot find the bounds of a thread's stack");
  }
  void* lowEnd = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &lowEnd, &size);
  pthread_attr_destroy(&attributes);
  return addressOf(lowEnd);
}

// A stack that someone else made may have no room for both `stackSize` and the full margin; then both give way.
uintptr_t nativeStackLimit(size_t stackSize) {
  const uintptr_t here = addressOf(__builtin_frame_address(0));
  const uintptr_t lowEnd = lowEndOfOsStack();
  const size_t room = here - lowEnd;
  const size_t beyondStackSize = room - std::min(room, stackSize);
  const size_t margin = std::clamp(room / 8, kSmallestStackMargin, kStackMargin);
  return lowEnd + std::max(beyondStackSize, margin + kStackReserve);
}

// One that the host program has given the thread stays.
void installSignalStack(void* begin) {
  const stack_t ours{.ss_sp = begin, .ss_flags = 0, .ss_size = kSignalStackSize};
  stack_t previous{};
  if (sigaltstack(&ours, &previous) == 0 && (previous.ss_flags & SS_DISABLE) == 0) {
    sigaltstack(&previous, nullptr);
  }
}

void removeSignalStack(const void* begin) {
  const stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
  stack_t previous{};
  if (sigaltstack(&none, &previous) == 0 && previous.ss_sp != begin) {
    sigaltstack(&previous, nullptr);
  }
}

// A tripwire that a safepoint request has moved stays where it is; the coordinator resets it from the limit.
void moveLimit(uintptr_t& limit, std::atomic<uintptr_t>& tripwire, uintptr_t newLimit) {
  uintptr_t untripped = limit;
  limit = newLimit;
  tripwire.compare_exchange_strong(untripped, newLimit, std::memory_order_relaxed);
}

}  // namespace

size_t Thread::osStackSize(size_t stackSize) {
  return usableStackSize(stackSize) + kStackReserve + kStackMargin;
}

Thread* Thread::attach(size_t stackSize) {
  const size_t usable = usableStackSize(stackSize);
  const size_t slotBytes = usable + kSlotReserve + (kSlotSlack * sizeof(Slot));
  const AddressRange memory = tryReserveAnywhere(slotBytes + (kHandleCapacity * sizeof(Ref)) + kSignalStackSize);
  if (memory.size == 0) {
    return nullptr;
  }

  Thread& thread = newThread();
  thread.id = ++lastThreadId;
  pthread_getcpuclockid(pthread_self(), &thread.activity.cpuClock);
  thread.slotBase = pointerAt<Slot>(memory.begin);
  thread.slotTop = thread.slotBase;
  thread.slotLimit = memory.begin + usable;
  thread.slotTripwire = thread.slotLimit;
  thread.stackLimit = nativeStackLimit(usable);
  thread.stackTripwire = thread.stackLimit;
  thread.handleBase = pointerAt<Ref>(memory.begin + slotBytes);
  thread.handleTop = thread.handleBase;
  thread.handleLimit = thread.handleBase + kHandleCapacity;
  thread.osId = gettid();
  installSignalStack(thread.handleLimit);

  leaveJava(thread, ThreadState::Blocked);
  addToThreadList(thread);
  enterJava(thread);
  current_ = &thread;
  return &thread;
}

void Thread::detach() {
  current_ = nullptr;
  dropBuffer();
  ThreadActivity::bytesOfEndedThreads += std::exchange(activity.claimedBytes, 0);
  leaveJava(*this, ThreadState::Blocked);
  removeFromThreadList(*this);
  removeSignalStack(handleLimit);
  unreserve({.begin = addressOf(slotBase), .size = addressOf(handleLimit) + kSignalStackSize - addressOf(slotBase)});
  const std::scoped_lock lock(spareThreadsMutex);
  spareThreads.push_back(this);
}

void Thread::openStackReserve() {
  if (!stackReserveIsOpen) {
    stackReserveIsOpen = true;
    moveLimit(slotLimit, slotTripwire, slotLimit + kSlotReserve);
    moveLimit(stackLimit, stackTripwire, stackLimit - kStackReserve);
  }
}

void Thread::closeStackReserve() {
  if (stackReserveIsOpen) {
    stackReserveIsOpen = false;
    moveLimit(slotLimit, slotTripwire, slotLimit - kSlotReserve);
    moveLimit(stackLimit, stackTripwire, stackLimit + kStackReserve);
  }
}

}  // namespace shunt
