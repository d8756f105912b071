#pragma once

#include <csignal>

#include "runtime/jdk/signals/faults.h"

namespace shunt {

// What the kernel says of a page that is mapped, but beyond the end of its file or unreadable.
inline bool isLostPage(const siginfo_t& info) {
  return info.si_signo == SIGBUS && info.si_code == BUS_ADRERR;
}

// Writes the cause, the place and the current thread's stacks to standard error, from the signal's handler.
// `compiled` is null if there is no compiler.
void reportCrash(const siginfo_t& info, const SignalContext& context, const CompiledFaults* compiled);

}  // namespace shunt
