#include "runtime/linker/package_access.h"

#include "runtime/linker/calls.h"
#include "runtime/linker/injected_fields.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/loader.h"

namespace shunt {
namespace {

constinit KnownMethod loaderCheckPackageAccess{"java/lang/ClassLoader", "checkPackageAccess",
                                               "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"};

// The security manager's own code names classes too.
thread_local bool isChecking = false;

}  // namespace

bool mayRestrictPackages(const Class& accessor) {
  if (accessor.loader->isBoot()) {
    return false;
  }
  static const Symbol* const name = Symbol::intern("java/lang/SecurityManager");
  const Class* securityManager = Loader::boot().findClass(name);
  return securityManager != nullptr && securityManager->isInitialized();
}

void checkPackageAccess(Thread& thread, const Loader& loader, const Class& accessor, const Class& target) {
  if (loader.isBoot() || isChecking || !mayRestrictPackages(accessor)) {
    return;
  }
  isChecking = true;
  catchJava(thread, [&] {
    const Handle domain(thread, injected::protectionDomain.objectOf(accessor.mirror()));
    if (!domain.isNull()) {
      callKnown(thread, loaderCheckPackageAccess, {Handle(loader.objectCell), Handle(target.mirrorCell), domain});
    }
  });
  isChecking = false;
  rethrowPending(thread);
}

}  // namespace shunt
