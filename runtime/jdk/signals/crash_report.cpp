#include "runtime/jdk/signals/crash_report.h"

#include <dlfcn.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <unwind.h>

#include <cstring>

#include "runtime/jdk/stacks/stack_dump.h"
#include "runtime/threads/thread.h"

namespace shunt {
namespace {

constexpr uint32_t kMostJavaFrames = 1024;
constexpr uint32_t kMostNativeFrames = 16;
// No function's frame is larger, so a fault this near the stack pointer is one of the stack.
constexpr uintptr_t kLargestFrame = kMiB;

bool print(const DumpLine& line) {
  return write(STDERR_FILENO, line.view().data(), line.view().size()) > 0 && write(STDERR_FILENO, "\n", 1) > 0;
}

bool printFrame(const Activation& activation) {
  DumpLine line;
  line.addFrame(*activation.method, activation.bci);
  if (activation.tier != Tier::Native) {
    line.add(" {}", activation.tier == Tier::Compiled ? "compiled" : "interpreted");
  }
  return print(line);
}

bool isStackOverflow(const siginfo_t& info, const SignalContext& context) {
  return info.si_signo == SIGSEGV &&
         addressOf(info.si_addr) - (context.stackPointer() - kLargestFrame) < 2 * kLargestFrame;
}

void printCause(const siginfo_t& info, const SignalContext& context) {
  DumpLine line;
  line.add("Shunt: ended by SIG{}", sigabbrev_np(info.si_signo));
  const bool isFromCpu = info.si_code > 0;
  if (isLostPage(info)) {
    line.add(" (a mapped file is truncated or unreadable)");
  } else if (isFromCpu && isStackOverflow(info, context)) {
    line.add(" (stack overflow in native code)");
  }
  if (isFromCpu) {
    line.add(" at address {:#x}", addressOf(info.si_addr));
  }
  std::array<char, 16> name{};
  prctl(PR_GET_NAME, name.data());
  print(line.add(" in thread {} \"{}\"", gettid(), name.data()));
}

// In the form that addr2line takes.
void printNativeFrame(uintptr_t pc) {
  DumpLine line;
  Dl_info found{};
  if (dladdr(pointerAt<void>(pc), &found) == 0) {
    print(line.add("\t{:#x}", pc));
    return;
  }
  line.add("\t{}+{:#x}", found.dli_fname, pc - addressOf(found.dli_fbase));
  print(found.dli_sname != nullptr ? line.add(" {}", found.dli_sname) : line);
}

// From the faulting instruction to the first frame of compiled code, which has no unwind tables.
void printNativeStack(uintptr_t faultingPc) {
  struct Walk {
    uintptr_t faultingPc;
    uint32_t count;
  } walk{.faultingPc = faultingPc, .count = 0};
  const auto visit = [](_Unwind_Context* frame, void* argument) {
    Walk& state = *static_cast<Walk*>(argument);
    if (state.count != 0) {
      printNativeFrame(_Unwind_GetIP(frame));
    }
    if (state.count != 0 || _Unwind_GetIP(frame) == state.faultingPc) {
      state.count++;
    }
    return state.count < kMostNativeFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  printNativeFrame(faultingPc);
  _Unwind_Backtrace(visit, &walk);
}

void printJavaStack(const Thread& thread) {
  uint32_t count = 0;
  forEachActivation(thread,
                    [&](const Activation& activation) { return printFrame(activation) && ++count < kMostJavaFrames; });
}

}  // namespace

// The parts come in the order of their risk, since reading a damaged stack may fault again.
void reportCrash(const siginfo_t& info, const SignalContext& context, const CompiledFaults* compiled) {
  printCause(info, context);
  Thread* thread = Thread::current();
  if (const auto place = compiled != nullptr && thread != nullptr ? compiled->locate(context) : std::nullopt) {
    print(DumpLine().add("In {} code, at offset {:#x}:", place->level, place->offset));
    compiled->visitActivations(context, [](const Activation& activation) { return printFrame(activation); });
    thread->segment->top = place->caller;
    printJavaStack(*thread);
    return;
  }
  print(DumpLine().add("In native code or the VM:"));
  printNativeStack(context.pc());
  if (thread != nullptr && thread->segment != nullptr) {
    // The other tiers record their position only when they call the runtime.
    print(DumpLine().add("{}", thread->segment->tier == Tier::Native ? "Called from:" : "Java last called out from:"));
    printJavaStack(*thread);
  }
}

}  // namespace shunt
