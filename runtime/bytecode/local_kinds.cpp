#include "runtime/bytecode/local_kinds.h"

#include <algorithm>

namespace shunt {
namespace {

void store(std::span<Kind> locals, uint32_t local, Kind kind) {
  const auto set = [&](uint32_t index, Kind value) {
    if (index < locals.size()) {
      locals[index] = value;
    }
  };
  if (local - 1 < locals.size() && wordsOf(locals[local - 1]) == 2) {
    set(local - 1, Kind::Void);
  }
  set(local, kind);
  if (wordsOf(kind) == 2) {
    set(local + 1, Kind::Void);
  }
}

}  // namespace

LocalKinds::LocalKinds(const Method& method) : method_(method), states_(method.bytecode.size()) {
  merge(0, entryState());
  while (!pending_.empty()) {
    const uint32_t bci = pending_.back();
    pending_.pop_back();
    flowFrom(bci);
  }
}

std::span<const Kind> LocalKinds::before(uint32_t bci) const {
  return states_[bci] ? *states_[bci] : std::span<const Kind>();
}

LocalKinds::State LocalKinds::entryState() const {
  State state(std::min<uint32_t>(method_.maxLocals, kMostLocals), Kind::Void);
  uint32_t local = 0;
  for (const BasicType type : method_.argumentTypes) {
    store(state, local, kindOf(type));
    local += wordsOf(kindOf(type));
  }
  return state;
}

void LocalKinds::flowFrom(uint32_t bci) {
  const Bytecode bytecode = decodeBytecode(method_.bytecode, bci);
  State state = *states_[bci];
  for (const BytecodeHandler& handler : method_.handlers) {
    if (handler.startBci <= bci && bci < handler.endBci) {
      merge(handler.handlerBci, state);
    }
  }
  if (bytecode.form == Form::Store) {
    store(state, bytecode.operand, kindOf(bytecode.type));
  }
  forEachTarget(method_.bytecode, bytecode, [&](uint32_t target) { merge(target, state); });
  if (bytecode.fallsThrough()) {
    merge(bytecode.next, state);
  }
}

// A bci outside the code is for the translator to report.
void LocalKinds::merge(uint32_t bci, State state) {
  if (bci >= states_.size()) {
    return;
  }
  for (const LocalVariable& variable : method_.localVariables) {
    const bool ends = variable.startBci + variable.length == bci && variable.local < state.size();
    if (ends && variableAt(method_, variable.local, bci) == nullptr) {
      state[variable.local] = Kind::Void;
    }
  }
  std::optional<State>& known = states_[bci];
  if (known) {
    std::ranges::transform(state, *known, state.begin(), [](Kind a, Kind b) { return a == b ? a : Kind::Void; });
  }
  if (known != state) {
    known = std::move(state);
    pending_.push_back(bci);
  }
}

const LocalVariable* variableAt(const Method& method, uint32_t local, uint32_t bci) {
  const auto found = std::ranges::find_if(method.localVariables, [&](const LocalVariable& variable) {
    return variable.local == local && bci - variable.startBci < variable.length;
  });
  return found == method.localVariables.end() ? nullptr : &*found;
}

}  // namespace shunt
