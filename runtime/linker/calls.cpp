#include "runtime/linker/calls.h"

#include <algorithm>
#include <array>

#include "runtime/dispatch/selection.h"
#include "runtime/linker/executors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/throwing.h"

namespace shunt {
namespace {

constexpr size_t kMaxKnownArguments = 16;

Method& prepare(Thread& thread, const KnownMethod& known) {
  if (known.found.get() == nullptr) {
    loadClass(thread, Loader::boot(), known.className);
  }
  Method& method = known.get();
  if (!method.holder->isInitialized()) {
    initializeClass(thread, *method.holder);
  }
  return method;
}

// The arguments' values, which last until the next safepoint.
class ArgumentSlots {
 public:
  ArgumentSlots(const Method& method, Arguments leading, Arguments rest) : count_(leading.size() + rest.size()) {
    if (count_ != method.argumentTypes.size() || count_ > kMaxKnownArguments) {
      fatal("the VM calls " + method.externalName() + " with the wrong number of arguments");
    }
    Slot* next = std::ranges::transform(leading, slots_.data(), &Argument::slot).out;
    std::ranges::transform(rest, next, &Argument::slot);
  }

  std::span<const Slot> span() const { return {slots_.data(), count_}; }

 private:
  std::array<Slot, kMaxKnownArguments> slots_{};
  size_t count_;
};

}  // namespace

Slot callMethod(Thread& thread, Method& method, std::span<const Slot> arguments) {
  const Slot result = runMethod(thread, method, arguments.data());
  rethrowPending(thread);
  return result;
}

Slot callVirtual(Thread& thread, Method& method, std::span<const Slot> arguments) {
  Object* receiver = arguments.front().asObject();
  if (receiver == nullptr) {
    throwNullPointer(thread);
  }
  Method* selected = method.isConstructor() ? &method : selectFromTables(receiver->klass(), method);
  if (selected == nullptr) {
    throwSelectionError(thread, receiver->klass(), method);
  }
  return callMethod(thread, *selected, arguments);
}

Slot callKnown(Thread& thread, const KnownMethod& method, Arguments arguments) {
  Method& resolved = prepare(thread, method);
  const ArgumentSlots slots(resolved, {}, arguments);
  return resolved.access.isStatic() ? callMethod(thread, resolved, slots.span())
                                    : callVirtual(thread, resolved, slots.span());
}

Handle construct(Thread& thread, const KnownMethod& constructor, Arguments arguments) {
  Method& method = prepare(thread, constructor);
  const Handle instance(thread, newInstance(thread, *method.holder));
  callMethod(thread, method, ArgumentSlots(method, {instance}, arguments).span());
  return instance;
}

}  // namespace shunt
