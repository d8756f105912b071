#include "interp/fusion.h"

#include <tsl/robin_map.h>

#include <utility>

#include "interp/fusion_rules.h"

namespace shunt::interp {
namespace {

template <size_t Row, size_t Column>
constexpr StepHandler fusedHandler() {
  constexpr Fusible kFirst = kLeaders[Row];
  constexpr Fusible kSecond = kFollowers[Column];
  if constexpr (kSecond.passed == Kind::Void || kSecond.passed == kFirst.passed) {
    return handlerOf<kFirst.action, kSecond.action>;
  } else {
    return handlerOf<kFirst.action>;
  }
}

// A leader's handler for each follower, after its own for a step that is no follower.
template <size_t Row, size_t... Columns>
constexpr auto makeRow(std::index_sequence<Columns...> /*columns*/) {
  return std::array<StepHandler, kFollowers.size() + 1>{handlerOf<kLeaders[Row].action>,
                                                        fusedHandler<Row, Columns>()...};
}

template <size_t... Rows>
constexpr auto makeTable(std::index_sequence<Rows...> /*rows*/) {
  return std::array{makeRow<Rows>(std::make_index_sequence<kFollowers.size()>())...};
}

template <size_t... Columns>
constexpr auto makeFollowerHandlers(std::index_sequence<Columns...> /*columns*/) {
  return std::array{&handlerOf<kFollowers[Columns].action>...};
}

constexpr auto kTable = makeTable(std::make_index_sequence<kLeaders.size()>());
constexpr auto kFollowerHandlers = makeFollowerHandlers(std::make_index_sequence<kFollowers.size()>());
static_assert(kLeaders.size() <= UINT8_MAX && kFollowers.size() <= UINT8_MAX);

// Both count from 1.
struct TablePlace {
  uint8_t row = 0;
  uint8_t column = 0;
};

// Handlers are aligned, and the map uses a hash's lowest bits.
struct HandlerHash {
  size_t operator()(StepHandler handler) const { return reinterpret_cast<uintptr_t>(handler) / alignof(max_align_t); }
};

TablePlace placeOf(StepHandler handler) {
  static const auto places = [] {
    tsl::robin_map<StepHandler, TablePlace, HandlerHash> result;
    for (size_t row = 0; row < kTable.size(); row++) {
      result[kTable[row].front()].row = row + 1;
    }
    for (size_t column = 0; column < kFollowerHandlers.size(); column++) {
      result[kFollowerHandlers[column]].column = column + 1;
    }
    return result;
  }();
  const auto found = places.find(handler);
  return found == places.end() ? TablePlace() : found->second;
}

// A leader always falls through, so the step after it belongs to the same method.
bool fuseWithNext(Step& step) {
  const uint8_t row = originOf(&step).fusionRow.get();
  if (row != 0) {
    step.handler.set(kTable[row - 1][originOf(&step + 1).fusionColumn.get()]);
  }
  return row != 0;
}

}  // namespace

void setHandler(Step& step, StepHandler handler) {
  const TablePlace place = placeOf(handler);
  originOf(&step).fusionRow.set(place.row);
  originOf(&step).fusionColumn.set(place.column);
  if (!fuseWithNext(step)) {
    step.handler.set(handler);
  }
  fuseWithNext(*(&step - 1));
}

}  // namespace shunt::interp
