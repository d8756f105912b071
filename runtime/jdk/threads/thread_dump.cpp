#include "runtime/jdk/threads/thread_dump.h"

#include <fmt/core.h>

#include <array>
#include <ctime>
#include <string>

#include "runtime/jdk/boot/boot.h"
#include "runtime/jdk/known_members.h"
#include "runtime/jdk/stacks/stack_dump.h"
#include "runtime/jdk/stacks/stack_traces.h"
#include "runtime/jdk/threads/thread_locks.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/strings.h"
#include "runtime/support/vm_output.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/thread_status.h"

namespace shunt {
namespace {

constexpr size_t kMostFrames = 1024;

struct StatusText {
  const char* activity;
  const char* state;
  const char* lockVerb;
};

StatusText textOf(ThreadStatus status) {
  switch (status) {
    case ThreadStatus::Sleeping:
      return {"waiting on condition", "TIMED_WAITING (sleeping)", ""};
    case ThreadStatus::Waiting:
      return {"in Object.wait()", "WAITING (on object monitor)", "waiting on"};
    case ThreadStatus::TimedWaiting:
      return {"in Object.wait()", "TIMED_WAITING (on object monitor)", "waiting on"};
    case ThreadStatus::Parked:
      return {"waiting on condition", "WAITING (parking)", "parking to wait for "};
    case ThreadStatus::TimedParked:
      return {"waiting on condition", "TIMED_WAITING (parking)", "parking to wait for "};
    case ThreadStatus::Blocked:
      return {"waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock"};
    case ThreadStatus::Terminated:
      return {"runnable", "TERMINATED", ""};
    default:
      return {"runnable", "RUNNABLE", "waiting to lock"};
  }
}

std::string describeLock(Object* object) {
  return fmt::format("<{:#018x}> (a {})", addressOf(object), object->klass().externalName());
}

std::string describeStack(const Thread& thread, const ThreadLocks& locks) {
  const std::vector<ThreadLocks::HeldMonitor> monitors = locks.monitorsOf(thread);
  std::string text;
  const auto addMonitors = [&](int32_t depth) {
    for (const auto [object, heldAt] : monitors) {
      text += heldAt == depth ? fmt::format("\t- locked {}\n", describeLock(object)) : "";
    }
  };
  Object* awaited = locks.awaitedBy(thread).object;
  int32_t depth = 0;
  const ThreadTrace trace(thread, kMostFrames);
  for (const TraceFrame& frame : trace.frames) {
    text += DumpLine().addFrame(frame.method(), frame.bci).view();
    text += '\n';
    if (depth == 0 && awaited != nullptr) {
      text += fmt::format("\t- {} {}\n", textOf(statusOf(thread.javaThread())).lockVerb, describeLock(awaited));
    }
    addMonitors(depth++);
  }
  addMonitors(ThreadLocks::HeldMonitor::kUnknownDepth);
  return text;
}

std::string describeThread(const Thread& thread, const ThreadLocks& locks) {
  Object* javaThread = thread.javaThread();
  const StatusText status = textOf(statusOf(javaThread));
  return fmt::format("\"{}\" #{} {}prio={} tid={:#018x} nid={:#x} {}\n   java.lang.Thread.State: {}\n{}\n",
                     nameOf(thread), known::threadId.of<int64_t>(javaThread),
                     known::threadDaemon.of<bool>(javaThread) ? "daemon " : "",
                     known::threadPriority.of<int32_t>(javaThread), addressOf(&thread), thread.osId, status.activity,
                     status.state, describeStack(thread, locks));
}

std::string describeDeadlock(const ThreadLocks::Cycle& cycle, const ThreadLocks& locks) {
  std::string text = "Found one Java-level deadlock:\n=============================\n";
  for (const Thread* thread : cycle) {
    const ThreadLocks::Awaited awaited = locks.awaitedBy(*thread);
    text += fmt::format("\"{}\":\n  waiting {} {},\n  which is held by \"{}\"\n\n", nameOf(*thread),
                        awaited.isMonitor ? "to lock monitor" : "for ownable synchronizer",
                        describeLock(awaited.object), nameOf(*awaited.owner));
  }
  return text;
}

std::string heading() {
  const time_t now = std::time(nullptr);
  tm local{};
  std::array<char, 32> time{};
  std::strftime(time.data(), time.size(), "%F %T", localtime_r(&now, &local));
  return fmt::format("{}\nFull thread dump Shunt 64-Bit VM for OpenJDK ({}):\n\n", time.data(),
                     currentLaunch().vmVersion);
}

}  // namespace

// The text is written afterwards, so that a slow reader holds up no other thread.
void dumpThreads(Thread& thread) {
  std::string text = heading();
  runAtSafepoint(thread, [&] {
    const ThreadLocks locks;
    forEachThread([&](const Thread& each) { text += each.javaThread() != nullptr ? describeThread(each, locks) : ""; });
    for (const ThreadLocks::Cycle& cycle : locks.findDeadlocks(/*monitorsOnly=*/false)) {
      text += describeDeadlock(cycle, locks);
    }
  });
  const OutsideJava outside(thread);
  printText(stdout, text);
}

}  // namespace shunt
