#include "jit/code/frames.h"

#include <unordered_set>
#include <utility>

#include "jit/code/code_cache.h"
#include "jit/code/stubs.h"
#include "runtime/support/statistics.h"
#include "runtime/threads/safepoint.h"

namespace shunt::jit {
namespace {

template <typename T>
T& inFrame(FramePosition frame, int32_t offset) {
  return *reinterpret_cast<T*>(static_cast<std::byte*>(frame.base) + offset);
}

thread_local std::vector<ResumedFrame>* unfinishedLoop = nullptr;

// A segment's top is in a stub if its first frame was too large to be made.
class CompiledFrameDecoder final : public FrameDecoder {
 public:
  bool stepToCaller(FramePosition& frame) const override {
    if (const CompiledCode* code = findCode(frame.pc)) {
      frame = callerOf(frame, *code);
    }
    return findCode(frame.pc) != nullptr;
  }

  bool visitActivations(FramePosition frame, ActivationVisitor visit) const override {
    const CompiledCode* code = findCode(frame.pc);
    const FrameState* state = code == nullptr ? nullptr : code->safepointAt(frame.pc).state;
    for (; state != nullptr; state = state->caller) {
      if (!visit({.method = state->code->method, .bci = state->current().bci, .tier = Tier::Compiled})) {
        return false;
      }
    }
    return true;
  }

  void visitReferences(FramePosition frame, RefVisitor visit) const override {
    if (const CompiledCode* code = findCode(frame.pc)) {
      const Safepoint& safepoint = code->safepointAt(frame.pc);
      for (const int32_t offset : std::span(code->roots).subspan(safepoint.firstRoot, safepoint.rootCount)) {
        visit(inFrame<Ref>(frame, offset));
      }
    }
  }

  void visitRealms(FramePosition frame, FunctionRef<void(Realm&)> visit) const override {
    if (const CompiledCode* code = findCode(frame.pc)) {
      for (Realm* realm : code->holdings.mortalRealms()) {
        visit(*realm);
      }
    }
  }
};

template <size_t Capacity>
Slot enterMethod(Thread& thread, Method& method, const Slot* arguments, Stubs::Enter enter) {
  const uint32_t entry = method.compiledEntry.get();
  // The code may have been retired since the caller looked.
  if (entry == 0) [[unlikely]] {
    return executors.runInterpreted(thread, method, arguments);
  }
  std::array<Slot, Capacity> widened;
  const size_t count = method.argumentTypes.size();
  for (size_t i = 0; i < count; i++) {
    const bool isWide = sizeOf(method.argumentTypes[i]) == sizeof(Slot);
    widened[i] = isWide ? arguments[i] : Slot::of(arguments[i].asInt());
  }
  const SegmentScope segment(thread, Tier::Compiled, {});
  return enter(thread, kCompiledCodeRange.begin + entry, widened.data(), count - kArgumentRegisters.size());
}

// Out of line, so that other calls do not pay for its frame.
[[gnu::noinline]] Slot enterWithStackArguments(Thread& thread, Method& method, const Slot* arguments) {
  return enterMethod<Stubs::kMaxArguments>(thread, method, arguments, stubs().enterWithStackArguments);
}

}  // namespace

const FrameDecoder& compiledFrameDecoder() {
  static constexpr CompiledFrameDecoder kDecoder;
  return kDecoder;
}

FramePosition callerOf(FramePosition frame, const CompiledCode& code) {
  return {.pc = inFrame<const void*>(frame, code.frameSize - kWordSize),
          .base = &inFrame<std::byte>(frame, code.frameSize)};
}

void unwindToHandler(Thread& thread) noexcept {
  FramePosition& frame = thread.segment->top;
  while (const CompiledCode* code = findCode(frame.pc)) {
    if (const uint32_t landing = code->safepointAt(frame.pc).landingOffset; landing != Safepoint::kNoLanding) {
      frame.pc = pointerAt<void>(code->begin + landing);
      return;
    }
    frame = callerOf(frame, *code);
  }
}

Slot runCompiled(Thread& thread, Method& method, const Slot* arguments) noexcept {
  if (method.argumentTypes.size() > kArgumentRegisters.size()) {
    return enterWithStackArguments(thread, method, arguments);
  }
  return enterMethod<kArgumentRegisters.size()>(thread, method, arguments, stubs().enter);
}

Slot runCompiledLoop(Thread& thread, uint32_t loopEntry, const Slot* slots,
                     std::vector<ResumedFrame>& unfinished) noexcept {
  statistics.loopEntries.add();
  const std::array<Slot, kArgumentRegisters.size()> arguments{Slot{addressOf(slots)}};
  const SegmentScope segment(thread, Tier::Compiled, {});
  std::vector<ResumedFrame>* outer = std::exchange(unfinishedLoop, &unfinished);
  const Slot result = stubs().enter(thread, kCompiledCodeRange.begin + loopEntry, arguments.data(), 0);
  unfinishedLoop = outer;
  return result;
}

void handBackFrames(std::vector<ResumedFrame> frames) {
  *unfinishedLoop = std::move(frames);
}

void freeDeadCode() {
  std::unordered_set<const CompiledCode*> running;
  forEachThread([&](const Thread& each) {
    forEachFrame(each, [&](const FrameDecoder& decoder, FramePosition frame) {
      if (&decoder == &compiledFrameDecoder()) {
        running.insert(findCode(frame.pc));
      }
      return true;
    });
  });
  freeDiscardedCode([&](const CompiledCode& code) { return running.contains(&code); });
}

void reclaimDeadCode(Thread& thread) {
  if (shouldFreeDiscardedCode()) {
    runAtSafepoint(thread, [] { freeDeadCode(); });
  }
}

}  // namespace shunt::jit
