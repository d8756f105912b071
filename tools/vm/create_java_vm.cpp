// The three functions through which a launcher, or any other program, starts the VM.

#include <dlfcn.h>
#include <jni.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "runtime/jdk/entry.h"
#include "runtime/jdk/jni/invocation.h"
#include "runtime/support/command_line.h"
#include "runtime/support/options.h"
#include "runtime/support/vm_output.h"
#include "tools/vm/foreign_launcher.h"
#include "tools/vm/start.h"

namespace shunt {
namespace {

// The start of JNI 1.1's arguments, through which the launcher still asks how large a stack to make for `main`.
struct LegacyInitArgs {
  jint version;
  char** properties;
  jint checkSource;
  jint nativeStackSize;
  jint javaStackSize;
};

std::atomic<bool> wasCreated = false;

// This library is HOME/lib/server/libjvm.so.
std::string findJavaHome() {
  Dl_info library{};
  std::array<char, PATH_MAX> home{};
  dladdr(&wasCreated, &library);
  const std::string path = library.dli_fname;
  if (realpath((path.substr(0, path.rfind('/')) + "/../..").c_str(), home.data()) == nullptr) {
    throw std::runtime_error("Shunt cannot find the JDK that holds " + path + ".");
  }
  return home.data();
}

template <typename Function>
bool takeHook(const JavaVMOption& option, std::string_view name, Function*& hook) {
  if (option.optionString == name) {
    hook = reinterpret_cast<Function*>(option.extraInfo);
  }
  return option.optionString == name;
}

// JNI's hooks arrive among the options.
std::vector<std::string> takeOptions(const JavaVMInitArgs& request) {
  std::vector<std::string> arguments;
  for (const JavaVMOption& option : std::span(request.options, request.nOptions)) {
    if (!takeHook(option, "vfprintf", hostHooks.vfprintf) && !takeHook(option, "exit", hostHooks.exit) &&
        !takeHook(option, "abort", hostHooks.abort)) {
      arguments.emplace_back(option.optionString);
    }
  }
  return arguments;
}

// JNI 1.1 had arguments of another shape.
bool takesOptions(jint version) {
  return version != JNI_VERSION_1_1 && JVM_IsSupportedJNIVersion(version) != JNI_FALSE;
}

}  // namespace

SHUNT_EXPORT jint JNI_GetDefaultJavaVMInitArgs(void* arguments) {
  const jint version = static_cast<JavaVMInitArgs*>(arguments)->version;
  if (version == JNI_VERSION_1_1) {
    static_cast<LegacyInitArgs*>(arguments)->javaStackSize = static_cast<jint>(Thread::osStackSize(options.stackSize));
  }
  return takesOptions(version) ? JNI_OK : JNI_EVERSION;
}

SHUNT_EXPORT jint JNI_CreateJavaVM(JavaVM** vm, void** env, void* arguments) {
  const auto& request = *static_cast<JavaVMInitArgs*>(arguments);
  if (!takesOptions(request.version)) {
    return JNI_EVERSION;
  }
  if (wasCreated.exchange(true)) {
    return JNI_EEXIST;
  }
  try {
    const std::string javaHome = findJavaHome();
    replaceForeignLauncher(javaHome);
    *env = envOf(startVm(javaHome, takeOptions(request), request.ignoreUnrecognized != JNI_FALSE));
    *vm = javaVm();
    return JNI_OK;
  } catch (const std::runtime_error& error) {
    printText(stderr, std::string("Error: ") + error.what() + "\n");
    // Bad options leave nothing behind, so the host may try again with others.
    wasCreated = dynamic_cast<const CommandLineError*>(&error) == nullptr || Thread::current() != nullptr;
    return JNI_ERR;
  }
}

SHUNT_EXPORT jint JNI_GetCreatedJavaVMs(JavaVM** vms, jsize capacity, jsize* count) {
  if (isVmAlive() && capacity > 0) {
    vms[0] = javaVm();
  }
  if (count != nullptr) {
    *count = isVmAlive() ? 1 : 0;
  }
  return JNI_OK;
}

}  // namespace shunt
