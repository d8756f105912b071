#pragma once

#include <initializer_list>
#include <span>

#include "runtime/model/known.h"
#include "runtime/threads/handles.h"

// Calling Java from the runtime. All throw JavaThrow. Arguments start with the receiver.
namespace shunt {

// An argument whose object, if it is given as a handle, is read only when the call starts.
class Argument {
 public:
  Argument(Handle handle) : handle_(handle), isHandle_(true) {}  // NOLINT(google-explicit-constructor)
  template <typename T>
    requires(std::is_arithmetic_v<T> || std::is_null_pointer_v<T>)
  Argument(T value) : slot_(Slot::of(value)) {}  // NOLINT(google-explicit-constructor)

  Slot slot() const { return isHandle_ ? handle_.slot() : slot_; }

 private:
  Slot slot_{};
  Handle handle_;
  bool isHandle_ = false;
};
using Arguments = std::initializer_list<Argument>;

// Exactly this method. The caller has seen to initialisation.
Slot callMethod(Thread& thread, Method& method, std::span<const Slot> arguments);
// The method that the receiver selects. Throws NullPointerException for a null one.
Slot callVirtual(Thread& thread, Method& method, std::span<const Slot> arguments);
// Loads and initialises the method's class first. Unless it is static or a constructor, selects by the receiver.
Slot callKnown(Thread& thread, const KnownMethod& method, Arguments arguments);
// The same for a method that returns a reference.
inline Handle callForHandle(Thread& thread, const KnownMethod& method, Arguments arguments) {
  return {thread, callKnown(thread, method, arguments).asObject()};
}
// Initialises the constructor's class, makes an instance and runs the constructor on it.
Handle construct(Thread& thread, const KnownMethod& constructor, Arguments arguments);

}  // namespace shunt
