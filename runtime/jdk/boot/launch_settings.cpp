// What the class library asks about the command line: properties, arguments and assertions.

#include <algorithm>
#include <cstdlib>

#include "runtime/jdk/boot/boot.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/native_methods.h"
#include "runtime/jdk/object_building.h"
#include "runtime/linker/executors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"

namespace shunt {
namespace {

#ifdef __aarch64__
#define SHUNT_MULTIARCH "aarch64-linux-gnu"
#else
#define SHUNT_MULTIARCH "x86_64-linux-gnu"
#endif

// Where Debian's JDK looks for JNI libraries.
constexpr const char* kSystemLibraryPath =
    "/usr/java/packages/lib:/usr/lib/" SHUNT_MULTIARCH "/jni:/lib/" SHUNT_MULTIARCH ":/usr/lib/" SHUNT_MULTIARCH
    ":/usr/lib/jni:/lib:/usr/lib";

constexpr const char* kDirectives = "java/lang/AssertionStatusDirectives";
constinit KnownClass directivesClass{kDirectives};
constinit KnownField directiveClasses{kDirectives, "classes", "[Ljava/lang/String;"};
constinit KnownField directiveClassEnabled{kDirectives, "classEnabled", "[Z"};
constinit KnownField directivePackages{kDirectives, "packages", "[Ljava/lang/String;"};
constinit KnownField directivePackageEnabled{kDirectives, "packageEnabled", "[Z"};
constinit KnownField directiveDefault{kDirectives, "deflt", "Z"};

std::string libraryPath() {
  const char* inherited = std::getenv("LD_LIBRARY_PATH");
  return (inherited != nullptr ? std::string(inherited) + ":" : "") + kSystemLibraryPath;
}

const char* executionMode() {
  if (executors.compiler == nullptr) {
    return "interpreted mode";
  }
  return options.compileEverything ? "compiled mode" : "mixed mode";
}

// The library keeps the last value of each key.
std::vector<SystemProperty> systemProperties() {
  const Launch& launch = currentLaunch();
  std::vector<SystemProperty> properties = {
      {"java.home", launch.javaHome},
      {"java.class.path", ""},
      {"java.library.path", libraryPath()},
      {"sun.boot.library.path", launch.javaHome + "/lib"},
      {"java.vm.name", "Shunt 64-Bit VM for OpenJDK"},
      {"java.vm.vendor", "The Shunt project"},
      {"java.vm.version", launch.vmVersion},
      {"java.vm.info", executionMode()},
      {"java.vm.specification.name", "Java Virtual Machine Specification"},
      {"java.vm.specification.vendor", "Oracle Corporation"},
      {"java.vm.specification.version", "17"},
      {"jdk.debug", "release"},
  };
  // Without this property there is no CompilationMXBean.
  if (options.tieredStopAtLevel != 0) {
    properties.push_back({"sun.management.compiler", "Shunt Tiered Compilers"});
  }
  std::ranges::copy(launch.commandLine.properties, std::back_inserter(properties));
  return properties;
}

// The command line is in the encoding of the locale, which libjava knows.
jobjectArray newPlatformStrings(JNIEnv* env, const std::vector<std::string>& texts) {
  const auto newPlatformString =
      reinterpret_cast<jstring (*)(JNIEnv*, const char*)>(findInLibjava("JNU_NewStringPlatform"));
  const auto count = static_cast<jsize>(texts.size());
  jobjectArray array = env->NewObjectArray(count, env->FindClass("java/lang/String"), nullptr);
  for (jsize i = 0; i < count && env->ExceptionCheck() == JNI_FALSE; i++) {
    jstring text = newPlatformString(env, texts[i].c_str());
    env->SetObjectArrayElement(array, i, text);
    env->DeleteLocalRef(text);
  }
  return array;
}

const AssertionSwitch* findLast(const std::vector<AssertionSwitch>& switches, std::string_view name) {
  const auto found = std::ranges::find(switches.rbegin(), switches.rend(), name, &AssertionSwitch::name);
  return found == switches.rend() ? nullptr : &*found;
}

std::string_view enclosingPackage(std::string_view name) {
  const size_t dot = name.rfind('.');
  return name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

// The switch for the class wins, then the one for its nearest package.
bool areAssertionsEnabled(const Class& klass) {
  const AssertionSwitches& switches = currentLaunch().commandLine.assertions;
  const std::string name = klass.externalName();
  const AssertionSwitch* found = findLast(switches.classes, name);
  for (std::string_view package = enclosingPackage(name); found == nullptr;) {
    found = findLast(switches.packages, package);
    package = enclosingPackage(package);
    if (package.empty()) {
      break;
    }
  }
  if (found != nullptr) {
    return found->enabled;
  }
  return klass.loader->isBoot() ? switches.systemDefault : switches.userDefault;
}

void setDirectives(Thread& thread, Handle directives, const KnownField& namesField, const KnownField& enabledField,
                   const std::vector<AssertionSwitch>& switches) {
  const auto nameOf = [&](const AssertionSwitch& option) { return newString(thread, option.name); };
  setField(directives, namesField, newArrayOf(thread, known::string.get(), switches, nameOf));
  Array* enabled = newArray(thread, primitiveArrayClass(BasicType::Boolean), static_cast<int32_t>(switches.size()));
  std::ranges::transform(switches, enabled->elements<bool>().begin(), &AssertionSwitch::enabled);
  setField(directives, enabledField, enabled);
}

}  // namespace

SHUNT_EXPORT jobjectArray JVM_GetProperties(JNIEnv* env) {
  std::vector<std::string> keysAndValues;
  for (const auto& [key, value] : systemProperties()) {
    keysAndValues.push_back(key);
    keysAndValues.push_back(value);
  }
  return newPlatformStrings(env, keysAndValues);
}

SHUNT_EXPORT jobjectArray JVM_GetVmArguments(JNIEnv* env) {
  return newPlatformStrings(env, currentLaunch().commandLine.inputArguments);
}

SHUNT_EXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv* env, jclass /*unused*/, jclass mirror) {
  return enterVm<jboolean>(env, [&](Thread&) { return areAssertionsEnabled(classOf(mirror)); });
}

SHUNT_EXPORT jobject JVM_AssertionStatusDirectives(JNIEnv* env, jclass /*unused*/) {
  return enterVm<jobject>(env, [](Thread& thread) {
    const AssertionSwitches& switches = currentLaunch().commandLine.assertions;
    const Handle directives = newBlankInstance(thread, directivesClass);
    setDirectives(thread, directives, directiveClasses, directiveClassEnabled, switches.classes);
    setDirectives(thread, directives, directivePackages, directivePackageEnabled, switches.packages);
    directiveDefault.of<bool>(directives.get()) = switches.userDefault;
    return directives.get();
  });
}

}  // namespace shunt
