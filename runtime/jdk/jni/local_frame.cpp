#include "runtime/jdk/jni/local_frame.h"

#include <algorithm>

#include "runtime/jdk/entry.h"

namespace shunt {
namespace {

constinit thread_local LocalFrame attachedFrame{.base = nullptr};
constinit thread_local void* newestAttachedFrame = nullptr;

// While C code runs, the newest segment is that of its native method.
void*& newestFrameOf(Thread& thread) {
  return thread.segment != nullptr ? thread.segment->top.base : newestAttachedFrame;
}

LocalFrame* newestFrame(Thread& thread) {
  return static_cast<LocalFrame*>(newestFrameOf(thread));
}

// Searches go round the frame, and only while half of it is free, so they take constant time on average.
Ref* takeDeletedCell(LocalFrame& frame, Ref* top) {
  if (2 * size_t{frame.deletedCount} < static_cast<size_t>(top - frame.base)) {
    return nullptr;
  }
  Ref* cell = std::find(std::min(frame.base + frame.searchStart, top), top, Ref::Null);
  if (cell == top) {
    cell = std::find(frame.base, top, Ref::Null);
  }
  frame.deletedCount--;
  frame.searchStart = cell - frame.base;
  return cell == top ? nullptr : cell;
}

}  // namespace

void pushLocalFrame(Thread& thread) {
  newestFrameOf(thread) = new LocalFrame{.base = thread.handleTop, .outer = newestFrame(thread)};
}

bool popLocalFrame(Thread& thread) {
  const LocalFrame* frame = newestFrame(thread);
  if (frame == nullptr || frame->outer == nullptr) {
    return false;
  }
  thread.handleTop = frame->base;
  newestFrameOf(thread) = frame->outer;
  delete frame;
  return true;
}

void popAllLocalFrames(Thread& thread) {
  while (popLocalFrame(thread)) {
  }
}

void openAttachedFrame(Thread& thread) {
  attachedFrame = {.base = thread.handleTop};
  newestAttachedFrame = &attachedFrame;
}

void deleteLocalCell(Thread& thread, Ref* cell) {
  // A live local reference is never null, so deleting one twice is harmless.
  if (cell < thread.handleBase || cell >= thread.handleTop || *cell == Ref::Null) {
    return;
  }
  *cell = Ref::Null;
  LocalFrame* owner = newestFrame(thread);
  while (owner != nullptr && cell < owner->base) {
    owner = owner->outer;
  }
  if (owner != nullptr) {
    owner->deletedCount++;
  }
}

jobject newLocalReference(Thread& thread, Object* object) {
  if (object == nullptr) {
    return nullptr;
  }
  LocalFrame* frame = newestFrame(thread);
  if (frame != nullptr && frame->deletedCount != 0) {
    if (Ref* cell = takeDeletedCell(*frame, thread.handleTop)) {
      *cell = encode(object);
      return reinterpret_cast<jobject>(cell);
    }
  }
  return reinterpret_cast<jobject>(Handle(thread, object).cell());
}

}  // namespace shunt
