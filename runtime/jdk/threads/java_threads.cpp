#include "runtime/jdk/threads/java_threads.h"

#include <pthread.h>

#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <utility>

#include "runtime/heap/monitors.h"
#include "runtime/jdk/known_members.h"
#include "runtime/jdk/threads/thread_counts.h"
#include "runtime/linker/async_requests.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/strings.h"
#include "runtime/linker/throwing.h"
#include "runtime/sitelog/counting.h"
#include "runtime/support/options.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/thread_status.h"

namespace shunt {
namespace {

constexpr const char* kThread = "java/lang/Thread";
constexpr int32_t kNormalPriority = 5;
constexpr int32_t kVmDaemonPriority = 9;

constinit KnownField threadIsStillborn{kThread, "stillborn", "Z"};
constinit KnownField threadIsInterrupted{kThread, "interrupted", "Z"};
constinit KnownField threadStackSize{kThread, "stackSize", "J"};

constinit KnownField groupParent{"java/lang/ThreadGroup", "parent", "Ljava/lang/ThreadGroup;"};
constinit KnownMethod threadRun{kThread, "run", "()V"};
constinit KnownMethod threadExit{kThread, "exit", "()V"};
constinit KnownMethod threadDispatchUncaught{kThread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"};

std::mutex nonDaemonMutex;
std::condition_variable nonDaemonEnded;
int64_t nonDaemonCount = 0;
// Not read from Thread.daemon, which the constructor of an attaching thread resets.
thread_local bool isCountedAsNonDaemon = false;

// What a new thread needs from its starter, which waits until it has been read.
struct ThreadStart {
  Handle javaThread;
  ThreadBody body;
  size_t stackSize;
  const void* jniFunctions;
  bool hasStarted = false;
  Event taken{};
};

void countNonDaemons(int64_t change) {
  const std::scoped_lock lock(nonDaemonMutex);
  nonDaemonCount += change;
  nonDaemonEnded.notify_all();
}

void makeAlive(Thread& thread, Object* javaThread) {
  thread.threadObject = encode(javaThread);
  std::atomic_ref(known::threadAddress.of<Thread*>(javaThread)).store(&thread);
  setStatus(thread, ThreadStatus::Runnable);
  isCountedAsNonDaemon = !known::threadDaemon.of<bool>(javaThread);
  threadCounter.noteStart(!isCountedAsNonDaemon);
  if (isCountedAsNonDaemon) {
    countNonDaemons(1);
  }
}

void* runThread(void* argument) {
  ThreadStart& start = *static_cast<ThreadStart*>(argument);
  if (Thread::attach(start.stackSize) == nullptr) {
    start.taken.signal();
    return nullptr;
  }
  Thread& thread = *Thread::current();
  start.hasStarted = true;
  thread.jniFunctions = start.jniFunctions;
  const ThreadBody body = start.body;
  makeAlive(thread, start.javaThread.get());
  start.taken.signal();

  setOsThreadName(nameOf(thread));
  catchJava(thread, [&] { body(thread); });
  endJavaThread(thread);
  sitelog::releaseThread(thread);
  thread.detach();
  return nullptr;
}

bool createOsThread(ThreadStart& start) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, Thread::osStackSize(start.stackSize));
  pthread_t osThread{};
  const int error = pthread_create(&osThread, &attributes, runThread, &start);
  pthread_attr_destroy(&attributes);
  return error == 0;
}

Object* systemThreadGroup(const Thread& thread) {
  Object* group = known::threadGroup.objectOf(thread.javaThread());
  while (Object* parent = groupParent.objectOf(group)) {
    group = parent;
  }
  return group;
}

void dispatchUncaughtException(Thread& thread, Handle javaThread) {
  catchJava(thread, [&] {
    const Handle exception(thread, takeException(thread));
    callKnown(thread, threadDispatchUncaught, {javaThread, exception});
  });
  if (thread.hasPendingException()) {
    std::fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
                 takeException(thread)->klass().externalName().c_str(), nameOf(thread).c_str());
  }
}

// Thread.join waits on the Thread object for as long as it is alive.
void wakeJoiners(Thread& thread, Handle javaThread) {
  const ObjectLock lock(thread, javaThread);
  setStatus(thread, ThreadStatus::Terminated);
  std::atomic_ref(known::threadAddress.of<Thread*>(javaThread.get())).store(nullptr);
  monitorNotify(thread, javaThread.get(), true);
}

}  // namespace

void bindJavaThread(Thread& thread, Object* javaThread, bool isDaemon) {
  known::threadPriority.of<int32_t>(javaThread) = kNormalPriority;
  known::threadDaemon.of<bool>(javaThread) = isDaemon;
  makeAlive(thread, javaThread);
}

