#include "runtime/linker/loader_constraints.h"

#include <fmt/core.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "runtime/dispatch/selection.h"
#include "runtime/dispatch/table_lookup.h"
#include "runtime/linker/access.h"
#include "runtime/linker/class_table.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/descriptor.h"
#include "runtime/model/unloading.h"

namespace shunt {
namespace {

// What one name means to some loaders. Joined constraints form a tree, whose root speaks for all.
struct Constraint {
  const Class* klass = nullptr;  // once one of the loaders has loaded it
  std::shared_ptr<Constraint> parent;
  size_t treeSize = 1;
};
using ConstraintRef = std::shared_ptr<Constraint>;

// Guarded by loaderTableMutex. It keeps no loader and no class alive.
std::unordered_map<const Loader*, std::map<std::string, ConstraintRef, std::less<>>> constraints;

ConstraintRef& moveToRoot(ConstraintRef& constraint) {
  while (constraint->parent != nullptr) {
    constraint = ConstraintRef(constraint->parent);
  }
  return constraint;
}

// A dead class has left no instance, so the loaders that remain may agree on another.
const UnloadingListener listener([] {
  const std::scoped_lock lock(loaderTableMutex);
  std::erase_if(constraints, [](const auto& entry) { return isDying(entry.first); });
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): any order gives the same result
  for (auto& [loader, byName] : constraints) {
    for (auto& [name, constraint] : byName) {
      const Class*& klass = moveToRoot(constraint)->klass;
      if (klass != nullptr && isDying(klass)) {
        klass = nullptr;
      }
    }
  }
});

Constraint* findConstraint(const Loader& loader, std::string_view name) {
  const auto byName = constraints.find(&loader);
  if (byName == constraints.end()) {
    return nullptr;
  }
  const auto found = byName->second.find(name);
  return found == byName->second.end() ? nullptr : moveToRoot(found->second).get();
}

ConstraintRef& constraintFor(const Loader& loader, std::string_view name) {
  ConstraintRef& constraint = constraints[&loader][std::string(name)];
  if (constraint == nullptr) {
    constraint = std::make_shared<Constraint>();
    constraint->klass = loader.findClass(name);
  }
  return moveToRoot(constraint);
}

// Returns false if the loaders disagree already.
bool join(const Loader& first, const Loader& second, std::string_view name) {
  ConstraintRef larger = constraintFor(first, name);
  ConstraintRef smaller = constraintFor(second, name);
  if (larger == smaller) {
    return true;
  }
  if (larger->klass != nullptr && smaller->klass != nullptr && larger->klass != smaller->klass) {
    return false;
  }
  if (larger->treeSize < smaller->treeSize) {
    std::swap(larger, smaller);
  }
  larger->klass = larger->klass != nullptr ? larger->klass : smaller->klass;
  larger->treeSize += smaller->treeSize;
  smaller->parent = larger;
  return true;
}

// Takes no lock, and settles most names. Only the JDK's loaders may define a class in java.*, and no two of them have
// one package.
bool cannotDisagree(const Loader& first, const Loader& second, std::string_view name) {
  if (name.starts_with("java/")) {
    const Class* klass = Loader::boot().findClass(name);
    if (klass != nullptr && klass->package->module->name != nullptr) {
      return true;
    }
  }
  const Class* klass = first.findClass(name);
  return klass != nullptr && klass == second.findClass(name);
}

// The first class name in the descriptor for which the loaders need a constraint and `holds` is false; or nothing.
template <typename Holds>
std::string_view findObstacle(const Loader& first, const Loader& second, std::string_view descriptor, Holds holds) {
  if (&first == &second) {
    return {};
  }
  for (size_t start = descriptor.find('L'); start != std::string_view::npos;) {
    const size_t end = descriptor.find(';', start);
    const std::string_view name = descriptor.substr(start + 1, end - start - 1);
    if (!cannotDisagree(first, second, name)) {
      const std::scoped_lock lock(loaderTableMutex);
      if (!holds(name)) {
        return name;
      }
    }
    start = descriptor.find('L', end);
  }
  return {};
}

std::string describeMember(const Field& field) {
  return fmt::format("field {}.{}", field.holder->externalName(), field.name->view());
}

std::string describeMember(const Method& method) {
  return fmt::format("method '{}'", method.externalName());
}

template <typename Member>
void impose(Thread& thread, const Class& user, std::string_view action, const Member& member) {
  const Loader& first = *user.loader;
  const Loader& second = *member.holder->loader;
  const std::string_view disputed = findObstacle(first, second, member.descriptor->view(),
                                                 [&](std::string_view name) { return join(first, second, name); });
  if (!disputed.empty()) {
    throwNew(thread, kLinkageError,
             fmt::format("loader constraint violation: {} {} {}, but their loaders {} and {} have different classes "
                         "for the type {}",
                         user.externalName(), action, describeMember(member), describeLoader(first),
                         describeLoader(second), dottedName(disputed)));
  }
}

// The class's own method, if it has one that overrides this. The vtable has no entry for an abstract method.
bool overrides(Class& klass, const Method& inherited) {
  if (const Method* selected = klass.vtable()[inherited.tableIndex]) {
    return selected->holder == &klass;
  }
  const Method* own = klass.findMethod(inherited.name, inherited.descriptor);
  return own != nullptr && canOverride(*own, klass.package, klass.super, inherited);
}

void imposeForSuperclass(Thread& thread, Class& klass, const Class& super) {
  for (const Method& inherited : super.methods) {
    if (inherited.tableIndex != Method::kNoIndex && overrides(klass, inherited)) {
      impose(thread, klass, "overrides", inherited);
    }
  }
}

void imposeForInterface(Thread& thread, const ItableRow& row) {
  for (const Method& declared : row.interface->methods) {
    const Method* selected = declared.tableIndex == Method::kNoIndex ? nullptr : row.methods[declared.tableIndex];
    if (selected != nullptr) {
      impose(thread, *selected->holder, "implements", declared);
    }
  }
}

}  // namespace

