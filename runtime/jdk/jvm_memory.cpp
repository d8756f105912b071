// The JVM_ functions about the heap: its size, collections, references, interning and identity.

#include "runtime/heap/collection.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/references.h"
#include "runtime/heap/roots.h"
#include "runtime/jdk/entry.h"
#include "runtime/support/options.h"

namespace shunt {
namespace {

// For the functions that are given no JNIEnv.
JNIEnv* currentEnv() {
  return envOf(*Thread::current());
}

HeapUsage currentUsage() {
  const InsideJava inside(*Thread::current());
  return heapUsage();
}

jboolean refersTo(JNIEnv* env, jobject reference, jobject object) {
  return enterVm<jboolean>(
      env, [&](Thread&) { return referenceReferent.objectOf(objectOf(reference)) == objectOf(object); });
}

}  // namespace

SHUNT_EXPORT void JVM_GC() {
  if (!options.disableExplicitGC) {
    enterVm(currentEnv(), collectFully);
  }
}

SHUNT_EXPORT jlong JVM_TotalMemory() {
  return static_cast<jlong>(currentUsage().committed);
}

SHUNT_EXPORT jlong JVM_FreeMemory() {
  const HeapUsage usage = currentUsage();
  return static_cast<jlong>(usage.committed - usage.used);
}

SHUNT_EXPORT jlong JVM_MaxMemory() {
  return static_cast<jlong>(currentUsage().maximum);
}

SHUNT_EXPORT jlong JVM_MaxObjectInspectionAge() {
  return enterVm<jlong>(currentEnv(), [](Thread&) { return millisecondsSinceFullCollection(); });
}

SHUNT_EXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv* env) {
  return enterVm<jobject>(env, [](Thread&) { return takePendingReferences(); });
}

SHUNT_EXPORT jboolean JVM_HasReferencePendingList(JNIEnv* env) {
  return enterVm<jboolean>(env, [](Thread&) { return hasPendingReferences(); });
}

SHUNT_EXPORT void JVM_WaitForReferencePendingList(JNIEnv* env) {
  enterVm(env, waitForPendingReferences);
}

SHUNT_EXPORT jboolean JVM_ReferenceRefersTo(JNIEnv* env, jobject reference, jobject object) {
  return refersTo(env, reference, object);
}

SHUNT_EXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv* env, jobject reference, jobject object) {
  return refersTo(env, reference, object);
}

SHUNT_EXPORT void JVM_ReferenceClear(JNIEnv* env, jobject reference) {
  enterVm(env, [&](Thread&) { referenceReferent.of<Ref>(objectOf(reference)) = Ref::Null; });
}

SHUNT_EXPORT jstring JVM_InternString(JNIEnv* env, jstring string) {
  return enterVm<jstring>(env, [&](Thread&) { return string == nullptr ? nullptr : internString(objectOf(string)); });
}

SHUNT_EXPORT jint JVM_IHashCode(JNIEnv* env, jobject object) {
  return enterVm<jint>(env,
                       [&](Thread& thread) { return object == nullptr ? 0 : identityHash(thread, objectOf(object)); });
}

}  // namespace shunt
