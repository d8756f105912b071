#pragma once

#include <jni.h>

#include <type_traits>

#include "runtime/linker/throwing.h"
#include "runtime/threads/safepoint.h"

// How C code enters the VM: every JNI and JVM_ function that touches objects wraps its body in enterVm.
#define SHUNT_EXPORT extern "C" __attribute__((visibility("default")))

namespace shunt {

inline Thread& threadOf(JNIEnv* env) {
  return *reinterpret_cast<Thread*>(env);
}
inline JNIEnv* envOf(Thread& thread) {
  return reinterpret_cast<JNIEnv*>(&thread);
}

inline Handle handleOf(jobject object) {
  return Handle(reinterpret_cast<Ref*>(object));
}
inline Object* objectOf(jobject object) {
  return handleOf(object).get();
}
inline Class& classOf(jobject mirror) {
  return classOfMirror(objectOf(mirror));
}

// Null for null.
jobject newLocalReference(Thread& thread, Object* object);

// Runs `body(thread)` in state InJava. An Object* or Array* that it returns becomes a local reference. If it throws,
// the exception stays pending and the result is zero.
template <typename Result = void, typename Body>
Result enterVm(JNIEnv* env, Body body) noexcept {  // NOLINT(bugprone-exception-escape): catchJava catches it
  Thread& thread = threadOf(env);
  const InsideJava inside(thread);
  const auto run = [&] { return body(thread); };
  if constexpr (std::is_convertible_v<Result, jobject>) {
    return static_cast<Result>(newLocalReference(thread, catchJava(thread, run)));
  } else {
    return static_cast<Result>(catchJava(thread, run));
  }
}

}  // namespace shunt
