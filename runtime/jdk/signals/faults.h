#pragma once

#include <csetjmp>
#include <optional>

#include "runtime/support/signal_context.h"
#include "runtime/threads/frames.h"

namespace shunt {

// The signals by which a thread's own instruction fails.
bool isFault(int signal);

// Makes a fault or an abort print a report before the process ends, and turns an access through Unsafe to the lost
// part of a mapped file into an InternalError. A handler that the host program has set stays in place.
void installFaultHandlers();

// What only the compiler knows about an instruction that has faulted.
class CompiledFaults {
 public:
  struct Place {
    const char* level;
    uintptr_t offset;      // in the machine code
    FramePosition caller;  // as a segment's top
  };

  // Goes on behind the access that the instruction belongs to, if that is one through Unsafe. A read gives 0.
  virtual bool skipRawAccess(SignalContext& context) const = 0;
  // Nothing if the instruction is in no compiled method.
  virtual std::optional<Place> locate(const SignalContext& context) const = 0;
  // Those of the frame that locate has found. Only an access through Unsafe knows its line and its inlined callers.
  virtual void visitActivations(const SignalContext& context, ActivationVisitor visit) const = 0;

 protected:
  ~CompiledFaults() = default;
};

void setCompiledFaults(const CompiledFaults& faults);

// While this is set, a lost page makes the thread jump here, and throw later.
inline thread_local sigjmp_buf* lostPageRecovery = nullptr;

// For a routine that compiled code calls on memory outside the heap. It must need no cleaning up, and must not be
// inlined here.
template <typename Result, typename Routine>
Result unlessPageIsLost(Result otherwise, Routine routine) {
  sigjmp_buf recovery;
  if (sigsetjmp(recovery, /*savemask=*/0) != 0) {
    lostPageRecovery = nullptr;
    return otherwise;
  }
  lostPageRecovery = &recovery;
  const Result result = routine();
  lostPageRecovery = nullptr;
  return result;
}

}  // namespace shunt
