#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstring>
#include <type_traits>

#include "interp/step.h"
#include "runtime/bytecode/register_code.h"
#include "runtime/support/fatal.h"

// How actions read operands and write results, and how the right variant of an action is picked for a step.
namespace shunt::interp {

// At most one operand comes from the last result, and only the final one can be an immediate.
enum class Source : uint8_t { Frame, Last, Immediate };
using Sources = std::array<Source, Step::kMaxOperands>;

// Bits32 and Bits64 serve every type that an action only moves, so floats and references share the ints' handlers.
using Bits32 = uint32_t;
using Bits64 = uint64_t;

template <typename T>
SHUNT_ACTION T valueOf(const Slot& slot) {
  T value;
  std::memcpy(&value, &slot, sizeof(T));
  return value;
}

template <typename T>
SHUNT_ACTION uint64_t bitsOf(T value) {
  if constexpr (sizeof(T) == sizeof(Bits64)) {
    return std::bit_cast<Bits64>(value);
  } else if constexpr (sizeof(T) == sizeof(Bits32)) {
    return std::bit_cast<Bits32>(value);
  } else {
    return static_cast<Bits32>(value);
  }
}

template <Source... Chosen>
struct From {
  template <typename T, size_t Index>
  SHUNT_ACTION static T read(const State& state) {
    constexpr Source kSource = std::array{Chosen...}[Index];
    if constexpr (kSource == Source::Frame) {
      return valueOf<T>(state.frame[state.step->operands[Index]]);
    } else if constexpr (kSource == Source::Immediate) {
      return valueOf<T>(state.step->immediate);
    } else if constexpr (std::same_as<T, double>) {
      return state.lastDouble;
    } else {
      return valueOf<T>(Slot{state.last});
    }
  }
};

// Always writes the whole slot: a wide load that follows a narrow store would stall.
template <typename T>
SHUNT_ACTION StepHandler produce(State& state, T value) {
  if constexpr (std::same_as<T, double>) {
    state.lastDouble = value;
  } else {
    state.last = bitsOf(value);
  }
  state.frame[state.step->result].bits = bitsOf(value);
  return kNextStep;
}

// For a result of any kind.
SHUNT_ACTION StepHandler produceSlot(State& state, Slot value) {
  state.lastDouble = value.asDouble();
  return produce(state, value.bits);
}

// Each of these turns a run-time value into a template argument of `make`, which returns a handler.

template <size_t Count, bool TakesImmediate = (Count > 1), Source... Chosen, typename Make>
StepHandler withSources(const Sources& sources, Make make) {
  constexpr size_t kIndex = sizeof...(Chosen);
  if constexpr (kIndex == Count) {
    return make.template operator()<From<Chosen...>>();
  } else {
    if constexpr (((Chosen != Source::Last) && ...)) {
      if (sources[kIndex] == Source::Last) {
        return withSources<Count, TakesImmediate, Chosen..., Source::Last>(sources, make);
      }
    }
    if constexpr (TakesImmediate && kIndex == Count - 1) {
      if (sources[kIndex] == Source::Immediate) {
        return withSources<Count, TakesImmediate, Chosen..., Source::Immediate>(sources, make);
      }
    }
    return withSources<Count, TakesImmediate, Chosen..., Source::Frame>(sources, make);
  }
}

template <auto First, auto... Rest, typename Make>
StepHandler withValue(decltype(First) value, Make make) {
  if (value == First) {
    return make.template operator()<First>();
  }
  if constexpr (sizeof...(Rest) == 0) {
    fatal("the interpreter has no handler for an instruction");
  } else {
    return withValue<Rest...>(value, make);
  }
}

// References compute as ints.
template <typename Make>
StepHandler withNumberType(Kind kind, Make make) {
  switch (kind) {
    case Kind::Long:
      return make.template operator()<int64_t>();
    case Kind::Float:
      return make.template operator()<float>();
    case Kind::Double:
      return make.template operator()<double>();
    default:
      return make.template operator()<int32_t>();
  }
}

template <typename Make>
StepHandler withMovedType(Kind kind, Make make) {
  switch (kind) {
    case Kind::Long:
      return make.template operator()<Bits64>();
    case Kind::Double:
      return make.template operator()<double>();
    default:
      return make.template operator()<Bits32>();
  }
}

// As a field or an array element holds it.
template <typename Make>
StepHandler withStoredType(BasicType type, Make make) {
  switch (type) {
    case BasicType::Boolean:
    case BasicType::Byte:
      return make.template operator()<int8_t>();
    case BasicType::Char:
      return make.template operator()<uint16_t>();
    case BasicType::Short:
      return make.template operator()<int16_t>();
    default:
      return withMovedType(kindOf(type), make);
  }
}

}  // namespace shunt::interp
