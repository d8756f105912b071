#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "runtime/jdk/builtins/builtins.h"
#include "runtime/threads/handles.h"

// Lets a builtin be an ordinary function: builtin<wait> is the Builtin for `void wait(Thread&, Handle, int64_t)`.
// After the thread come the receiver, if there is one, and the arguments. A reference is an Object*, an Array* or a
// Handle; a primitive is the C++ type of its size and sign.
namespace shunt {

template <typename T>
T fromSlot(Thread& thread, Slot slot) {
  if constexpr (std::is_same_v<T, Handle>) {
    return Handle(thread, slot.asObject());
  } else if constexpr (std::is_pointer_v<T>) {
    return static_cast<T>(slot.asObject());
  } else if constexpr (std::is_same_v<T, bool>) {
    return (slot.asInt() & 1) != 0;
  } else if constexpr (std::is_same_v<T, float>) {
    return slot.asFloat();
  } else if constexpr (std::is_same_v<T, double>) {
    return slot.asDouble();
  } else {
    return static_cast<T>(slot.bits);
  }
}

template <auto kFunction, typename Result, typename... Parameters, size_t... kIndices>
Slot callWithSlots(Result (* /*signature*/)(Thread&, Parameters...), Thread& thread,
                   [[maybe_unused]] const Slot* arguments, std::index_sequence<kIndices...> /*indices*/) {
  if constexpr (std::is_void_v<Result>) {
    kFunction(thread, fromSlot<Parameters>(thread, arguments[kIndices])...);
    return {};
  } else {
    return Slot::of(kFunction(thread, fromSlot<Parameters>(thread, arguments[kIndices])...));
  }
}

template <typename Result, typename... Parameters>
constexpr auto argumentIndices(Result (* /*signature*/)(Thread&, Parameters...)) {
  return std::index_sequence_for<Parameters...>();
}

template <auto kFunction>
Slot builtin(Thread& thread, const Slot* arguments) {
  return callWithSlots<kFunction>(kFunction, thread, arguments, argumentIndices(kFunction));
}

// For a method that has no work to do in this VM, such as a registerNatives whose natives are all builtins.
inline Slot nothingToDo(Thread& /*thread*/, const Slot* /*arguments*/) {
  return {};
}

// Throws an UnsupportedOperationException that names the method.
Slot unsupportedBuiltin(Thread& thread, const Slot* arguments);

}  // namespace shunt
