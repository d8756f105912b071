#include "jit/code/compiled_faults.h"

#include "jit/code/code_cache.h"
#include "jit/code/frames.h"
#include "runtime/jdk/stacks/stack_dump.h"

namespace shunt::jit {
namespace {

// findCode takes the address behind an instruction.
const CompiledCode* codeAt(uintptr_t pc) {
  return kCompiledCodeRange.contains(pc) ? findCode(pointerAt<void>(pc + 1)) : nullptr;
}

const RawAccess* rawAccessAt(const CompiledCode& code, uintptr_t pc) {
  const auto access = std::ranges::upper_bound(code.rawAccesses, pc - code.begin, {}, &RawAccess::endOffset);
  return access != code.rawAccesses.end() && access->beginOffset <= pc - code.begin ? &*access : nullptr;
}

class Faults final : public CompiledFaults {
 public:
  bool skipRawAccess(SignalContext& context) const override {
    const CompiledCode* code = codeAt(context.pc());
    const RawAccess* access = code == nullptr ? nullptr : rawAccessAt(*code, context.pc());
    if (access == nullptr) {
      return false;
    }
    // What the register happens to hold may lie outside the range that the compiler assumes of the value.
    if (access->result.exists() && !access->result.isFloating()) {
      context.clearRegister(access->result.code);
    }
    context.setPc(code->begin + access->endOffset);
    return true;
  }

  std::optional<Place> locate(const SignalContext& context) const override {
    const CompiledCode* code = codeAt(context.pc());
    if (code == nullptr) {
      return std::nullopt;
    }
    return Place{.level = code->task.level == Level::Optimizing ? "optimized" : "baseline",
                 .offset = context.pc() - code->begin,
                 .caller = callerOf({.pc = nullptr, .base = pointerAt<void>(context.stackPointer())}, *code)};
  }

  void visitActivations(const SignalContext& context, ActivationVisitor visit) const override {
    const CompiledCode& code = *codeAt(context.pc());
    const RawAccess* access = rawAccessAt(code, context.pc());
    if (access == nullptr) {
      visit({.method = code.task.method, .bci = kUnknownBci, .tier = Tier::Compiled});
      return;
    }
    for (const FrameState* state = access->state; state != nullptr; state = state->caller) {
      visit({.method = state->code->method, .bci = state->current().bci, .tier = Tier::Compiled});
    }
  }
};

}  // namespace

const CompiledFaults& compiledFaults() {
  static constexpr Faults kFaults;
  return kFaults;
}

}  // namespace shunt::jit
