#include "runtime/bytecode/subroutines.h"

#include <algorithm>

#include "runtime/bytecode/bytecodes.h"
#include "runtime/bytecode/translator.h"

namespace shunt {
namespace {

constexpr size_t kMostCalls = 30'000;

}  // namespace

Context Subroutines::enter(Context caller, uint32_t returnBci) {
  for (Context outer = caller; outer != kOutermost; outer = callOf(outer).caller) {
    if (callOf(outer).returnBci == returnBci) {
      throw MalformedBytecode("recursive call of a subroutine");
    }
  }
  const auto [entry, isNew] = contexts_.try_emplace({caller, returnBci}, calls_.size() + 1);
  if (isNew) {
    if (calls_.size() == kMostCalls) {
      throw MalformedBytecode("the method's subroutines need more than 30000 copies");
    }
    calls_.push_back({.caller = caller, .returnBci = returnBci, .locals = {}});
  }
  return entry->second;
}

void Subroutines::noteStored(Context context, uint32_t local) {
  std::vector<uint32_t>& locals = calls_[context - 1].locals;
  if (std::ranges::find(locals, local) == locals.end()) {
    locals.push_back(local);
  }
}

const Subroutines::Call& Subroutines::callEndedBy(Context context, uint32_t local) const {
  for (; context != kOutermost; context = callOf(context).caller) {
    if (std::ranges::count(callOf(context).locals, local) > 0) {
      return callOf(context);
    }
  }
  throw MalformedBytecode("ret of a local that holds no return address");
}

Context Subroutines::liveContext(Context context, uint32_t bci, FunctionRef<bool(Context)> hasAddressOnStack) {
  while (context != kOutermost && !hasAddressOnStack(context) && !canReturn(context, bci)) {
    context = callOf(context).caller;
  }
  return context;
}

bool Subroutines::canReturn(Context context, uint32_t bci) {
  return std::ranges::any_of(callOf(context).locals, [&](uint32_t local) { return reachesRet(local)[bci]; });
}

void Subroutines::findPredecessors() {
  for (uint32_t bci = 0; bci < method_.bytecode.size();) {
    const Bytecode bytecode = decodeBytecode(method_.bytecode, bci);
    starts_.push_back(bci);
    forEachTarget(method_.bytecode, bytecode, [&](uint32_t target) { predecessors_.emplace(target, bci); });
    if (bytecode.fallsThrough()) {
      predecessors_.emplace(bytecode.next, bci);
    }
    bci = bytecode.next;
  }
}

// Where some path leads to a ret of the local without storing into it.
const std::vector<bool>& Subroutines::reachesRet(uint32_t local) {
  const auto [entry, isNew] = reachesRet_.try_emplace(local, method_.bytecode.size());
  std::vector<bool>& reaches = entry->second;
  if (!isNew) {
    return reaches;
  }
  if (starts_.empty()) {
    findPredecessors();
  }
  const auto names = [&](uint32_t bci, Form form) {
    const Bytecode bytecode = decodeBytecode(method_.bytecode, bci);
    return bytecode.form == form && bytecode.operand == local;
  };
  std::vector<uint32_t> pending;
  const auto mark = [&](uint32_t bci) {
    if (!reaches[bci] && !names(bci, Form::Store)) {
      reaches[bci] = true;
      pending.push_back(bci);
    }
  };
  for (const uint32_t bci : starts_) {
    if (names(bci, Form::Ret)) {
      mark(bci);
    }
  }
  while (!pending.empty()) {
    const uint32_t bci = pending.back();
    pending.pop_back();
    const auto [first, last] = predecessors_.equal_range(bci);
    std::for_each(first, last, [&](const auto& edge) { mark(edge.second); });
    for (const BytecodeHandler& handler : method_.handlers) {
      if (handler.handlerBci == bci) {
        std::for_each(std::ranges::lower_bound(starts_, handler.startBci),
                      std::ranges::lower_bound(starts_, handler.endBci), mark);
      }
    }
  }
  return reaches;
}

}  // namespace shunt
