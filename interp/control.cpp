#include "interp/control.h"

#include <algorithm>

#include "interp/runtime_call.h"
#include "runtime/bytecode/arithmetic.h"
#include "runtime/linker/async_requests.h"

namespace shunt::interp {
namespace {

// A switch is dense if its table would have at most this many rows for each case.
constexpr int64_t kMaxRowsPerCase = 4;

// A switch step has the address of its table in `data`, and this as its immediate. The row after the last is the
// default.
struct SwitchRange {
  int32_t firstKey;
  uint32_t rowCount;
};

template <typename In>
SHUNT_ACTION StepHandler denseSwitch(State& state) {
  const auto range = valueOf<SwitchRange>(state.step->immediate);
  const uint32_t row = java::subtract(In::template read<int32_t, 0>(state), range.firstKey);
  return goTo(state, pointerAt<uint32_t>(state.step->data)[std::min(row, range.rowCount)]);
}

template <typename In>
SHUNT_ACTION StepHandler sparseSwitch(State& state) {
  const int32_t key = In::template read<int32_t, 0>(state);
  const SwitchCase* first = pointerAt<SwitchCase>(state.step->data);
  const SwitchCase* fallback = first + valueOf<SwitchRange>(state.step->immediate).rowCount;
  const SwitchCase* found = std::partition_point(first, fallback, [&](SwitchCase row) { return row.key < key; });
  return goTo(state, (found->key == key ? found : fallback)->target);
}

void setTable(Step& step, const void* rows, SwitchRange range) {
  step.data = lowAddressOf(rows);
  step.immediate = {bitsOf(range)};
}

void buildDenseTable(Step& step, const SwitchTable& table, std::span<const uint32_t> addresses, uint32_t rowCount) {
  const int32_t firstKey = table.cases.front().key;
  const std::span rows = allocateStepData<uint32_t>(originOf(&step).code(), rowCount + 1);
  std::fill(rows.begin(), rows.end(), addresses[table.defaultTarget]);
  for (const SwitchCase& each : table.cases) {
    rows[each.key - firstKey] = addresses[each.target];
  }
  setTable(step, rows.data(), {.firstKey = firstKey, .rowCount = rowCount});
}

void buildSparseTable(Step& step, const SwitchTable& table, std::span<const uint32_t> addresses) {
  const std::span rows = allocateStepData<SwitchCase>(originOf(&step).code(), table.cases.size() + 1);
  std::transform(table.cases.begin(), table.cases.end(), rows.begin(),
                 [&](SwitchCase each) { return SwitchCase{.key = each.key, .target = addresses[each.target]}; });
  rows.back().target = addresses[table.defaultTarget];
  setTable(step, rows.data(), {.firstKey = 0, .rowCount = static_cast<uint32_t>(table.cases.size())});
}

template <typename T, bool Expected, Edge Direction>
StepHandler branchOn(Condition condition, const Sources& sources) {
  using enum Condition;
  return withValue<Equal, NotEqual, Less, GreaterOrEqual, Greater, LessOrEqual>(condition, [&]<Condition Test> {
    return withSources<2>(sources, []<typename In> { return handlerOf<branch<Test, Expected, Direction, T, In>>; });
  });
}

template <typename T, Edge Direction>
StepHandler branchOn(BranchTest test, const Sources& sources) {
  if constexpr (std::floating_point<T>) {
    const bool isEquality = test.condition == Condition::Equal || test.condition == Condition::NotEqual;
    if (test.whenUnordered && !isEquality) {
      return branchOn<T, false, Direction>(negated(test.condition), sources);
    }
  }
  return branchOn<T, true, Direction>(test.condition, sources);
}

StepHandler pollOnTheWayTo(State& state, Step* next) {
  savePosition(state);
  state.thread->poll();
  if (hasAsyncRequests(*state.thread)) [[unlikely]] {
    // At a jump, the variables of a handler are not kept alive.
    const Origin& origin = originOf(state.step);
    if (!callRuntime(state, hasHandlerAt(origin.code(), origin.index) ? waitWhileSuspended : throwIfRequested)) {
      return unwind(state);
    }
  }
  reloadLastResult(state);
  return goTo(state, next);
}

}  // namespace

StepHandler pollAndGoOn(State& state) {
  return pollOnTheWayTo(state, state.step + 1);
}

StepHandler pollAndJump(State& state) {
  return pollOnTheWayTo(state, pointerAt<Step>(state.step->data));
}

StepHandler branchHandler(BranchTest test, Edge direction, const Sources& sources) {
  return withNumberType(test.kind, [&]<typename T> {
    return direction == Edge::Backward ? branchOn<T, Edge::Backward>(test, sources)
                                       : branchOn<T, Edge::Forward>(test, sources);
  });
}

StepHandler returnHandler(Kind kind, const Sources& sources) {
  if (kind == Kind::Void) {
    return handlerOf<returnVoid>;
  }
  return withMovedType(kind, [&]<typename T> {
    return withSources<1, true>(sources, []<typename In> { return handlerOf<returnValue<T, In>>; });
  });
}

StepHandler buildSwitch(Step& step, const SwitchTable& table, std::span<const uint32_t> addresses,
                        const Sources& sources) {
  if (!table.cases.empty()) {
    const int64_t rowCount = int64_t{table.cases.back().key} - table.cases.front().key + 1;
    if (rowCount <= kMaxRowsPerCase * std::ssize(table.cases)) {
      buildDenseTable(step, table, addresses, static_cast<uint32_t>(rowCount));
      return withSources<1>(sources, []<typename In> { return handlerOf<denseSwitch<In>>; });
    }
  }
  buildSparseTable(step, table, addresses);
  return withSources<1>(sources, []<typename In> { return handlerOf<sparseSwitch<In>>; });
}

}  // namespace shunt::interp
