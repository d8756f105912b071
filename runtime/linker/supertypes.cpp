#include "runtime/linker/supertypes.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/linker/access.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/throwing.h"

namespace shunt {
namespace {

// Marks a class whose supertypes this thread is loading. Coming back to the same class means that they form a cycle.
class CycleGuard {
 public:
  CycleGuard(Thread& thread, const Class& draft) : draft_(draft), outer_(innermost_) {
    for (const CycleGuard* guard = outer_; guard != nullptr; guard = guard->outer_) {
      if (guard->draft_.name == draft.name && guard->draft_.loader == draft.loader) {
        throwNew(thread, "java/lang/ClassCircularityError", draft.name->view());
      }
    }
    innermost_ = this;
  }
  ~CycleGuard() { innermost_ = outer_; }
  CycleGuard(const CycleGuard&) = delete;
  CycleGuard& operator=(const CycleGuard&) = delete;

 private:
  static inline thread_local const CycleGuard* innermost_ = nullptr;

  const Class& draft_;
  const CycleGuard* outer_;
};

template <typename... Parts>
[[noreturn]] void throwIncompatible(Thread& thread, fmt::format_string<Parts...> format, Parts&&... parts) {
  throwNew(thread, kIncompatibleClassChangeError, fmt::format(format, std::forward<Parts>(parts)...));
}

bool permits(const Class& supertype, const Class& draft) {
  if (!supertype.declaration.isSealed) {
    return true;
  }
  if (supertype.package->module != draft.package->module ||
      (!draft.access.isPublic() && !arePackageMates(supertype, draft))) {
    return false;
  }
  return std::ranges::any_of(supertype.declaration.permittedSubclassIndices,
                             [&](uint16_t index) { return supertype.constants.classNameAt(index) == draft.name; });
}

void checkSupertypeAccess(Thread& thread, const Class& draft, const Class& supertype) {
  if (canAccessClass(draft, supertype)) {
    return;
  }
  if (supertype.access.isPublic()) {
    const char* check = supertype.isInterface() ? "superinterface" : "superclass access";
    throwNew(thread, kIllegalAccessError,
             fmt::format("{} check failed: {}", check, explainClassAccess(draft, supertype)));
  }
  const char* superclass = supertype.access.isAbstract() ? "abstract superclass" : "superclass";
  throwNew(thread, kIllegalAccessError,
           fmt::format("class {} cannot access its {} {} ({})", draft.externalName(),
                       supertype.isInterface() ? "superinterface" : superclass, supertype.externalName(),
                       describeModules(draft, supertype)));
}

// Deriving from the classes of jdk.internal.reflect lifts access control, so only reflection's own loaders may.
void checkReflectionSuperclass(Thread& thread, const Class& draft, const Class& super) {
  if (draft.loader->isBoot() || !super.loader->isBoot() || super.package->name->view() != "jdk/internal/reflect" ||
      draft.loader->kind == LoaderKind::Reflection) {
    return;
  }
  throwNew(thread, kIllegalAccessError,
           fmt::format("class {} loaded by {} cannot access jdk/internal/reflect superclass {}", draft.externalName(),
                       describeLoader(*draft.loader), super.externalName()));
}

void checkSuperclass(Thread& thread, const Class& draft, const Class& super) {
  if (super.isInterface()) {
    throwIncompatible(thread, "class {} has interface {} as super class", draft.externalName(), super.externalName());
  }
  if (super.access.isFinal()) {
    throwIncompatible(thread, "class {} cannot inherit from final class {}", draft.externalName(),
                      super.externalName());
  }
  if (!permits(super, draft)) {
    throwIncompatible(thread, "class {} cannot inherit from sealed class {}", draft.externalName(),
                      super.externalName());
  }
  checkReflectionSuperclass(thread, draft, super);
  checkSupertypeAccess(thread, draft, super);
}

void checkSuperinterface(Thread& thread, const Class& draft, const Class& interface) {
  if (!permits(interface, draft)) {
    throwIncompatible(thread, "class {} cannot {} sealed interface {}", draft.externalName(),
                      draft.isInterface() ? "extend" : "implement", interface.externalName());
  }
  checkSupertypeAccess(thread, draft, interface);
}

bool canBeOverridden(AccessFlags access) {
  return !access.has(AccessFlags::kPrivate | AccessFlags::kStatic);
}

bool redeclares(const ClassFile& file, const Method& inherited) {
  return std::ranges::any_of(file.methods, [&](const ParsedMethod& method) {
    return method.name == inherited.name->view() && method.descriptor == inherited.descriptor->view() &&
           canBeOverridden({method.accessFlags});
  });
}

void checkFinalMethods(Thread& thread, const Class& draft, const ClassFile& file) {
  for (const Class* super = draft.super; super != nullptr; super = super->super) {
    for (const Method& method : super->methods) {
      if (method.access.isFinal() && canBeOverridden(method.access) &&
          (!method.access.isPackagePrivate() || arePackageMates(draft, *super)) && redeclares(file, method)) {
        throwIncompatible(thread, "class {} overrides final method {}.{}{}", draft.externalName(),
                          super->externalName(), method.name->view(), method.descriptor->view());
      }
    }
  }
}

// Each class has a table of its superclasses, so a chain costs memory by the square of its length.
void checkDepth(Thread& thread, const Class& draft) {
  constexpr uint32_t kMostSuperclasses = 4096;
  uint32_t count = 0;
  for (const Class* super = draft.super; super != nullptr; super = super->super) {
    count++;
  }
  if (count > kMostSuperclasses) {
    throwNew(thread, kLinkageError,
             fmt::format("class {} has more than {} superclasses", draft.externalName(), kMostSuperclasses));
  }
}

}  // namespace

std::vector<Class*> loadSupertypes(Thread& thread, Class& draft, const ClassFile& file, bool isTrusted) {
  checkNativeStack(thread);
  const CycleGuard guard(thread, draft);
  std::vector<Class*> interfaces;
  for (const uint16_t index : file.interfaceIndices) {
    Class& interface = loadClass(thread, *draft.loader, file.text(index));
    if (!interface.isInterface()) {
      throwIncompatible(thread, "class {} can not implement {}, because it is not an interface ({})",
                        draft.externalName(), interface.externalName(), describeModule(interface));
    }
    interfaces.push_back(&interface);
  }
  if (!file.superName.empty()) {
    draft.super = &loadClass(thread, *draft.loader, file.superName);
    checkSuperclass(thread, draft, *draft.super);
    checkDepth(thread, draft);
  }
  for (const Class* interface : interfaces) {
    checkSuperinterface(thread, draft, *interface);
  }
  if (!isTrusted) {
    checkFinalMethods(thread, draft, file);
  }
  return interfaces;
}

}  // namespace shunt
