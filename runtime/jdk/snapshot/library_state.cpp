#include "runtime/jdk/snapshot/library_state.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "runtime/heap/barrier.h"
#include "runtime/jdk/boot/boot.h"
#include "runtime/jdk/known_members.h"
#include "runtime/jdk/signals/signals.h"
#include "runtime/jdk/snapshot/postponed_threads.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/throwing.h"

// The library is left to do the work: its first and third phases of boot run again, and so do the initialisers that
// look at the process. A class may be initialised twice because a snapshot holds no code that has seen its fields.
namespace shunt::snapshot {
namespace {

constexpr const char* kSystem = "java/lang/System";
constexpr const char* kVm = "jdk/internal/misc/VM";
constexpr const char* kLocale = "java/util/Locale";
constexpr const char* kClassLoaders = "jdk/internal/loader/ClassLoaders";
constexpr const char* kBootLoader = "jdk/internal/loader/BootLoader";
constexpr const char* kModuleBootstrap = "jdk/internal/module/ModuleBootstrap";
constexpr const char* kThreadGroup = "java/lang/ThreadGroup";
constexpr const char* kPrintStreamType = "Ljava/io/PrintStream;";
constexpr const char* kLocaleType = "Ljava/util/Locale;";

// These lose their static fields, and are initialised again at their next use.
constexpr auto kForgottenClasses = std::to_array<std::string_view>({
    "jdk/internal/util/StaticProperty",  // the user, and directories
    "java/io/File",                      // the working directory
    "java/io/FileDescriptor",            // whether the standard streams append
    "java/io/FileInputStream",           // this and the next two give libjava its field ids
    "java/io/FileOutputStream", "java/io/UnixFileSystem",
    "java/lang/Terminator",  // signal handlers
    "jdk/internal/misc/Signal",
    "java/lang/invoke/InnerClassLambdaMetafactory",  // the count in the names of lambdas
});

// These keep their static fields, and their initialisers are written to build on them.
constexpr auto kRefreshedClasses = std::to_array<std::string_view>({
    "java/util/ImmutableCollections",          // the seed of the iteration order
    "java/util/concurrent/ConcurrentHashMap",  // the number of processors
});

constinit std::array forgottenStatics{
    KnownField{kSystem, "props", "Ljava/util/Properties;"},
    KnownField{kSystem, "in", "Ljava/io/InputStream;"},
    KnownField{kSystem, "out", kPrintStreamType},
    KnownField{kSystem, "err", kPrintStreamType},
    KnownField{kSystem, "initialErrStream", kPrintStreamType},
    KnownField{kVm, "savedProps", "Ljava/util/Map;"},
    KnownField{"java/lang/ClassLoader", "scl", "Ljava/lang/ClassLoader;"},
    KnownField{"java/nio/charset/Charset", "defaultCharset", "Ljava/nio/charset/Charset;"},
    KnownField{kBootLoader, "JAVA_HOME", "Ljava/lang/String;"},
    KnownField{kLocale, "defaultLocale", kLocaleType},
    KnownField{kLocale, "defaultDisplayLocale", kLocaleType},
    KnownField{kLocale, "defaultFormatLocale", kLocaleType},
};

// Each binds native methods to addresses in libjava.
constinit std::array nativeRegistrars{
    KnownMethod{kSystem, "registerNatives", "()V"},
    KnownMethod{"java/lang/Class", "registerNatives", "()V"},
    KnownMethod{"java/lang/ClassLoader", "registerNatives", "()V"},
    KnownMethod{"java/lang/Thread", "registerNatives", "()V"},
    KnownMethod{kVm, "initialize", "()V"},
};

constexpr auto kPropertiesReadAgain = std::to_array<std::string_view>({
    "file.encoding",
    "java.class.path",
    "java.io.tmpdir",
    "java.library.path",
    "java.security.manager",
    "java.system.class.loader",
    "jdk.module.main",
    "sun.java.command",
    "sun.java.launcher",
    "sun.nio.MaxDirectMemorySize",
    "sun.stderr.encoding",
    "sun.stdout.encoding",
});
constexpr auto kPropertyFamiliesReadAgain = std::to_array<std::string_view>({
    "user.",
    "http.",
    "https.",
    "jdk.module.addexports.",
    "jdk.module.addopens.",
    "jdk.module.addreads.",
});

constinit KnownField initLevel{kVm, "initLevel", "I"};
constinit KnownField reflectionIsConfigured{"jdk/internal/reflect/ReflectionFactory", "initted", "Z"};
constinit KnownField bootLayer{kSystem, "bootLayer", "Ljava/lang/ModuleLayer;"};
constinit KnownField defaultLocale{kLocale, "defaultLocale", kLocaleType};
constinit KnownField bootLoaderHome{kBootLoader, "JAVA_HOME", "Ljava/lang/String;"};
constinit KnownField contextLoader{"java/lang/Thread", "contextClassLoader", "Ljava/lang/ClassLoader;"};

constinit KnownMethod setInitLevel{kVm, "initLevel", "(I)V"};
constinit KnownMethod logBootFailure{kSystem, "logInitException", "(ZZLjava/lang/String;Ljava/lang/Throwable;)V"};
constinit KnownMethod localeFromProperties{kLocale, "initDefault", "()Ljava/util/Locale;"};
constinit KnownMethod applicationLoader{kClassLoaders, "appClassLoader", "()Ljava/lang/ClassLoader;"};
constinit KnownMethod getProperty{kSystem, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;"};
constinit KnownMethod consumeAddedModules{kModuleBootstrap, "addModules", "()Ljava/util/Set;"};
constinit KnownMethod addReads{kModuleBootstrap, "addExtraReads", "(Ljava/lang/ModuleLayer;)V"};
constinit KnownMethod addExportsAndOpens{kModuleBootstrap, "addExtraExportsAndOpens", "(Ljava/lang/ModuleLayer;)Z"};
constinit KnownMethod removeFromGroup{kThreadGroup, "remove", "(Ljava/lang/Thread;)V"};
constinit KnownMethod countUnstarted{kThreadGroup, "addUnstarted", "()V"};

Object* staticsOf(const KnownField& field) {
  return Loader::boot().findClass(field.className)->mirror();
}

void uninitialize(std::string_view className, bool losesFields) {
  Class* klass = Loader::boot().findClass(className);
  if (klass == nullptr || !klass->isInitialized()) {
    return;
  }
  klass->state.set(ClassState::Linked);
  if (losesFields) {
    std::memset(&klass->mirror()->at<std::byte>(klass->staticReferencesOffset), 0,
                klass->mirrorSize - klass->staticReferencesOffset);
  }
}

// The first phase adds it again.
void takeMainThreadFromGroup(Thread& thread) {
  const Handle group(thread, known::threadGroup.objectOf(thread.javaThread()));
  callKnown(thread, removeFromGroup, {group, Handle(&thread.threadObject)});
  callKnown(thread, countUnstarted, {group});
}

void setApplicationClassPath(Thread& thread, Handle classPath) {
  callKnown(thread, known::setClassPath, {callForHandle(thread, applicationLoader, {}), classPath});
}

Handle propertyValue(Thread& thread, std::string_view key) {
  return callForHandle(thread, getProperty, {Handle(thread, newString(thread, key))});
}

// An empty class path means the working directory, unless the program is a module.
Handle classPathFromProperties(Thread& thread) {
  const Handle path = propertyValue(thread, "java.class.path");
  const bool isAbsent = toModifiedUtf8(path.get()).empty() && !propertyValue(thread, "jdk.module.main").isNull();
  return construct(thread, known::newClassPath, {isAbsent ? Handle() : path, /*skipEmpty=*/false});
}

bool hasModuleOptions() {
  return std::ranges::any_of(currentLaunch().commandLine.properties,
                             [](const SystemProperty& property) { return property.key.starts_with("jdk.module.add"); });
}

// The end of the second phase.
bool adjustModules(Thread& thread) {
  const Handle layer(thread, bootLayer.objectOf(staticsOf(bootLayer)));
  catchJava(thread, [&] {
    callKnown(thread, consumeAddedModules, {});
    callKnown(thread, addReads, {layer});
    callKnown(thread, addExportsAndOpens, {layer});
  });
  const Handle failure(thread, takeException(thread));
  if (!failure.isNull()) {
    const Handle message(thread, newString(thread, "Error occurred during initialization of boot layer"));
    callKnown(thread, logBootFailure, {/*printToStderr=*/false, /*printStackTrace=*/false, message, failure});
  }
  return failure.isNull();
}

}  // namespace

void forgetProcess(Thread& thread) {
  const HandleScope scope(thread);
  takeMainThreadFromGroup(thread);
  setApplicationClassPath(thread, Handle());
  initializeClass(thread, loadClass(thread, Loader::boot(), kLocale));

  for (const KnownField& field : forgottenStatics) {
    field.of<Ref>(staticsOf(field)) = Ref::Null;
  }
  contextLoader.of<Ref>(thread.javaThread()) = Ref::Null;
  initLevel.of<int32_t>(staticsOf(initLevel)) = 0;
  reflectionIsConfigured.of<bool>(staticsOf(reflectionIsConfigured)) = false;
  for (const std::string_view name : kForgottenClasses) {
    uninitialize(name, /*losesFields=*/true);
  }
  for (const std::string_view name : kRefreshedClasses) {
    uninitialize(name, /*losesFields=*/false);
  }
}

bool meetProcess(Thread& thread) {
  constexpr int32_t kModuleSystemIsReady = 2;
  const HandleScope scope(thread);
  for (const KnownMethod& registrar : nativeRegistrars) {
    callKnown(thread, registrar, {});
  }
  callKnown(thread, known::startCoreLibrary, {});
  const Object* locale = callKnown(thread, localeFromProperties, {}).asObject();
  storeReference(staticsOf(defaultLocale), defaultLocale, locale);
  const Handle home = propertyValue(thread, "java.home");
  storeReference(staticsOf(bootLoaderHome), bootLoaderHome, home.get());
  startPostponedThreads(thread);
  startSignalThread(thread);

  setApplicationClassPath(thread, classPathFromProperties(thread));
  if (hasModuleOptions() && !adjustModules(thread)) {
    return false;
  }
  callKnown(thread, setInitLevel, {kModuleSystemIsReady});
  callKnown(thread, known::startSystemLoader, {});
  return true;
}

bool isReadAgain(std::string_view property) {
  return std::ranges::find(kPropertiesReadAgain, property) != kPropertiesReadAgain.end() ||
         std::ranges::any_of(kPropertyFamiliesReadAgain,
                             [property](std::string_view family) { return property.starts_with(family); });
}

}  // namespace shunt::snapshot
