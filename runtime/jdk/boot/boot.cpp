#include "runtime/jdk/boot/boot.h"

#include <unistd.h>

#include <algorithm>
#include <initializer_list>
#include <stdexcept>

#include "runtime/jdk/builtins/fast_math.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/jni/invocation.h"
#include "runtime/jdk/known_members.h"
#include "runtime/jdk/signals/faults.h"
#include "runtime/jdk/signals/signals.h"
#include "runtime/jdk/snapshot/library_state.h"
#include "runtime/jdk/stacks/callers.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/genesis.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/throwables.h"

namespace shunt {
namespace {

constexpr const char* kUnsafeConstants = "jdk/internal/misc/UnsafeConstants";

constinit KnownField addressSize{kUnsafeConstants, "ADDRESS_SIZE0", "I"};
constinit KnownField pageSize{kUnsafeConstants, "PAGE_SIZE", "I"};
constinit KnownField unalignedAccess{kUnsafeConstants, "UNALIGNED_ACCESS", "Z"};

Launch theLaunch;

void initialize(Thread& thread, std::initializer_list<const char*> classNames) {
  for (const char* name : classNames) {
    initializeClass(thread, loadClass(thread, Loader::boot(), name));
  }
}

// The initialiser writes zeros, which are right for the byte order and for the lack of cache line flushing.
void setUnsafeConstants(Thread& thread) {
  Class& constants = loadClass(thread, Loader::boot(), kUnsafeConstants);
  initializeClass(thread, constants);
  addressSize.of<int32_t>(constants.mirror()) = sizeof(void*);
  pageSize.of<int32_t>(constants.mirror()) = getpagesize();
  unalignedAccess.of<bool>(constants.mirror()) = true;
}

// The library's initialisers depend on each other in cycles, and this is the order that they are written for.
// False if the module system has failed, and has said why.
bool runBootSequence(Thread& thread) {
  installFastMath(thread);
  preparePrivilegedFrames(thread);
  initialize(thread, {"java/lang/String", "java/lang/System", "java/lang/Class"});
  preallocateErrors(thread);
  createMainThread(thread);
  initialize(thread, {"java/lang/Module"});
  setUnsafeConstants(thread);
  initialize(thread, {"java/lang/reflect/Method", "java/lang/ref/Finalizer"});
  callKnown(thread, known::startCoreLibrary, {});
  createSignalThread(thread);
  if (options.sharing != Sharing::Dump) {
    startSignalThread(thread);
  }
  initialize(thread, {"java/lang/invoke/MethodHandle", "java/lang/invoke/ResolvedMethodName",
                      "java/lang/invoke/MemberName", "java/lang/invoke/MethodHandleNatives"});
  if (callKnown(thread, known::startModuleSystem, {/*printToStderr=*/false, /*printStackTrace=*/false}).asInt() !=
      JNI_OK) {
    return false;
  }
  callKnown(thread, known::startSystemLoader, {});
  return true;
}

}  // namespace

const std::string* Launch::findProperty(std::string_view key) const {
  const auto found = std::ranges::find(commandLine.properties, key, &SystemProperty::key);
  return found == commandLine.properties.end() ? nullptr : &found->value;
}

void setLaunch(Launch launch) {
  theLaunch = std::move(launch);
}

void bootClassLibrary(Thread& thread, bool isRestored) {
  installFaultHandlers();
  if (!isRestored) {
    createFirstClasses(thread);
  }
  const auto start = [&] { return isRestored ? snapshot::meetProcess(thread) : runBootSequence(thread); };
  if (!catchJava(thread, start)) {
    throw std::runtime_error(thread.hasPendingException()
                                 ? "The class library could not start: " + describeThrowable(takeException(thread))
                                 : "The module system could not start.");
  }
}

const Launch& currentLaunch() {
  return theLaunch;
}

// Nothing has to happen between the shutdown hooks and the halt.
SHUNT_EXPORT void JVM_BeforeHalt() {}

SHUNT_EXPORT void JVM_Halt(jint status) {
  exitProcess(status);
}

}  // namespace shunt
