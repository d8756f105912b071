#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <mutex>

#include "runtime/jdk/entry.h"
#include "runtime/linker/objects.h"
#include "runtime/support/machine.h"
#include "runtime/support/options.h"
#include "runtime/support/vm_output.h"

// What the JDK's libraries ask the VM about the operating system and about itself.
namespace shunt {

SHUNT_EXPORT jint JVM_ActiveProcessorCount() {
  // Programs ask often, and a container is rarely resized.
  static const uint32_t count = availableProcessors();
  return static_cast<jint>(count);
}

SHUNT_EXPORT jboolean JVM_IsUseContainerSupport() {
  return options.useContainerSupport ? JNI_TRUE : JNI_FALSE;
}

// Whether a long can be compared and exchanged atomically.
SHUNT_EXPORT jboolean JVM_SupportsCX8() {
  return std::atomic<int64_t>::is_always_lock_free ? JNI_TRUE : JNI_FALSE;
}

SHUNT_EXPORT jstring JVM_GetTemporaryDirectory(JNIEnv* env) {
  return enterVm<jstring>(env, [](Thread& thread) { return newString(thread, P_tmpdir); });
}

SHUNT_EXPORT char* JVM_NativePath(char* path) {
  return path;
}

// Native libraries.

SHUNT_EXPORT void* JVM_LoadLibrary(const char* path, jboolean throwsOnFailure) {
  void* library = dlopen(path, RTLD_LAZY);
  if (library == nullptr && throwsOnFailure != JNI_FALSE) {
    const std::string message = fmt::format("{}: {}", path, dlerror());
    enterVm(envOf(*Thread::current()),
            [&](Thread& thread) { throwNew(thread, "java/lang/UnsatisfiedLinkError", message); });
  }
  return library;
}

SHUNT_EXPORT void JVM_UnloadLibrary(void* library) {
  dlclose(library);
}

SHUNT_EXPORT void* JVM_FindLibraryEntry(void* library, const char* name) {
  return dlsym(library, name);
}

SHUNT_EXPORT jboolean JVM_IsSupportedJNIVersion(jint version) {
  constexpr std::array kVersions{JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                 JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10};
  return std::ranges::find(kVersions, version) != kVersions.end() ? JNI_TRUE : JNI_FALSE;
}

// Locks for native code, which takes them outside Java.

SHUNT_EXPORT std::recursive_mutex* JVM_RawMonitorCreate() {
  return new (std::nothrow) std::recursive_mutex;
}

SHUNT_EXPORT void JVM_RawMonitorDestroy(std::recursive_mutex* monitor) {
  delete monitor;
}

SHUNT_EXPORT jint JVM_RawMonitorEnter(std::recursive_mutex* monitor) {
  monitor->lock();
  return JNI_OK;
}

SHUNT_EXPORT void JVM_RawMonitorExit(std::recursive_mutex* monitor) {
  monitor->unlock();
}

// Class data sharing is off, so there is no archive to write or to take static fields from.

SHUNT_EXPORT jboolean JVM_IsSharingEnabled(JNIEnv* /*env*/) {
  return JNI_FALSE;
}

SHUNT_EXPORT jboolean JVM_IsCDSDumpingEnabled(JNIEnv* /*env*/) {
  return JNI_FALSE;
}

SHUNT_EXPORT jboolean JVM_IsDumpingClassList(JNIEnv* /*env*/) {
  return JNI_FALSE;
}

// Seeds the order of Set.of and Map.of; 0 leaves that to the clock. Under -Xbatch each run must take the same paths.
SHUNT_EXPORT jlong JVM_GetRandomSeedForDumping() {
  return options.backgroundCompilation ? 0 : 1;
}

SHUNT_EXPORT void JVM_InitializeFromArchive(JNIEnv* /*env*/, jclass /*mirror*/) {}

// Formatting. Unlike the C library's, these give -1 for text that does not fit.

SHUNT_EXPORT int jio_vsnprintf(char* buffer, size_t size, const char* format, va_list arguments) {
  if (static_cast<ptrdiff_t>(size) <= 0) {
    return -1;
  }
  const int length = std::vsnprintf(buffer, size, format, arguments);
  return static_cast<size_t>(length) < size ? length : -1;
}

SHUNT_EXPORT int jio_snprintf(char* buffer, size_t size, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vsnprintf(buffer, size, format, arguments);
  va_end(arguments);
  return length;
}

SHUNT_EXPORT int jio_vfprintf(FILE* file, const char* format, va_list arguments) {
  return printFormatted(file, format, arguments);
}

SHUNT_EXPORT int jio_fprintf(FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vfprintf(file, format, arguments);
  va_end(arguments);
  return length;
}

}  // namespace shunt
