#include <fmt/core.h>

#include "runtime/heap/heap.h"
#include "runtime/linker/access.h"
#include "runtime/linker/modules.h"
#include "runtime/linker/objects.h"
#include "runtime/model/descriptor.h"
#include "runtime/model/known.h"

namespace shunt {
namespace {

constinit KnownField loaderNameAndId{"java/lang/ClassLoader", "nameAndId", "Ljava/lang/String;"};

// The JDK's modules all have the JDK's version, so messages leave it out.
bool showsVersion(const Module& module) {
  const std::string_view location = module.location == nullptr ? "" : module.location->view();
  return module.version != nullptr && !location.starts_with("jrt:/java.") && !location.starts_with("jrt:/jdk.");
}

// "module m@1.0 of loader 'app'".
std::string describePlace(const Class& klass) {
  const Module& module = *klass.package->module;
  std::string name = module.name == nullptr ? "unnamed module" : fmt::format("module {}", module.name->view());
  if (showsVersion(module)) {
    name += fmt::format("@{}", module.version->view());
  }
  return fmt::format("{} of loader {}", name, describeLoader(*klass.loader));
}

// "module m", or "unnamed module @0x1b6d3586".
std::string identify(const Module& module) {
  if (module.name != nullptr) {
    return fmt::format("module {}", module.name->view());
  }
  Object* object = decode(*module.objectCell);
  return fmt::format("unnamed module @0x{:x}", object == nullptr ? 0 : identityHash(*Thread::current(), object));
}

}  // namespace

std::string describeLoader(const Loader& loader) {
  if (loader.isBoot()) {
    return "'bootstrap'";
  }
  Object* nameAndId = loaderNameAndId.objectOf(loader.object());
  return nameAndId == nullptr ? loader.object()->klass().externalName() : toModifiedUtf8(nameAndId);
}

std::string describeModule(const Class& klass) {
  return fmt::format("{} is in {}", klass.externalName(), describePlace(klass));
}

std::string describeModules(const Class& first, const Class& second) {
  if (first.package->module == second.package->module) {
    return fmt::format("{} and {} are in {}", first.externalName(), second.externalName(), describePlace(first));
  }
  return fmt::format("{}; {}", describeModule(first), describeModule(second));
}

std::string explainClassAccess(const Class& accessor, const Class& target) {
  if (target.isArray()) {
    return explainClassAccess(accessor, *target.component);
  }
  if (!target.access.isPublic()) {
    return fmt::format("failed to access class {} from class {} ({})", target.externalName(), accessor.externalName(),
                       describeModules(target, accessor));
  }
  const std::string from = identify(*accessor.package->module);
  const std::string to = identify(*target.package->module);
  const std::string reason =
      readsModule(*accessor.package->module, *target.package->module)
          ? fmt::format("{} does not export {} to {}", to, dottedName(target.package->name->view()), from)
          : fmt::format("{} does not read {}", from, to);
  return fmt::format("class {} (in {}) cannot access class {} (in {}) because {}", accessor.externalName(), from,
                     target.externalName(), to, reason);
}

}  // namespace shunt