void imposeConstraints(Thread& thread, const Class& referrer, const Field& field) {
  impose(thread, referrer, "resolves", field);
}

void imposeConstraints(Thread& thread, const Class& referrer, const Method& method) {
  impose(thread, referrer, "resolves", method);
}

bool areConstraintsImposed(const Class& referrer, const Class& holder, std::string_view descriptor) {
  const auto isImposed = [&](std::string_view name) {
    const Constraint* constraint = findConstraint(*referrer.loader, name);
    return constraint != nullptr && constraint == findConstraint(*holder.loader, name);
  };
  return findObstacle(*referrer.loader, *holder.loader, descriptor, isImposed).empty();
}

void imposeOverridingConstraints(Thread& thread, Class& klass) {
  // All supertypes of a boot class have its loader.
  if (klass.loader->isBoot() || klass.isInterface()) {
    return;
  }
  for (const Class* super = klass.super; super != nullptr; super = super->super) {
    if (super->loader != klass.loader) {
      imposeForSuperclass(thread, klass, *super);
    }
  }
  for (const ItableRow& row : klass.itable) {
    const bool isInherited = row.methods == hashedItableBlock(*klass.super, *row.interface);
    if (!isInherited) {
      imposeForInterface(thread, row);
    }
  }
}

const Class* settleName(const Loader& loader, const Class& klass) {
  Constraint* constraint = findConstraint(loader, klass.name->view());
  if (constraint == nullptr) {
    return nullptr;
  }
  if (constraint->klass == nullptr) {
    constraint->klass = &klass;
  }
  return constraint->klass == &klass ? nullptr : constraint->klass;
}

void throwNameConflict(Thread& thread, const Loader& loader, const Class& rival) {
  throwNew(thread, kLinkageError,
           fmt::format("loader constraint violation: loader {} wants to load {}, but must agree on that name with a "
                       "loader that has a different class ({})",
                       describeLoader(loader), rival.externalName(), describeModule(rival)));
}

}  // namespace shunt
