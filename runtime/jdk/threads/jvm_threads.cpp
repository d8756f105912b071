// The JVM_ functions behind java.lang.Thread.

#include <thread>
#include <vector>

#include "runtime/heap/monitors.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/known_members.h"
#include "runtime/jdk/object_building.h"
#include "runtime/jdk/snapshot/postponed_threads.h"
#include "runtime/jdk/threads/java_threads.h"
#include "runtime/linker/async_requests.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/objects.h"
#include "runtime/support/options.h"

namespace shunt {
namespace {

std::vector<Handle> liveJavaThreads(Thread& thread) {
  std::vector<Handle> javaThreads;
  runAtSafepoint(thread, [&] {
    forEachThread([&](const Thread& other) {
      if (threadOfJavaThread(other.javaThread()) != nullptr) {
        javaThreads.emplace_back(thread, other.javaThread());
      }
    });
  });
  return javaThreads;
}

void tellIfAlive(JNIEnv* env, jobject javaThread, void (*tell)(Thread& target)) {
  enterVm(env, [&](Thread& thread) {
    runAtSafepoint(thread, [&] {
      if (Thread* target = threadOfJavaThread(objectOf(javaThread))) {
        tell(*target);
      }
    });
  });
}

}  // namespace

SHUNT_EXPORT void JVM_StartThread(JNIEnv* env, jobject javaThread) {
  enterVm(env, [&](Thread& thread) {
    if (options.sharing == Sharing::Dump) {
      snapshot::postponeThread(thread, objectOf(javaThread));
    } else {
      startJavaThread(thread, handleOf(javaThread));
    }
  });
}

SHUNT_EXPORT void JVM_StopThread(JNIEnv* env, jobject javaThread, jobject exception) {
  enterVm(env, [&](Thread& thread) { stopJavaThread(thread, handleOf(javaThread), handleOf(exception)); });
}

SHUNT_EXPORT void JVM_SuspendThread(JNIEnv* env, jobject javaThread) {
  tellIfAlive(env, javaThread, requestSuspension);
}

SHUNT_EXPORT void JVM_ResumeThread(JNIEnv* env, jobject javaThread) {
  tellIfAlive(env, javaThread, cancelSuspension);
}

// The priority is only recorded: Linux lets an ordinary process lower one but never raise it again.
SHUNT_EXPORT void JVM_SetThreadPriority(JNIEnv* env, jobject javaThread, jint priority) {
  enterVm(env, [&](Thread&) { known::threadPriority.of<int32_t>(objectOf(javaThread)) = priority; });
}

SHUNT_EXPORT void JVM_Yield(JNIEnv* /*env*/, jclass /*threadClass*/) {
  std::this_thread::yield();
}

SHUNT_EXPORT void JVM_Sleep(JNIEnv* env, jclass /*threadClass*/, jlong milliseconds) {
  if (milliseconds == 0) {
    std::this_thread::yield();
  }
  enterVm(env, [&](Thread& thread) {
    if (milliseconds < 0) {
      throwNew(thread, kIllegalArgumentException, "timeout value is negative");
    }
    if (!sleepFor(thread, milliseconds)) {
      throwNew(thread, "java/lang/InterruptedException", "sleep interrupted");
    }
  });
}

SHUNT_EXPORT jobject JVM_CurrentThread(JNIEnv* env, jclass /*threadClass*/) {
  return enterVm<jobject>(env, [](Thread& thread) { return thread.javaThread(); });
}

SHUNT_EXPORT void JVM_Interrupt(JNIEnv* env, jobject javaThread) {
  enterVm(env, [&](Thread&) { interrupt(objectOf(javaThread)); });
}

SHUNT_EXPORT jboolean JVM_HoldsLock(JNIEnv* env, jclass /*threadClass*/, jobject object) {
  return enterVm<jboolean>(env, [&](Thread& thread) {
    if (objectOf(object) == nullptr) {
      throwNullPointer(thread);
    }
    return holdsLock(thread, objectOf(object));
  });
}

SHUNT_EXPORT jobjectArray JVM_GetAllThreads(JNIEnv* env, jclass /*threadClass*/) {
  return enterVm<jobjectArray>(
      env, [](Thread& thread) { return newArrayOf(thread, known::thread.get(), liveJavaThreads(thread)); });
}

// Only a thread itself knows its OS thread, so a name given by another stays in Java.
SHUNT_EXPORT void JVM_SetNativeThreadName(JNIEnv* env, jobject javaThread, jstring name) {
  enterVm(env, [&](Thread& thread) {
    if (objectOf(javaThread) == thread.javaThread()) {
      setOsThreadName(toModifiedUtf8(objectOf(name)));
    }
  });
}

}  // namespace shunt
