#include "runtime/jdk/jni/functions.h"

#include <algorithm>
#include <cstdlib>

#include "runtime/dispatch/subtype.h"
#include "runtime/heap/monitors.h"
#include "runtime/jdk/jni/invocation.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loading.h"

namespace shunt {
namespace {

constinit KnownClass bufferClass{"java/nio/Buffer"};
constinit KnownClass directBufferInterface{"sun/nio/ch/DirectBuffer"};
constinit KnownField bufferAddress{"java/nio/Buffer", "address", "J"};
constinit KnownField bufferCapacity{"java/nio/Buffer", "capacity", "I"};
constinit KnownMethod newDirectBuffer{"java/nio/DirectByteBuffer", "<init>", "(JI)V"};

jint getVersion(JNIEnv* /*env*/) {
  return JNI_VERSION_10;
}

jint getJavaVm(JNIEnv* /*env*/, JavaVM** vm) {
  *vm = javaVm();
  return JNI_OK;
}

jint enterMonitor(JNIEnv* env, jobject object) {
  return statusOf(env, [&](Thread& thread) { monitorEnter(thread, Handle(thread, requireObject(thread, object))); });
}

jint exitMonitor(JNIEnv* env, jobject object) {
  return statusOf(env, [&](Thread& thread) {
    if (!monitorExit(thread, requireObject(thread, object))) {
      throwNotMonitorOwner(thread);
    }
  });
}

jobject newDirectByteBuffer(JNIEnv* env, void* address, jlong capacity) {
  return enterVm<jobject>(env, [&](Thread& thread) {
    if (capacity != static_cast<jint>(capacity)) {
      throwNew(thread, kIllegalArgumentException, "capacity is not an int: " + std::to_string(capacity));
    }
    return construct(thread, newDirectBuffer, {static_cast<jlong>(addressOf(address)), static_cast<jint>(capacity)})
        .get();
  });
}

bool isDirectBuffer(Thread& thread, jobject object) {
  if (objectOf(object) == nullptr) {
    return false;
  }
  const Class& klass = objectOf(object)->klass();
  return isSubtype(klass, loadKnown(thread, bufferClass)) && isSubtype(klass, loadKnown(thread, directBufferInterface));
}

void* getDirectBufferAddress(JNIEnv* env, jobject buffer) {
  return enterVm<void*>(env, [&](Thread& thread) {
    return isDirectBuffer(thread, buffer) ? bufferAddress.of<void*>(objectOf(buffer)) : nullptr;
  });
}

jlong getDirectBufferCapacity(JNIEnv* env, jobject buffer) {
  return enterVm<jlong>(env, [&](Thread& thread) {
    return isDirectBuffer(thread, buffer) ? bufferCapacity.of<int32_t>(objectOf(buffer)) : -1;
  });
}

JniTable makeTable() {
  JniTable table{};
  table.GetVersion = getVersion;
  table.GetJavaVM = getJavaVm;
  table.MonitorEnter = enterMonitor;
  table.MonitorExit = exitMonitor;
  table.NewDirectByteBuffer = newDirectByteBuffer;
  table.GetDirectBufferAddress = getDirectBufferAddress;
  table.GetDirectBufferCapacity = getDirectBufferCapacity;
  addClassFunctions(table);
  addExceptionFunctions(table);
  addReferenceFunctions(table);
  addCallFunctions(table);
  addFieldFunctions(table);
  addStringFunctions(table);
  addArrayFunctions(table);
  return table;
}

}  // namespace

const JniTable& jniFunctionTable() {
  static const JniTable table = makeTable();
  return table;
}

void* allocateCopy(Thread& thread, size_t size) {
  void* copy = std::malloc(std::max<size_t>(size, 1));
  if (copy == nullptr) {
    throwOutOfMemory(thread, "C heap space");
  }
  return copy;
}

}  // namespace shunt