void endJavaThread(Thread& thread) noexcept {
  if (thread.javaThread() == nullptr) {
    return;
  }
  const HandleScope scope(thread);
  const Handle javaThread(thread, thread.javaThread());
  catchJava(thread, [&] { throwIfRequested(thread); });
  if (thread.hasPendingException()) {
    dispatchUncaughtException(thread, javaThread);
  }
  catchJava(thread, [&] { callKnown(thread, threadExit, {javaThread}); });
  thread.pendingException = Ref::Null;
  releaseAllMonitors(thread);

  threadCounter.noteEnd(!isCountedAsNonDaemon);
  wakeJoiners(thread, javaThread);
  thread.threadObject = Ref::Null;
  if (std::exchange(isCountedAsNonDaemon, false)) {
    countNonDaemons(-1);
  }
}

void awaitLastNonDaemonThread(Thread& thread) {
  const int64_t own = isCountedAsNonDaemon ? 1 : 0;
  const OutsideJava outside(thread);
  std::unique_lock lock(nonDaemonMutex);
  nonDaemonEnded.wait(lock, [own] { return nonDaemonCount <= own; });
}

Handle newVmDaemon(Thread& thread, std::string_view name) {
  const Handle group(thread, systemThreadGroup(thread));
  const Handle nameString(thread, newString(thread, name));
  const Handle javaThread = construct(thread, known::newNamedThread, {group, nameString});
  known::threadDaemon.of<bool>(javaThread.get()) = true;
  known::threadPriority.of<int32_t>(javaThread.get()) = kVmDaemonPriority;
  callKnown(thread, known::addToGroup, {group, javaThread});
  return javaThread;
}

void launchThread(Thread& thread, Handle javaThread, ThreadBody body) {
  const int64_t requested = threadStackSize.of<int64_t>(javaThread.get());
  ThreadStart start{.javaThread = javaThread,
                    .body = body,
                    .stackSize = requested > 0 ? static_cast<size_t>(requested) : options.stackSize,
                    .jniFunctions = thread.jniFunctions};
  if (createOsThread(start)) {
    const OutsideJava outside(thread);
    start.taken.await();
  }
  if (!start.hasStarted) {
    throwOutOfMemory(thread,
                     "unable to create native thread: possibly out of memory or process/resource limits reached");
  }
}

void startJavaThread(Thread& thread, Handle javaThread) {
  if (statusOf(javaThread.get()) != ThreadStatus::New) {
    throwNew(thread, "java/lang/IllegalThreadStateException");
  }
  launchThread(thread, javaThread, [](Thread& started) {
    if (!threadIsStillborn.of<bool>(started.javaThread())) {
      callKnown(started, threadRun, {Handle(&started.threadObject)});
    }
  });
}

void stopJavaThread(Thread& thread, Handle javaThread, Handle exception) {
  runAtSafepoint(thread, [&] {
    Thread* target = threadOfJavaThread(javaThread.get());
    if (target == nullptr) {
      threadIsStillborn.of<bool>(javaThread.get()) = true;
      return;
    }
    requestStop(*target, exception.get());
    if (target != &thread) {
      threadIsInterrupted.of<bool>(javaThread.get()) = true;
      interrupt(javaThread.get());
    }
  });
}

void interrupt(Object* javaThread) {
  if (Thread* target = threadOfJavaThread(javaThread)) {
    target->wakeEvent.signal();
    target->parkEvent.signal();
  }
}

bool sleepFor(Thread& thread, int64_t milliseconds) {
  const Deadline deadline = Deadline::afterMilliseconds(milliseconds);
  const StatusScope status(thread, ThreadStatus::Sleeping);
  for (bool hasTime = true; hasTime && !isInterrupted(thread);) {
    const OutsideJava outside(thread);
    hasTime = milliseconds != 0 && thread.wakeEvent.await(deadline);
  }
  return !takeInterrupt(thread);
}

void setOsThreadName(const std::string& name) {
  constexpr size_t kLongestOsName = 15;
  pthread_setname_np(pthread_self(), name.substr(0, kLongestOsName).c_str());
}

void unpark(Object* javaThread) {
  if (Thread* target = threadOfJavaThread(javaThread)) {
    target->parkEvent.signal();
  }
}

Thread* threadOfJavaThread(Object* javaThread) {
  return javaThread == nullptr ? nullptr : std::atomic_ref(known::threadAddress.of<Thread*>(javaThread)).load();
}

}  // namespace shunt
