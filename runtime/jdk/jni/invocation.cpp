#include "runtime/jdk/jni/invocation.h"

#include <string>

#include "runtime/jdk/jni/functions.h"
#include "runtime/jdk/jni/local_frame.h"
#include "runtime/jdk/known_members.h"
#include "runtime/jdk/signals/signals.h"
#include "runtime/jdk/threads/java_threads.h"
#include "runtime/linker/async_requests.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "runtime/sitelog/counting.h"
#include "runtime/support/options.h"
#include "runtime/support/snapshot_state.h"

namespace shunt {
namespace {

constexpr const char* kThreadGroup = "java/lang/ThreadGroup";

constinit KnownMethod newUnnamedThread{"java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"};
constinit KnownMethod newSystemGroup{kThreadGroup, "<init>", "()V"};
constinit KnownMethod newGroup{kThreadGroup, "<init>", "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
constinit KnownMethod runShutdownHooks{"java/lang/Shutdown", "shutdown", "()V"};

SHUNT_SNAPSHOT_STATE Ref* mainGroup = nullptr;
std::atomic<bool> isAlive = false;

// `name` may be null. The constructor reads the current thread, so the object is bound first.
Handle createJavaThread(Thread& thread, Handle group, const char* name, bool isDaemon) {
  Class& klass = loadKnown(thread, known::thread);
  initializeClass(thread, klass);
  const Handle text(thread, name == nullptr ? nullptr : newString(thread, name));
  const Handle javaThread(thread, newInstance(thread, klass));
  bindJavaThread(thread, javaThread.get(), isDaemon);
  callKnown(thread, name == nullptr ? newUnnamedThread : known::newNamedThread, {javaThread, group, text});
  // The constructor has reset it.
  known::threadDaemon.of<bool>(javaThread.get()) = isDaemon;
  return javaThread;
}

jint getEnv(JavaVM* /*vm*/, void** env, jint version) {
  *env = nullptr;
  if (Thread::current() == nullptr) {
    return JNI_EDETACHED;
  }
  if (JVM_IsSupportedJNIVersion(version) == JNI_FALSE) {
    return JNI_EVERSION;
  }
  *env = envOf(*Thread::current());
  return JNI_OK;
}

jint detachCurrentThread(JavaVM* /*vm*/) {
  Thread* thread = Thread::current();
  if (thread == nullptr) {
    return JNI_OK;
  }
  if (thread->segment != nullptr) {
    return JNI_ERR;
  }
  enterJava(*thread);
  popAllLocalFrames(*thread);
  endJavaThread(*thread);
  sitelog::releaseThread(*thread);
  thread->detach();
  return JNI_OK;
}

template <bool kIsDaemon>
jint attachCurrentThread(JavaVM* vm, void** env, void* attachArguments) {
  if (Thread::current() != nullptr) {
    *env = envOf(*Thread::current());
    return JNI_OK;
  }
  if (!isVmAlive()) {
    return JNI_ERR;
  }
  JavaVMAttachArgs request{};
  if (const auto* given = static_cast<JavaVMAttachArgs*>(attachArguments);
      given != nullptr && JVM_IsSupportedJNIVersion(given->version) != JNI_FALSE) {
    request = *given;
  }
  if (attachForeignThread() == nullptr) {
    return JNI_ENOMEM;
  }
  Thread& thread = *Thread::current();
  catchJava(thread, [&] {
    const Handle group = request.group != nullptr ? handleOf(request.group) : Handle(mainGroup);
    callKnown(thread, known::addToGroup, {group, createJavaThread(thread, group, request.name, kIsDaemon)});
  });
  const bool failed = takeException(thread) != nullptr;
  leaveJava(thread, ThreadState::InNative);
  if (failed) {
    detachCurrentThread(vm);
    return JNI_ERR;
  }
  *env = envOf(thread);
  return JNI_OK;
}

void suspendOtherThreads(Thread& thread) {
  runAtSafepoint(thread, [&] {
    forEachThread([&](Thread& other) {
      if (&other != &thread) {
        requestSuspension(other);
      }
    });
  });
}

// Daemon threads stay until the process ends, but run no more Java.
jint destroyJavaVm(JavaVM* vm) {
  std::string name = "DestroyJavaVM";
  JavaVMAttachArgs request{.version = JNI_VERSION_1_2, .name = name.data(), .group = nullptr};
  void* env = nullptr;
  if (!isVmAlive() || attachCurrentThread<false>(vm, &env, &request) != JNI_OK) {
    return JNI_ERR;
  }
  if (threadOf(static_cast<JNIEnv*>(env)).segment != nullptr) {
    return JNI_ERR;
  }
  enterVm(static_cast<JNIEnv*>(env), [](Thread& thread) {
    takeException(thread);
    awaitLastNonDaemonThread(thread);
    catchJava(thread, [&] { callKnown(thread, runShutdownHooks, {}); });
    takeException(thread);
    isAlive = false;
    // This takes locks that a daemon may hold.
    endJavaThread(thread);
    suspendOtherThreads(thread);
  });
  releaseSignals();
  return detachCurrentThread(vm);
}

constexpr JNIInvokeInterface_ kInvocationFunctions = {
    .reserved0 = nullptr,
    .reserved1 = nullptr,
    .reserved2 = nullptr,
    .DestroyJavaVM = destroyJavaVm,
    .AttachCurrentThread = attachCurrentThread<false>,
    .DetachCurrentThread = detachCurrentThread,
    .GetEnv = getEnv,
    .AttachCurrentThreadAsDaemon = attachCurrentThread<true>,
};

}  // namespace

JavaVM* javaVm() {
  static JavaVM vm{&kInvocationFunctions};
  return &vm;
}

Thread* attachForeignThread() {
  Thread* thread = Thread::attach(options.stackSize);
  if (thread != nullptr) {
    thread->jniFunctions = &jniFunctionTable();
    openAttachedFrame(*thread);
  }
  return thread;
}

void createMainThread(Thread& thread) {
  const Handle systemGroup = construct(thread, newSystemGroup, {});
  const Handle name(thread, newString(thread, "main"));
  mainGroup = Loader::boot().newCell(construct(thread, newGroup, {nullptr, systemGroup, name}).get());
  // System.initPhase1 adds it to its group.
  createJavaThread(thread, Handle(mainGroup), "main", false);
  isAlive = true;
}

void resumeMainThread(Thread& thread, Object* javaThread) {
  bindJavaThread(thread, javaThread, false);
  isAlive = true;
}

bool isVmAlive() {
  return isAlive;
}

}  // namespace shunt
