#pragma once

#include "runtime/threads/thread.h"

namespace shunt {

// The local references of one call into C, of one PushLocalFrame, or of an attached thread: its handles from `base` up.
// Deleted ones are used again, so a frame has at most twice as many cells as it has ever held references at once.
//
// A JNI call's segment points to the newest of its frames, in `top.base`. Generated code makes such frames too.
struct LocalFrame {
  Ref* base;
  LocalFrame* outer = nullptr;  // null unless this one was pushed
  uint32_t deletedCount = 0;
  uint32_t searchStart = 0;  // the index at which the last search for a deleted cell ended
};

void pushLocalFrame(Thread& thread);
// Does nothing, and returns false, unless the newest frame was pushed.
bool popLocalFrame(Thread& thread);
// Ends the frames that C code has pushed and not popped.
void popAllLocalFrames(Thread& thread);

// The frame of a thread that C code has attached, for the time outside native methods.
void openAttachedFrame(Thread& thread);

void deleteLocalCell(Thread& thread, Ref* cell);

}  // namespace shunt
