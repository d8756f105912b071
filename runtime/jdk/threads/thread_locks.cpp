#include "runtime/jdk/threads/thread_locks.h"

#include <algorithm>
#include <functional>
#include <span>
#include <unordered_set>

#include "runtime/bytecode/bytecodes.h"
#include "runtime/heap/monitor_table.h"
#include "runtime/heap/object_walk.h"
#include "runtime/jdk/threads/java_threads.h"
#include "runtime/threads/parking.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/thread_status.h"

namespace shunt {
namespace {

using ObjectSet = std::unordered_set<Object*>;

std::span<const Ref> lockStackOf(const Thread& thread) {
  return std::span(thread.locks.entries).subspan(1, thread.locks.count);
}

const Thread* ownerIfSynchronizer(Object* object) {
  return threadOfJavaThread(exclusiveOwnerOf(object));
}

// The handler of a synchronized block saves the exception, if anything, then loads the object and unlocks it.
bool unlocksAtOnce(const Method& method, uint32_t bci) {
  Bytecode bytecode = decodeBytecode(method.bytecode, bci);
  while (bytecode.form == Form::Store || bytecode.form == Form::Load) {
    bytecode = decodeBytecode(method.bytecode, bytecode.next);
  }
  return bytecode.form == Form::MonitorExit;
}

size_t countLocks(const Activation& activation) {
  const Method& method = *activation.method;
  const size_t blocks = std::ranges::count_if(method.handlers, [&](const BytecodeHandler& handler) {
    return handler.catchTypeIndex == 0 && handler.startBci <= activation.bci && activation.bci < handler.endBci &&
           unlocksAtOnce(method, handler.handlerBci);
  });
  return blocks + (method.access.isSynchronized() ? 1 : 0);
}

// No tier records which frame took a lock. But the bytecode tells how many locks a frame holds, and since the frame
// must unlock them, they are among its live references.
struct LockingFrame {
  std::vector<int32_t> depths;  // one for each lock; they differ where methods are inlined
  ObjectSet candidates;
};

std::vector<LockingFrame> findLockingFrames(const Thread& thread, const ObjectSet& locked, bool isEntering) {
  std::vector<LockingFrame> frames;
  int32_t depth = 0;
  forEachFrame(thread, [&](const FrameDecoder& decoder, FramePosition position) {
    LockingFrame frame;
    const auto consider = [&](Object* object) {
      if (locked.contains(object)) {
        frame.candidates.insert(object);
      }
    };
    decoder.visitActivations(position, [&](const Activation& activation) {
      const Method& method = *activation.method;
      const bool hasYetToLock = isEntering && depth == 0 && activation.bci == 0;
      frame.depths.insert(frame.depths.end(), hasYetToLock ? 0 : countLocks(activation), depth);
      depth += method.handleLinker == HandleLinker::None ? 1 : 0;
      if (method.access.isSynchronized() && method.access.isStatic()) {
        consider(method.holder->mirror());
      }
      return true;
    });
    if (!frame.depths.empty()) {
      decoder.visitReferences(position, [&](const Ref& reference) { consider(decode(reference)); });
      frames.push_back(std::move(frame));
    }
    return true;
  });
  return frames;
}

// Puts the newest lock first. False if the lock stack cannot tell, since it has lost or repeats one of them.
bool sortByLockStack(const Thread& thread, std::vector<Object*>& objects) {
  const std::span<const Ref> stack = lockStackOf(thread);
  const auto positionOf = [&](Object* object) { return std::ranges::find(stack, encode(object)); };
  std::ranges::sort(objects, std::greater(), positionOf);
  return std::ranges::all_of(objects, [&](Object* object) { return std::ranges::count(stack, encode(object)) == 1; });
}

// Places the frame's locks unless that would be a guess. A monitor that no frame accounts for yet goes before one
// that would have been locked twice.
bool place(const Thread& thread, const LockingFrame& frame, ObjectSet& unplaced,
           std::vector<ThreadLocks::HeldMonitor>& held) {
  std::vector<Object*> objects(frame.candidates.begin(), frame.candidates.end());
  if (objects.size() > frame.depths.size()) {
    std::erase_if(objects, [&](Object* object) { return !unplaced.contains(object); });
  }
  const bool isOneActivation = frame.depths.front() == frame.depths.back();
  if (objects.size() == 1) {
    objects.assign(frame.depths.size(), objects.front());
  } else if (objects.size() != frame.depths.size() || !(sortByLockStack(thread, objects) || isOneActivation)) {
    return false;
  }
  for (size_t i = 0; i < objects.size(); i++) {
    held.push_back({.object = objects[i], .depth = frame.depths[i]});
    unplaced.erase(objects[i]);
  }
  return true;
}

}  // namespace

ThreadLocks::ThreadLocks() {
  std::unordered_map<uint32_t, const Thread*> threadsById;
  forEachThread([&](const Thread& thread) {
    threads_.push_back(&thread);
    threadsById[thread.id] = &thread;
    for (const Ref locked : lockStackOf(thread)) {
      noteOwner(thread, decode(locked));
    }
  });
  forEachMonitor([&](const Monitor& monitor) {
    if (const auto owner = threadsById.find(monitor.ownerId); owner != threadsById.end()) {
      noteOwner(*owner->second, decode(monitor.object));
    }
  });
}

void ThreadLocks::noteOwner(const Thread& thread, Object* object) {
  if (monitorOwners_.emplace(object, &thread).second) {
    monitors_[&thread].push_back(object);
  }
}

ThreadLocks::Awaited ThreadLocks::awaitedBy(const Thread& thread) const {
  Object* javaThread = thread.javaThread();
  const ThreadStatus status = javaThread == nullptr ? ThreadStatus::New : statusOf(javaThread);
  if (thread.awaitedMonitor != nullptr && status != ThreadStatus::Runnable) {
    Object* object = decode(thread.awaitedMonitor->object);
    const auto owner = monitorOwners_.find(object);
    return {.object = object, .owner = owner == monitorOwners_.end() ? nullptr : owner->second, .isMonitor = true};
  }
  const bool isParked = status == ThreadStatus::Parked || status == ThreadStatus::TimedParked;
  if (Object* blocker = isParked ? parkBlockerOf(thread) : nullptr) {
    return {.object = blocker, .owner = ownerIfSynchronizer(blocker)};
  }
  return {};
}

std::vector<ThreadLocks::HeldMonitor> ThreadLocks::monitorsOf(const Thread& thread) const {
  const auto owned = monitors_.find(&thread);
  if (owned == monitors_.end()) {
    return {};
  }
  // A frame still counts the monitor that Object.wait has released.
  const Awaited awaited = awaitedBy(thread);
  Object* notOwned = awaited.isMonitor && awaited.owner != &thread ? awaited.object : nullptr;
  const bool isInWait = thread.segment != nullptr && thread.segment->tier == Tier::Native;
  ObjectSet unplaced(owned->second.begin(), owned->second.end());
  if (notOwned != nullptr && isInWait) {
    unplaced.insert(notOwned);
  }

  std::vector<HeldMonitor> held;
  std::vector<LockingFrame> frames = findLockingFrames(thread, unplaced, notOwned != nullptr && !isInWait);
  while (std::erase_if(frames, [&](const LockingFrame& frame) { return place(thread, frame, unplaced, held); }) != 0) {
  }
  std::ranges::sort(held, {}, &HeldMonitor::depth);
  for (Object* object : unplaced) {
    held.push_back({.object = object, .depth = HeldMonitor::kUnknownDepth});
  }
  std::erase_if(held, [&](const HeldMonitor& monitor) { return monitor.object == notOwned; });
  return held;
}

const std::vector<Object*>& ThreadLocks::synchronizersOf(const Thread& thread) {
  if (!synchronizers_) {
    synchronizers_.emplace();
    forEachObjectInHeap([&](Object* object) {
      if (const Thread* owner = ownerIfSynchronizer(object)) {
        (*synchronizers_)[owner].push_back(object);
      }
    });
  }
  return (*synchronizers_)[&thread];
}

// A thread in Object.wait needs no owner to go on until it has been notified.
const Thread* ThreadLocks::blockerOf(const Thread& thread, bool monitorsOnly) const {
  const Awaited awaited = awaitedBy(thread);
  if (awaited.isMonitor) {
    const bool isEntering = thread.javaThread() != nullptr && statusOf(thread.javaThread()) == ThreadStatus::Blocked;
    return isEntering && awaited.owner != &thread ? awaited.owner : nullptr;
  }
  return monitorsOnly ? nullptr : awaited.owner;
}

// Each thread waits for one other at most, so a walk that meets itself has found a cycle.
std::vector<ThreadLocks::Cycle> ThreadLocks::findDeadlocks(bool monitorsOnly) const {
  std::vector<Cycle> cycles;
  std::unordered_set<const Thread*> seen;
  for (const Thread* next : threads_) {
    std::vector<const Thread*> walk;
    for (; next != nullptr && seen.insert(next).second; next = blockerOf(*next, monitorsOnly)) {
      walk.push_back(next);
    }
    if (const auto start = std::ranges::find(walk, next); start != walk.end()) {
      cycles.emplace_back(start, walk.end());
    }
  }
  return cycles;
}

}  // namespace shunt
