#include "runtime/linker/definition.h"

#include <fmt/core.h>

#include <atomic>
#include <chrono>

#include "runtime/heap/metadata_room.h"
#include "runtime/linker/access.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/class_builder.h"
#include "runtime/linker/class_file_hook.h"
#include "runtime/linker/class_table.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/modules.h"
#include "runtime/linker/supertypes.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/descriptor.h"
#include "runtime/model/metadata_roots.h"
#include "runtime/model/unloading.h"
#include "runtime/sitelog/events.h"
#include "runtime/support/options.h"
#include "runtime/support/statistics.h"
#include "runtime/support/uptime.h"
#include "runtime/support/vm_output.h"

namespace shunt {
namespace {

constinit KnownField parallelLockMap{"java/lang/ClassLoader", "parallelLockMap",
                                     "Ljava/util/concurrent/ConcurrentHashMap;"};
constinit KnownMethod addClass{"java/lang/ClassLoader", "addClass", "(Ljava/lang/Class;)V"};

using TransformedBytes = std::optional<std::vector<uint8_t>>;

TransformedBytes offerToAgents(Thread& thread, const Loader& loader, const ClassDefinition& definition) {
  const ClassFileHook hook = classFileHook;
  return hook == nullptr || definition.isHidden ? std::nullopt : hook(thread, loader, definition);
}

ClassFile parse(Thread& thread, const Loader& loader, const ClassDefinition& definition,
                const TransformedBytes& transformed, bool isTrusted) {
  try {
    return parseClassFile(transformed ? *transformed : definition.bytes,
                          {.expectedName = definition.expectedName.value_or(""),
                           .trusted = isTrusted && !transformed,
                           .privileged = definition.honoursVmAnnotations || loader.isPrivileged(),
                           .enablePreview = options.enablePreview});
  } catch (const ClassFileError& error) {
    if (Loader::boot().findClass(known::throwable.name) == nullptr) {
      throw;
    }
    throwNew(thread, error.javaClassName(), error.what());
  }
}

const Symbol* chooseHiddenName(Realm& realm, std::string_view name) {
  const uint32_t number = std::atomic_ref(MetadataRoots::get().hiddenClassCount).fetch_add(1);
  return realm.intern(fmt::format("{}+0x{:016x}", name, number));
}

const Symbol* chooseName(Thread& thread, const Loader& loader, Realm& realm, const ClassDefinition& definition,
                         const ClassFile& file) {
  const std::string_view name = definition.expectedName.value_or(file.name);
  if (!definition.isHidden && name != file.name) {
    throwNew(thread, kNoClassDefFoundError, fmt::format("{} (wrong name: {})", name, file.name));
  }
  if (name.starts_with("java/") && !loader.isPrivileged()) {
    throwNew(thread, "java/lang/SecurityException", "Prohibited package name: " + dottedName(packageNameOf(name)));
  }
  return definition.isHidden ? chooseHiddenName(realm, name) : realm.intern(name);
}

void printClassEvent(std::string_view tag, std::string_view text) {
  const std::chrono::duration<double> seconds = uptime();
  writeLog(LogTopic::ClassLoading, fmt::format("[{:.3f}s][info][class,{}] {}\n", seconds.count(), tag, text));
}

void reportUnloaded() {
  forEachDyingClass([](const Class& klass) {
    if (options.verboseClass && !klass.isArray()) {
      printClassEvent("unload", "unloading class " + klass.externalName());
    }
  });
}

const UnloadingListener unloadingReporter(reportUnloaded);

// Where a class comes from, beyond what its definition says.
struct Origin {
  bool isTrusted = false;
  Module* module = nullptr;  // for a package that is new; null is the loader's default
};

// The accessors that reflection generates break the rules on purpose. So may an agent that rewrites a class of the boot
// loader, since HotSpot does not verify those.
bool needsVerification(const Class& draft, const Origin& origin, bool isTransformed) {
  const bool isTrusted = origin.isTrusted && (!isTransformed || draft.loader->isBoot());
  return (isTrusted ? options.bytecodeVerificationLocal : options.bytecodeVerificationRemote) &&
         !bypassesAccessControl(draft);
}

// The platform and application loaders read some of the JDK's modules.
bool isFromModuleImage(const Loader& loader, const ClassDefinition& definition) {
  return definition.source.starts_with("jrt:/") && !loader.isBoot() && loader.isBuiltIn();
}

// Threads that race for one name each make a class, and the first to publish wins. So no thread waits for another
// while it loads supertypes, and a deadlock cannot come from here.
struct Outcome {
  Class& klass;
  bool isNew;
};

Outcome define(Thread& thread, Loader& loader, const ClassDefinition& definition, const Origin& origin) {
  const TransformedBytes transformed = offerToAgents(thread, loader, definition);
  const ClassFile file = parse(thread, loader, definition, transformed, origin.isTrusted);
  Realm& realm = definition.isWeak && options.classUnloading ? Realm::createWithin(loader) : loader;
  const RealmPin pin(&realm);
  auto draft = Class();
  draft.mortalRealm = realm.isMortal() ? &realm : nullptr;
  draft.name = chooseName(thread, loader, realm, definition, file);
  draft.loader = &loader;
  draft.package = &packageFor(loader, packageNameOf(draft.name->view()), origin.module);
  draft.access = {file.accessFlags};
  draft.isHidden = definition.isHidden;
  draft.nestHost.set(definition.nestHost);
  if (definition.nestHost != nullptr) {
    realm.keepLoaded(*definition.nestHost);
  }
  std::vector<Class*> interfaces = loadSupertypes(thread, draft, file, origin.isTrusted);
  draft.directInterfaces = interfaces;
  draft.needsVerification = needsVerification(draft, origin, transformed.has_value());
  if (Class* earlier = loader.findClass(draft.name)) {
    return {.klass = *earlier, .isNew = false};
  }

  Class& klass = buildClass(draft, file);
  createMirror(thread, klass, definition.protectionDomain, definition.classData);
  Class& winner = publishClass(klass);
  if (&winner == &klass) {
    reportLoaded(klass, definition.source);
  }
  return {.klass = winner, .isNew = &winner == &klass};
}

}  // namespace

void throwDuplicate(Thread& thread, const Loader& loader, const Class& klass) {
  const char* kind = klass.access.isAbstract() ? "abstract class" : "class";
  const Loader& definer = *klass.loader;
  const std::string parent = definer.isBuiltIn() ? "" : ", parent loader " + describeLoader(parentOf(definer));
  throwNew(thread, kLinkageError,
           fmt::format("loader {} attempted duplicate {} definition for {}. ({}{})", describeLoader(loader),
                       klass.isInterface() ? "interface" : kind, klass.externalName(), describeModule(klass), parent));
}

void reportLoaded(const Class& klass, std::string_view source) {
  statistics.classesLoaded.add();
  sitelog::logLoaded(klass, source);
  if (options.verboseClass) {
    printClassEvent("load", fmt::format("{} source: {}", klass.externalName(), source));
  }
}

LoaderLock::LoaderLock(Thread& thread, const Loader& loader) {
  if (!loader.isBoot() && parallelLockMap.objectOf(loader.object()) == nullptr) {
    lock_.emplace(thread, Handle(loader.objectCell));
  }
}

Class& defineBootClass(Thread& thread, std::string_view name, const FoundClass& found, Module& module) {
  ClassDefinition definition;
  definition.bytes = found.bytes;
  definition.expectedName = name;
  definition.source = found.source;
  return define(thread, Loader::boot(), definition, {.isTrusted = found.inImage, .module = &module}).klass;
}

Class& defineClass(Thread& thread, Loader& loader, const ClassDefinition& definition) {
  const HandleScope scope(thread);
  collectIfMetadataHasGrown(thread);
  requireRoomForClass(thread, loader);
  // The library's own lambda forms and lambdas are as trusted as the module image. A hidden class races with nobody.
  if (definition.isHidden) {
    return define(thread, loader, definition, {.isTrusted = loader.isBoot() || definition.isWrittenByVm}).klass;
  }
  const LoaderLock lock(thread, loader);
  const Outcome outcome = define(thread, loader, definition, {.isTrusted = isFromModuleImage(loader, definition)});
  if (!outcome.isNew) {
    throwDuplicate(thread, loader, outcome.klass);
  }
  if (!loader.isBoot()) {
    callKnown(thread, addClass, {Handle(loader.objectCell), Handle(outcome.klass.mirrorCell)});
  }
  return outcome.klass;
}

}  // namespace shunt
