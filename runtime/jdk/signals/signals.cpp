#include "runtime/jdk/signals/signals.h"

#include <semaphore.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <string_view>
#include <utility>

#include "runtime/jdk/agents/attach_refusal.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/signals/faults.h"
#include "runtime/jdk/threads/java_threads.h"
#include "runtime/jdk/threads/thread_dump.h"
#include "runtime/linker/calls.h"
#include "runtime/model/loader.h"
#include "runtime/support/options.h"
#include "runtime/support/snapshot_state.h"

namespace shunt {
namespace {

using SignalHandler = void (*)(int);

// The library's codes for handlers. It calls SIG_DFL 0 and SIG_IGN 1, as the system does.
constexpr intptr_t kRefused = -1;
constexpr intptr_t kIgnored = 1;
constexpr intptr_t kJavaHandler = 2;

constinit KnownMethod dispatchSignal{"jdk/internal/misc/Signal", "dispatch", "(I)V"};

// Carries signals from their handler, which may only touch atomics and post a semaphore, to the signal thread.
class PendingSignals {
 public:
  PendingSignals() noexcept { sem_init(&total_, 0, 0); }

  void add(int signal) {
    counts_[signal]++;
    sem_post(&total_);
  }

  // For one thread only.
  int take() {
    while (sem_wait(&total_) != 0) {
    }
    int signal = 0;
    while (counts_[signal] == 0) {
      signal++;
    }
    counts_[signal]--;
    return signal;
  }

 private:
  sem_t total_{};
  std::array<std::atomic<uint32_t>, NSIG> counts_{};
};

SHUNT_SNAPSHOT_STATE Ref* signalThread = nullptr;
PendingSignals pendingSignals;
std::array<std::atomic<bool>, NSIG> forwardedSignals{};

void forwardToJava(int signal) {
  const int interruptedError = errno;
  pendingSignals.add(signal);
  errno = interruptedError;
}

// Unlike SIG_IGN, child processes do not inherit this.
void discard(int /*signal*/) {}

bool isShutdownSignal(int signal) {
  return signal == SIGHUP || signal == SIGINT || signal == SIGTERM;
}

// As under nohup, or in the background of a shell.
bool isIgnoredShutdownSignal(int signal) {
  struct sigaction action{};
  return isShutdownSignal(signal) && sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

int awaitSignal(Thread& thread) {
  const OutsideJava blocked(thread);
  return pendingSignals.take();
}

[[noreturn]] void dispatchSignals(Thread& thread) {
  while (true) {
    const int signal = awaitSignal(thread);
    if (signal != SIGQUIT) {
      catchJava(thread, [&] { callKnown(thread, dispatchSignal, {signal}); });
    } else if (!refuseAttachIfRequested()) {
      dumpThreads(thread);
    }
    // If there was no memory or thread for this handler, there may be for the next.
    thread.pendingException = Ref::Null;
  }
}

}  // namespace

void createSignalThread(Thread& thread) {
  signalThread = Loader::boot().newCell(newVmDaemon(thread, "Signal Dispatcher").get());
}

void startSignalThread(Thread& thread) {
  std::signal(SIGPIPE, discard);
  std::signal(SIGXFSZ, discard);
  if (!options.reduceSignalUsage) {
    std::signal(SIGQUIT, forwardToJava);
  }
  launchThread(thread, Handle(signalThread), dispatchSignals);
}

void releaseSignals() {
  for (int signal = 1; signal < NSIG; signal++) {
    if (forwardedSignals[signal].exchange(false)) {
      std::signal(signal, SIG_DFL);
    }
  }
}

// The name has no "SIG". Gives -1 if it is unknown.
SHUNT_EXPORT jint JVM_FindSignal(const char* name) {
  // The C library knows these only by their other names.
  constexpr auto kAliases = std::to_array<std::pair<std::string_view, int>>({{"CLD", SIGCHLD}, {"IO", SIGIO}});
  for (const auto& [alias, signal] : kAliases) {
    if (alias == name) {
      return signal;
    }
  }
  for (int signal = 1; signal < NSIG; signal++) {
    const char* abbreviation = sigabbrev_np(signal);
    if (abbreviation != nullptr && std::string_view(name) == abbreviation) {
      return signal;
    }
  }
  return -1;
}

// Returns the previous handler.
SHUNT_EXPORT intptr_t JVM_RegisterSignal(jint signal, intptr_t handler) {
  if (isFault(signal) || signal == SIGQUIT || (options.reduceSignalUsage && isShutdownSignal(signal))) {
    return kRefused;
  }
  if (isIgnoredShutdownSignal(signal)) {
    return kIgnored;
  }
  const SignalHandler previous =
      std::signal(signal, handler == kJavaHandler ? forwardToJava : std::bit_cast<SignalHandler>(handler));
  if (previous == SIG_ERR) {
    return kRefused;
  }
  forwardedSignals[signal] = handler == kJavaHandler;
  return previous == forwardToJava ? kJavaHandler : std::bit_cast<intptr_t>(previous);
}

SHUNT_EXPORT jboolean JVM_RaiseSignal(jint signal) {
  return !isIgnoredShutdownSignal(signal) && std::raise(signal) == 0 ? JNI_TRUE : JNI_FALSE;
}

}  // namespace shunt
