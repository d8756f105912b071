#pragma once

#include <atomic>

#include "interp/exceptions.h"
#include "runtime/heap/barrier.h"

// Fields. A step's `data` is the offset; for a static field, its immediate is the address of the mirror's cell.
namespace shunt::interp {

enum class Access : uint8_t { Plain, Volatile };

template <typename T, Access Mode = Access::Plain>
SHUNT_ACTION T load(T& location) {
  return Mode == Access::Volatile ? std::atomic_ref(location).load() : location;
}

template <typename T, Access Mode = Access::Plain>
SHUNT_ACTION StepHandler store(T& location, T value) {
  if constexpr (Mode == Access::Volatile) {
    std::atomic_ref(location).store(value);
    if constexpr (std::same_as<T, Ref>) {
      cardOf(&location) = kDirtyCard;
    }
  } else if constexpr (std::same_as<T, Ref>) {
    storeReference(location, value);
  } else {
    location = value;
  }
  return kNextStep;
}

template <typename T, Access Mode, typename In>
SHUNT_ACTION StepHandler getField(State& state) {
  const Ref object = In::template read<Ref, 0>(state);
  if (object == Ref::Null) [[unlikely]] {
    return slowPath<failNullCheck>;
  }
  return produce(state, load<T, Mode>(decode(object)->at<T>(state.step->data)));
}

template <typename T, Access Mode, typename In>
SHUNT_ACTION StepHandler putField(State& state) {
  const Ref object = In::template read<Ref, 0>(state);
  if (object == Ref::Null) [[unlikely]] {
    return slowPath<failNullCheck>;
  }
  return store<T, Mode>(decode(object)->at<T>(state.step->data), In::template read<T, 1>(state));
}

template <typename T>
SHUNT_ACTION T& staticField(const Step& step) {
  return decode(*pointerAt<Ref>(step.immediate.bits))->at<T>(step.data);
}

template <typename T, Access Mode>
SHUNT_ACTION StepHandler getStatic(State& state) {
  return produce(state, load<T, Mode>(staticField<T>(*state.step)));
}

// Fills in the step from its linked instruction, and returns its handler.
StepHandler quickenField(Step& step, const Instruction& instruction, const Sources& sources);

}  // namespace shunt::interp
