#include "runtime/dispatch/selection.h"

#include <algorithm>
#include <vector>

#include "runtime/dispatch/call_site.h"
#include "runtime/dispatch/table_lookup.h"

namespace shunt {
namespace {

Method* findOverridable(const Class& klass, const Symbol* name, const Symbol* descriptor) {
  Method* method = klass.findMethod(name, descriptor);
  return method != nullptr && isOverridable(*method) ? method : nullptr;
}

}  // namespace

bool canOverride(const Method& method, const Package* package, const Class* super, const Method& inherited) {
  if (!isOverridable(method) || !isOverridable(inherited)) {
    return false;
  }
  const Package* home = inherited.holder->package;
  if (!inherited.access.isPackagePrivate() || package == home) {
    return true;
  }
  // A chain of overriding methods can leave the package only through one that is public or protected.
  for (const Class* between = super; between != nullptr && between != inherited.holder; between = between->super) {
    if (between->package == home) {
      const Method* link = findOverridable(*between, inherited.name, inherited.descriptor);
      if (link != nullptr && !link->access.isPackagePrivate()) {
        return true;
      }
    }
  }
  return false;
}

Selection judgeSelected(Method& method, const Method& resolved) {
  if (resolved.holder->isInterface() && !method.access.isPublic()) {
    return {.method = &method, .error = SelectionError::NotPublic};
  }
  return {.method = &method, .error = method.access.isAbstract() ? SelectionError::Abstract : SelectionError::None};
}

Selection selectFromInterfaces(const Class& klass, const Symbol* name, const Symbol* descriptor) {
  std::vector<Method*> specific;
  for (const ItableRow& row : klass.itable) {
    Method* method = findOverridable(*row.interface, name, descriptor);
    if (method == nullptr) {
      continue;
    }
    if (std::ranges::none_of(specific, [&](Method* other) { return isSubtype(*other->holder, *row.interface); })) {
      std::erase_if(specific, [&](Method* other) { return isSubtype(*row.interface, *other->holder); });
      specific.push_back(method);
    }
  }
  Selection selection{.method = specific.empty() ? nullptr : specific.front(), .error = SelectionError::Abstract};
  for (Method* method : specific) {
    if (method->access.isAbstract()) {
      continue;
    }
    if (selection.error == SelectionError::None) {
      return {.method = selection.method, .error = SelectionError::ConflictingDefaults};
    }
    selection = {.method = method};
  }
  return selection;
}

Selection selectMethod(Class& receiver, Method& resolved) {
  if (resolved.access.isPrivate()) {
    return {.method = &resolved};
  }
  for (const Class* klass = &receiver; klass != nullptr; klass = klass->super) {
    Method* method = klass->findMethod(resolved.name, resolved.descriptor);
    if (method != nullptr && canOverride(*method, klass->package, klass->super, resolved)) {
      return judgeSelected(*method, resolved);
    }
  }
  return selectFromInterfaces(receiver, resolved.name, resolved.descriptor);
}

Method* selectFromTables(Class& receiver, Method& resolved) {
  const Binding binding = bindingOf(resolved);
  if (binding == Binding::Itable) {
    return itableTarget(receiver, resolved);
  }
  if (!isSubtype(receiver, *resolved.holder)) {
    return nullptr;
  }
  return binding == Binding::Vtable ? vtableTarget(receiver, resolved) : &resolved;
}

}  // namespace shunt
