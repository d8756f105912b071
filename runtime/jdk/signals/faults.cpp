#include "runtime/jdk/signals/faults.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <utility>

#include "runtime/jdk/signals/crash_report.h"
#include "runtime/linker/async_requests.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/class.h"
#include "runtime/sitelog/site_log.h"
#include "runtime/support/vm_output.h"

namespace shunt {
namespace {

constexpr std::array kFaults{SIGSEGV, SIGBUS, SIGFPE, SIGILL};
constexpr unsigned kSecondsForReport = 5;

const CompiledFaults* compiledFaults = nullptr;
std::atomic<bool> hasCrashed = false;
thread_local bool isReporting = false;

bool isInUnsafeBuiltin(const Thread& thread) {
  const Segment* segment = thread.segment;
  return segment != nullptr && segment->tier == Tier::Native &&
         static_cast<const Method*>(segment->top.pc)->holder->isBootClass("jdk/internal/misc/Unsafe");
}

// Returns whether the interrupted code can go on.
bool recoverFromLostPage(Thread& thread, SignalContext& context) {
  // Such a builtin holds no lock and has nothing to clean up, so the exception may unwind it from any instruction.
  if (isInUnsafeBuiltin(thread)) {
    throwNew(thread, "java/lang/InternalError", "a fault occurred in an unsafe memory access operation");
  }
  if (lostPageRecovery != nullptr) {
    requestInternalError(thread);
    siglongjmp(*lostPageRecovery, 1);
  }
  // Compiled code keeps no state for a handler at a mere load or store.
  if (compiledFaults != nullptr && compiledFaults->skipRawAccess(context)) {
    requestInternalError(thread);
    return true;
  }
  return false;
}

void crash(const siginfo_t& info, const SignalContext& context) {
  // The report or the hook may fault or abort in turn.
  if (!std::exchange(isReporting, true)) {
    if (hasCrashed.exchange(true)) {
      sleep(kSecondsForReport);
    }
    reportCrash(info, context, compiledFaults);
    sitelog::finishAfterFault();
  }
  if (const auto hook = std::exchange(hostHooks.abort, nullptr)) {
    hook();
  }
  std::signal(info.si_signo, SIG_DFL);
  std::raise(info.si_signo);
}

void handleFault(int /*signal*/, siginfo_t* info, void* interrupted) {
  SignalContext context(interrupted);
  Thread* thread = Thread::current();
  const bool isInJava = thread != nullptr && thread->state == ThreadState::InJava;
  if (!isInJava || !isLostPage(*info) || !recoverFromLostPage(*thread, context)) {
    crash(*info, context);
  }
}

void install(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  if (action.sa_handler == SIG_DFL) {
    action.sa_sigaction = handleFault;
    // A handler that throws does not return, and so would leave the signal blocked. It also runs Java code, which needs
    // the thread's own stack; the signal of a full stack needs the other.
    action.sa_flags = SA_SIGINFO | SA_NODEFER | (signal == SIGSEGV ? SA_ONSTACK : 0);
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

bool isFault(int signal) {
  return std::ranges::find(kFaults, signal) != kFaults.end();
}

void installFaultHandlers() {
  std::ranges::for_each(kFaults, install);
  install(SIGABRT);
}

void setCompiledFaults(const CompiledFaults& faults) {
  compiledFaults = &faults;
}

}  // namespace shunt
