#include "runtime/linker/access.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/dispatch/subtype.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/modules.h"
#include "runtime/linker/resolution.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/descriptor.h"

namespace shunt {
namespace {

bool isProtectedAccessAllowed(const Class& accessor, const MemberReference& member) {
  if (!member.access.isProtected() || !isSubtype(accessor, member.holder)) {
    return false;
  }
  return member.access.isStatic() || isSubtype(accessor, member.referenced) || isSubtype(member.referenced, accessor);
}

bool listsAsNestMember(const Class& host, const Class& klass) {
  return std::ranges::any_of(host.declaration.nestMemberIndices,
                             [&](uint16_t index) { return host.constants.classNameAt(index) == klass.name; });
}

// Null if finding it takes a resolution.
Class* nestHostIfKnown(Class& klass) {
  if (Class* host = klass.nestHost.get()) {
    return host;
  }
  if (klass.declaration.nestHostIndex == 0 || klass.isHidden) {
    return klass.nestHost.setOnce(&klass);
  }
  Class* claimed = peekClass(klass, klass.declaration.nestHostIndex);
  if (claimed == nullptr) {
    return nullptr;
  }
  return klass.nestHost.setOnce(arePackageMates(*claimed, klass) && listsAsNestMember(*claimed, klass) ? claimed
                                                                                                       : &klass);
}

// Why a class is not in the nest that it claims; empty if it is.
std::string explainNest(const Class& klass) {
  const uint16_t index = klass.declaration.nestHostIndex;
  if (index == 0 || klass.isHidden || klass.nestHost.get() != &klass) {
    return {};
  }
  const Class* claimed = resolvedClassOrNull(klass, index);
  if (claimed == nullptr) {
    return fmt::format(", (Nest host resolution of {} with host {} failed)", klass.externalName(),
                       dottedName(klass.constants.classNameAt(index)->view()));
  }
  return fmt::format(", (Type {} (loader: {}) is not a nest member of type {} (loader: {}): {})", klass.externalName(),
                     describeLoader(*klass.loader), claimed->externalName(), describeLoader(*claimed->loader),
                     arePackageMates(klass, *claimed) ? "current type is not listed as a nest member"
                                                      : "types are in different packages");
}

// What ends the message about a member that may not be accessed.
std::string explainDenial(const Class& accessor, const Class& holder, AccessFlags access) {
  const std::string nests = access.isPrivate() ? explainNest(accessor) + explainNest(holder) : "";
  return fmt::format("({}){}", describeModules(accessor, holder), nests);
}

const char* restrictionOf(AccessFlags access) {
  if (access.isProtected()) {
    return "protected ";
  }
  return access.isPrivate() ? "private " : "";
}

}  // namespace

bool bypassesAccessControl(const Class& accessor) {
  return accessor.extendsBootClass("jdk/internal/reflect/MagicAccessorImpl");
}

// An array class has the package and the public flag of its element type, so it needs no case of its own.
bool canAccessClass(const Class& accessor, const Class& target) {
  if (arePackageMates(accessor, target)) {
    return true;
  }
  const Module& module = *accessor.package->module;
  if (target.access.isPublic() && readsModule(module, *target.package->module) &&
      isExportedTo(*target.package, module)) {
    return true;
  }
  return bypassesAccessControl(accessor);
}

void checkClassAccess(Thread& thread, const Class& accessor, const Class& target) {
  if (!canAccessClass(accessor, target)) {
    throwNew(thread, kIllegalAccessError, explainClassAccess(accessor, target));
  }
}

MemberAccess peekMemberAccess(Class& accessor, const MemberReference& member) {
  if (member.access.isPublic() || &accessor == &member.holder || isProtectedAccessAllowed(accessor, member) ||
      (!member.access.isPrivate() && arePackageMates(accessor, member.holder)) || bypassesAccessControl(accessor)) {
    return MemberAccess::Allowed;
  }
  if (!member.access.isPrivate()) {
    return MemberAccess::Denied;
  }
  const Class* accessorHost = nestHostIfKnown(accessor);
  const Class* holderHost = nestHostIfKnown(member.holder);
  if (accessorHost == nullptr || holderHost == nullptr) {
    return MemberAccess::NeedsNestHosts;
  }
  return accessorHost == holderHost ? MemberAccess::Allowed : MemberAccess::Denied;
}

bool canAccessMember(Thread& thread, Class& accessor, const MemberReference& member) {
  const MemberAccess access = peekMemberAccess(accessor, member);
  return access == MemberAccess::NeedsNestHosts ? areNestmates(thread, accessor, member.holder)
                                                : access == MemberAccess::Allowed;
}

MemberReference referenceTo(Class& referenced, const Field& field) {
  return {.referenced = referenced, .holder = *field.holder, .access = field.access};
}

MemberReference referenceTo(Class& referenced, const Method& method) {
  const bool isArrayClone = referenced.isArray() && method.name->view() == "clone";
  return {.referenced = referenced,
          .holder = *method.holder,
          .access = isArrayClone ? AccessFlags{AccessFlags::kPublic} : method.access};
}

void checkFieldAccess(Thread& thread, Class& accessor, Class& referenced, const Field& field) {
  if (!canAccessMember(thread, accessor, referenceTo(referenced, field))) {
    throwNew(thread, kIllegalAccessError,
             fmt::format("class {} tried to access {}field {}.{} {}", accessor.externalName(),
                         restrictionOf(field.access), field.holder->externalName(), field.name->view(),
                         explainDenial(accessor, *field.holder, field.access)));
  }
}

void checkMethodAccess(Thread& thread, Class& accessor, Class& referenced, const Method& method) {
  if (!canAccessMember(thread, accessor, referenceTo(referenced, method))) {
    throwNew(thread, kIllegalAccessError,
             fmt::format("class {} tried to access {}{}method '{}' {}", accessor.externalName(),
                         method.access.isAbstract() ? "abstract " : "", restrictionOf(method.access),
                         method.externalName(), explainDenial(accessor, *method.holder, method.access)));
  }
}

Class& nestHostOf(Thread& thread, Class& klass) {
  if (Class* host = nestHostIfKnown(klass)) {
    return *host;
  }
  try {
    resolveClass(thread, klass, klass.declaration.nestHostIndex);
    return *nestHostIfKnown(klass);
  } catch (const JavaThrow&) {
    if (isPending(thread, kVirtualMachineError)) {
      throw;
    }
    takeException(thread);
    return *klass.nestHost.setOnce(&klass);
  }
}

bool areNestmates(Thread& thread, Class& first, Class& second) {
  return &first == &second || &nestHostOf(thread, first) == &nestHostOf(thread, second);
}

}  // namespace shunt
