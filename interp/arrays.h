#pragma once

#include "interp/fields.h"

namespace shunt::interp {

// Null unless the first two operands are an array and an index within it.
template <typename T, typename In>
SHUNT_ACTION T* findElement(const State& state) {
  const Ref array = In::template read<Ref, 0>(state);
  const uint32_t index = In::template read<uint32_t, 1>(state);
  if (array == Ref::Null || index >= static_cast<uint32_t>(asArray(decode(array))->length)) [[unlikely]] {
    return nullptr;
  }
  T* element = &asArray(decode(array))->elements<T>()[index];
  __builtin_assume(element != nullptr);
  return element;
}

template <typename In>
SHUNT_ACTION StepHandler arrayLength(State& state) {
  const Ref array = In::template read<Ref, 0>(state);
  if (array == Ref::Null) [[unlikely]] {
    return slowPath<failNullCheck>;
  }
  return produce(state, asArray(decode(array))->length);
}

template <typename T, typename In>
SHUNT_ACTION StepHandler arrayLoad(State& state) {
  const T* element = findElement<T, In>(state);
  if (element == nullptr) [[unlikely]] {
    return slowPath<failArrayAccess>;
  }
  return produce(state, *element);
}

template <typename T, typename In>
SHUNT_ACTION StepHandler arrayStore(State& state) {
  T* element = findElement<T, In>(state);
  if (element == nullptr) [[unlikely]] {
    return slowPath<failArrayAccess>;
  }
  return store(*element, In::template read<T, 2>(state));
}

// ArrayLength, ArrayLoad and ArrayStore.
StepHandler arrayHandler(const Instruction& instruction, const Sources& sources);

}  // namespace shunt::interp
