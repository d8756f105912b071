// The errors of a call that finds no method to run, with HotSpot's messages.

#include <fmt/core.h>

#include <algorithm>

#include "runtime/dispatch/call_site.h"
#include "runtime/dispatch/selection.h"
#include "runtime/dispatch/subtype.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/descriptor.h"

namespace shunt {
namespace {

// As "'abstract void m(int)'", without the holder.
std::string describeResolved(const Method& method) {
  return fmt::format("'{}{}'", method.access.isAbstract() ? "abstract " : "",
                     sourceMethodName(method.name->view(), method.descriptor->view()));
}

std::string_view kindOfClass(const Class& klass) {
  if (klass.isInterface()) {
    return "interface";
  }
  return klass.access.isAbstract() ? "abstract class" : "class";
}

std::string explainAbstractMethod(const Class& receiver, const Method& resolved, const Method* selected) {
  std::string message =
      fmt::format("Receiver class {} does not define or inherit an implementation of the resolved method {} of {} {}.",
                  receiver.externalName(), describeResolved(resolved), kindOfClass(*resolved.holder),
                  resolved.holder->externalName());
  if (selected != nullptr && selected != &resolved) {
    message += fmt::format(" Selected method is 'abstract {}'.", selected->externalName());
  }
  return message;
}

std::string explainConflictingDefaults(const Class& receiver, const Method& resolved) {
  const auto declaration = [&](const ItableRow& row) -> const Method* {
    const Method* method = row.interface->findMethod(resolved.name, resolved.descriptor);
    return method != nullptr && isOverridable(*method) ? method : nullptr;
  };
  std::string message = "Conflicting default methods:";
  for (const ItableRow& row : receiver.itable) {
    const auto overridesIt = [&](const ItableRow& other) {
      return &other != &row && declaration(other) != nullptr && isSubtype(*other.interface, *row.interface);
    };
    if (declaration(row) != nullptr && std::ranges::none_of(receiver.itable, overridesIt)) {
      message += fmt::format(" {}.{}", row.interface->name->view(), resolved.name->view());
    }
  }
  return message;
}

[[noreturn]] void throwNotImplemented(Thread& thread, const Class& receiver, const Class& interface) {
  throwNew(thread, kIncompatibleClassChangeError,
           fmt::format("Class {} does not implement the requested interface {}", receiver.externalName(),
                       interface.externalName()));
}

}  // namespace

void throwDispatchError(Thread& thread, const CallSite& site, Class& receiver) {
  if (site.requiredInterface == nullptr || isSubtype(receiver, *site.requiredInterface)) {
    throwSelectionError(thread, receiver, *site.resolved);
  }
  if (site.kind == InvokeKind::Special) {
    throwNew(thread, kIllegalAccessError,
             fmt::format("Receiver class {} must be the current class or a subtype of interface {}",
                         receiver.externalName(), site.requiredInterface->externalName()));
  }
  throwNotImplemented(thread, receiver, *site.requiredInterface);
}

void throwSelectionError(Thread& thread, Class& receiver, Method& resolved) {
  if (resolved.holder->isInterface() && !isSubtype(receiver, *resolved.holder)) {
    throwNotImplemented(thread, receiver, *resolved.holder);
  }
  const Selection selection = selectMethod(receiver, resolved);
  if (selection.error == SelectionError::ConflictingDefaults) {
    throwNew(thread, kIncompatibleClassChangeError, explainConflictingDefaults(receiver, resolved));
  }
  if (selection.error == SelectionError::NotPublic) {
    throwNew(thread, kIllegalAccessError, fmt::format("'{}'", selection.method->externalName()));
  }
  throwNew(thread, "java/lang/AbstractMethodError", explainAbstractMethod(receiver, resolved, selection.method));
}

}  // namespace shunt
