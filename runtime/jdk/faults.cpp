#include "runtime/jdk/faults.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

#include "runtime/jdk/stack_dump.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/class.h"

namespace shunt {
namespace {

constexpr std::array kFaults{SIGSEGV, SIGBUS, SIGFPE, SIGILL};

std::atomic<bool> isReporting = false;

// What the kernel says of a page that is mapped, but beyond the end of its file or unreadable.
bool isLostPage(const siginfo_t& info) {
  return info.si_signo == SIGBUS && info.si_code == BUS_ADRERR;
}

bool isInUnsafeBuiltin(const Thread& thread) {
  const Segment* segment = thread.segment;
  return thread.state == ThreadState::InJava && segment != nullptr && segment->tier == Tier::Native &&
         static_cast<const Method*>(segment->top.pc)->holder->isBootClass("jdk/internal/misc/Unsafe");
}

void report(const siginfo_t& info, const Thread* thread) {
  std::array<char, 256> text{};
  const char* end =
      fmt::format_to_n(text.data(), text.size(), "Shunt: ended by SIG{}{}{}\n", sigabbrev_np(info.si_signo),
                       isLostPage(info) ? " (a mapped file is truncated or unreadable)" : "",
                       thread != nullptr ? "; the thread last called out from:" : "")
          .out;
  if (write(STDERR_FILENO, text.data(), end - text.data()) > 0 && thread != nullptr) {
    dumpStack(*thread, STDERR_FILENO);
  }
}

void handleFault(int signal, siginfo_t* info, void* /*context*/) {
  Thread* thread = Thread::current();
  // Such a builtin holds no lock and has nothing to clean up, so the exception may unwind it from any instruction.
  if (thread != nullptr && isLostPage(*info) && isInUnsafeBuiltin(*thread)) {
    throwNew(*thread, "java/lang/InternalError", "a fault occurred in an unsafe memory access operation");
  }
  // Walking a damaged stack may fault again.
  if (!isReporting.exchange(true)) {
    report(*info, thread);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void install(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  if (action.sa_handler == SIG_DFL) {
    action.sa_sigaction = handleFault;
    // A handler that throws does not return, and so would leave the signal blocked.
    action.sa_flags = SA_SIGINFO | SA_NODEFER;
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

}  // namespace shunt
