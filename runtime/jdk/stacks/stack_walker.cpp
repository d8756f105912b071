// The natives of java.lang.StackWalker, which takes frames in batches from inside a callback.

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "runtime/dispatch/subtype.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/object_building.h"
#include "runtime/jdk/reflection/member_names.h"
#include "runtime/jdk/stacks/stack_traces.h"
#include "runtime/linker/calls.h"

namespace shunt {
namespace {

// The modes of StackStreamFactory.
constexpr int64_t kClassesOnly = 0x2;
constexpr int64_t kGetCallerClass = 0x4;
constexpr int64_t kShowHiddenFrames = 0x20;
constexpr int64_t kLiveFrames = 0x100;

constexpr const char* kAbstractWalker = "java/lang/StackStreamFactory$AbstractStackWalker";
constinit KnownClass stackWalker{"java/lang/StackWalker"};
constinit KnownClass abstractWalker{kAbstractWalker};
constinit KnownMethod doStackWalk{kAbstractWalker, "doStackWalk", "(JIIII)Ljava/lang/Object;"};
constinit KnownField frameMemberName{"java/lang/StackFrameInfo", "memberName", "Ljava/lang/Object;"};
constinit KnownField frameBci{"java/lang/StackFrameInfo", "bci", "I"};

// The frames below one call of callStackWalk, which stay as they are until it returns. Its address is the "anchor".
class StackWalk {
 public:
  StackWalk(Thread& thread, int64_t mode, size_t skipped)
      : thread_(thread), start_(thread.segment), mode_(mode), position_(skipped) {}

  // Returns the index after the last element that it filled.
  int32_t fill(Handle buffer, int32_t index, int32_t count) {
    const int32_t first = index;
    const int32_t end = std::min(index + count, buffer.array()->length);
    for (; index < end && hasNext(); index++) {
      const TraceFrame frame = frames_[position_++];
      if (index == first && has(kGetCallerClass) && frame.method().isCallerSensitive) {
        throwNew(thread_, "java/lang/UnsupportedOperationException",
                 fmt::format("StackWalker::getCallerClass called from @CallerSensitive '{}' method",
                             frame.method().externalName()));
      }
      describe(frame, buffer.array()->elements<Ref>()[index]);
    }
    return index;
  }

 private:
  static constexpr size_t kFirstLookAhead = 16;

  bool has(int64_t mode) const { return (mode_ & mode) != 0; }

  bool hasNext() {
    if (position_ >= frames_.size() && !sawOldestFrame_) {
      readFrames(std::max(kFirstLookAhead, 4 * position_));
    }
    return position_ < frames_.size();
  }

  bool isShown(const Method& method) const {
    if (frames_.empty() && (method.holder == &stackWalker.get() || isSubtype(*method.holder, abstractWalker.get()))) {
      return false;
    }
    const bool showsHidden = has(kShowHiddenFrames) && !has(kGetCallerClass);
    return method.handleLinker == HandleLinker::None && (showsHidden || !method.isHidden);
  }

  // Starts again each time. The limit grows geometrically, so a short walk is short and a whole one is linear.
  void readFrames(size_t limit) {
    frames_.clear();
    Segment* const newest = std::exchange(thread_.segment, start_);
    forEachActivation(thread_, [&](const Activation& activation) {
      if (isShown(*activation.method)) {
        frames_.push_back(TraceFrame::of(*activation.method, activation.bci));
      }
      return frames_.size() < limit;
    });
    thread_.segment = newest;
    sawOldestFrame_ = frames_.size() < limit;
  }

  void describe(TraceFrame frame, Ref& element) const {
    if (has(kClassesOnly)) {
      storeReference(element, frame.method().holder->mirror());
      return;
    }
    const HandleScope scope(thread_);
    Object* info = decode(element);
    frameBci.of<int32_t>(info) = frame.bci;
    fillMemberName(thread_, Handle(thread_, frameMemberName.objectOf(info)), frame.method());
  }

  Thread& thread_;
  Segment* start_;
  int64_t mode_;
  size_t position_;
  std::vector<TraceFrame> frames_;
  bool sawOldestFrame_ = false;
};

}  // namespace

SHUNT_EXPORT jobject JVM_CallStackWalk(JNIEnv* env, jobject walker, jlong mode, jint skipped, jint count,
                                       jint startIndex, jobjectArray buffer) {
  return enterVm<jobject>(env, [&](Thread& thread) {
    if ((mode & kLiveFrames) != 0) {
      throwNew(thread, "java/lang/UnsupportedOperationException", "JVM_CallStackWalk: LiveStackFrame");
    }
    StackWalk walk(thread, mode, static_cast<size_t>(skipped));
    const int32_t endIndex = walk.fill(handleOf(buffer), startIndex, count);
    const auto anchor = static_cast<int64_t>(addressOf(&walk));
    return callKnown(thread, doStackWalk, {handleOf(walker), anchor, skipped, count, startIndex, endIndex}).asObject();
  });
}

// The library passes an anchor back only on the same thread, and only while its walk lasts.
SHUNT_EXPORT jint JVM_MoreStackWalk(JNIEnv* env, jobject /*walker*/, jlong /*mode*/, jlong anchor, jint count,
                                    jint startIndex, jobjectArray buffer) {
  return enterVm<jint>(env, [&](Thread& /*thread*/) {
    return pointerAt<StackWalk>(static_cast<uintptr_t>(anchor))->fill(handleOf(buffer), startIndex, count);
  });
}

SHUNT_EXPORT void JVM_InitStackTraceElement(JNIEnv* env, jobject element, jobject frameInfo) {
  enterVm(env, [&](Thread& thread) {
    Object* info = objectOf(frameInfo);
    const Method& method = *methodOfMemberName(frameMemberName.objectOf(info));
    fillStackTraceElement(thread, handleOf(element), TraceFrame::of(method, frameBci.of<uint32_t>(info)));
  });
}

}  // namespace shunt
