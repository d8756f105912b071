#pragma once

#include <mutex>

#include "runtime/threads/thread.h"

// A plain mutex is never held across a poll, so waiting for one cannot hold up a safepoint for long.
namespace shunt {

// Makes every check of the thread fail, until the end of the next safepoint.
void trip(Thread& thread);

void leaveJava(Thread& thread, ThreadState state);
// Waits for the end of a safepoint that is under way. Objects may have moved.
void enterJava(Thread& thread);

// Lets safepoints go ahead while the thread waits or runs foreign code.
class OutsideJava {
 public:
  explicit OutsideJava(Thread& thread, ThreadState state = ThreadState::Blocked) : thread_(thread) {
    leaveJava(thread, state);
  }
  ~OutsideJava() { enterJava(thread_); }
  OutsideJava(const OutsideJava&) = delete;
  OutsideJava& operator=(const OutsideJava&) = delete;

 private:
  Thread& thread_;
};

// The opposite, for a call from foreign code.
class InsideJava {
 public:
  explicit InsideJava(Thread& thread) : thread_(thread) { enterJava(thread); }
  ~InsideJava() { leaveJava(thread_, ThreadState::InNative); }
  InsideJava(const InsideJava&) = delete;
  InsideJava& operator=(const InsideJava&) = delete;

 private:
  Thread& thread_;
};

// Runs the operation on the calling thread, which is in Java, while all other threads are stopped.
void runAtSafepoint(Thread& thread, FunctionRef<void()> operation);

// Only inside runAtSafepoint.
void forEachThread(FunctionRef<void(Thread&)> visit);

// Lets a thread that is not a Java thread, such as the compiler's, read objects for a moment.
std::unique_lock<std::mutex> holdOffSafepoints();
// Inside runAtSafepoint, while no object is on the move: lets such threads go on, so that the operation can wait for
// them.
void admitReadersDuring(FunctionRef<void()> wait);

}  // namespace shunt
