#include "runtime/heap/roots.h"
#include "runtime/jdk/jni/functions.h"
#include "runtime/jdk/jni/local_frame.h"

namespace shunt {
namespace {

template <CellStrength kStrength>
jobject newGlobalReference(JNIEnv* env, jobject reference) {
  const InsideJava inside(threadOf(env));
  Object* object = objectOf(reference);
  return object == nullptr ? nullptr : reinterpret_cast<jobject>(newGlobalCell(object, kStrength));
}

void deleteGlobalReference(JNIEnv* env, jobject reference) {
  const InsideJava inside(threadOf(env));
  if (reference != nullptr) {
    deleteGlobalCell(handleOf(reference).cell());
  }
}

jobject copyLocalReference(JNIEnv* env, jobject reference) {
  return enterVm<jobject>(env, [&](Thread&) { return objectOf(reference); });
}

void deleteLocalReference(JNIEnv* env, jobject reference) {
  const InsideJava inside(threadOf(env));
  deleteLocalCell(threadOf(env), handleOf(reference).cell());
}

jint ensureLocalCapacity(JNIEnv* env, jint capacity) {
  if (capacity < 0) {
    return JNI_ERR;
  }
  return statusOf(env, [&](Thread& thread) {
    if (capacity >= thread.handleLimit - thread.handleTop) {
      throwOutOfMemory(thread, "no room for " + std::to_string(capacity) + " more JNI local references");
    }
  });
}

jint pushFrame(JNIEnv* env, jint capacity) {
  const jint status = ensureLocalCapacity(env, capacity);
  if (status == JNI_OK) {
    const InsideJava inside(threadOf(env));
    pushLocalFrame(threadOf(env));
  }
  return status;
}

jobject popFrame(JNIEnv* env, jobject result) {
  const InsideJava inside(threadOf(env));
  Object* object = objectOf(result);
  popLocalFrame(threadOf(env));
  return newLocalReference(threadOf(env), object);
}

jboolean isSameObject(JNIEnv* env, jobject first, jobject second) {
  return enterVm<jboolean>(env, [&](Thread&) { return objectOf(first) == objectOf(second); });
}

jobjectRefType getReferenceType(JNIEnv* env, jobject reference) {
  Thread& thread = threadOf(env);
  const InsideJava inside(thread);
  const Ref* cell = handleOf(reference).cell();
  if (cell >= thread.handleBase && cell < thread.handleTop) {
    return JNILocalRefType;
  }
  if (isGlobalCell(cell, CellStrength::Strong)) {
    return JNIGlobalRefType;
  }
  return isGlobalCell(cell, CellStrength::Weak) ? JNIWeakGlobalRefType : JNIInvalidRefType;
}

}  // namespace

void addReferenceFunctions(JniTable& table) {
  table.NewGlobalRef = newGlobalReference<CellStrength::Strong>;
  table.NewWeakGlobalRef = newGlobalReference<CellStrength::Weak>;
  table.DeleteGlobalRef = deleteGlobalReference;
  table.DeleteWeakGlobalRef = deleteGlobalReference;
  table.NewLocalRef = copyLocalReference;
  table.DeleteLocalRef = deleteLocalReference;
  table.EnsureLocalCapacity = ensureLocalCapacity;
  table.PushLocalFrame = pushFrame;
  table.PopLocalFrame = popFrame;
  table.IsSameObject = isSameObject;
  table.GetObjectRefType = getReferenceType;
}

}  // namespace shunt
