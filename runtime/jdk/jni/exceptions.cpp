#include <cstdio>

#include "runtime/jdk/jni/functions.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/strings.h"
#include "runtime/linker/throwables.h"

namespace shunt {
namespace {

constinit KnownMethod printStackTrace{"java/lang/Throwable", "printStackTrace", "()V"};

jint throwExisting(JNIEnv* env, jthrowable exception) {
  return statusOf(env, [&](Thread& thread) { thread.pendingException = encode(requireObject(thread, exception)); });
}

jint throwWithMessage(JNIEnv* env, jclass klass, const char* message) {
  return statusOf(env, [&](Thread& thread) {
    takeException(thread);
    const Handle text(thread, message == nullptr ? nullptr : newString(thread, message));
    thread.pendingException = encode(newThrowable(thread, classOf(klass), text));
  });
}

// The collector may move the exception meanwhile, but never makes it null.
jboolean exceptionCheck(JNIEnv* env) {
  return static_cast<jboolean>(std::atomic_ref(threadOf(env).pendingException).load(std::memory_order_relaxed) !=
                               Ref::Null);
}

jthrowable exceptionOccurred(JNIEnv* env) {
  return enterVm<jthrowable>(env, [](Thread& thread) { return decode(thread.pendingException); });
}

void exceptionClear(JNIEnv* env) {
  enterVm(env, takeException);
}

void exceptionDescribe(JNIEnv* env) {
  enterVm(env, [](Thread& thread) {
    if (thread.hasPendingException()) {
      const Handle exception(thread, takeException(thread));
      std::fprintf(stderr, "Exception in thread \"%s\" ", nameOf(thread).c_str());
      callKnown(thread, printStackTrace, {exception});
    }
  });
  exceptionClear(env);
}

void fatalError(JNIEnv* /*env*/, const char* message) {
  fatal(std::string("FATAL ERROR in native method: ") + message);
}

}  // namespace

void addExceptionFunctions(JniTable& table) {
  table.Throw = throwExisting;
  table.ThrowNew = throwWithMessage;
  table.ExceptionCheck = exceptionCheck;
  table.ExceptionOccurred = exceptionOccurred;
  table.ExceptionClear = exceptionClear;
  table.ExceptionDescribe = exceptionDescribe;
  table.FatalError = fatalError;
}

}  // namespace shunt
