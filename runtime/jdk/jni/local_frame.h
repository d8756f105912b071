#pragma once

#include <vector>

#include "runtime/threads/thread.h"

namespace shunt {

// The local references of one call into C, or of one PushLocalFrame: the thread's handles from `base_` up.
// Deleted ones are used again, so a loop that deletes what it makes needs no more than it holds at once.
class LocalFrame {
 public:
  explicit LocalFrame(Thread& thread) : thread_(thread), previous_(newest_), base_(thread.handleTop) { newest_ = this; }
  // Also ends the frames that C code pushed on top of this one and did not pop.
  ~LocalFrame() {
    if (newest_ != this) [[unlikely]] {
      closeNewerThan(this);
    }
    thread_.handleTop = base_;
    newest_ = previous_;
  }
  LocalFrame(const LocalFrame&) = delete;
  LocalFrame& operator=(const LocalFrame&) = delete;

  static void push(Thread& thread);
  // Does nothing unless the newest frame was pushed.
  static void pop();

  // The oldest frame of a thread that C code has attached lasts until it detaches.
  static void openOutermost(Thread& thread);
  static void closeAll() { closeNewerThan(nullptr); }

  static Ref* newCell(Thread& thread, Object* object);
  static void deleteCell(const Thread& thread, Ref* cell);

 private:
  static void closeNewerThan(const LocalFrame* frame);

  static inline thread_local LocalFrame* newest_ = nullptr;

  Thread& thread_;
  LocalFrame* previous_;
  Ref* base_;
  std::vector<Ref*> freeCells_;
  bool wasPushed_ = false;
};

}  // namespace shunt
