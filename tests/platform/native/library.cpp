// The native methods of natives.Library.

#include <jni.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <string>

namespace {

jint answer(JNIEnv* /*env*/, jclass /*library*/) {
  return 42;
}

JNIEnv* envOf(JavaVM* vm) {
  void* env = nullptr;
  vm->GetEnv(&env, JNI_VERSION_10);
  return static_cast<JNIEnv*>(env);
}

}  // namespace

extern "C" {

// FindClass must see the loader that asked for the library.
JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  JNIEnv* env = envOf(vm);
  std::string name = "answer";
  std::string descriptor = "()I";
  const JNINativeMethod method{name.data(), descriptor.data(), reinterpret_cast<void*>(answer)};
  env->RegisterNatives(env->FindClass("natives/Library"), &method, 1);
  return JNI_VERSION_10;
}

JNIEXPORT void JNI_OnUnload(JavaVM* vm, void* /*reserved*/) {
  JNIEnv* env = envOf(vm);
  std::puts("unloaded");
  std::fflush(stdout);
  jclass system = env->FindClass("java/lang/System");
  jmethodID set =
      env->GetStaticMethodID(system, "setProperty", "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;");
  env->CallStaticObjectMethod(system, set, env->NewStringUTF("unloaded"), env->NewStringUTF("yes"));
}

JNIEXPORT jint Java_natives_Library_recurse(JNIEnv* env, jclass library, jint depth) {
  std::array<volatile jint, 64> frame{};
  frame[0] = depth < 0 ? 0 : Java_natives_Library_recurse(env, library, depth + 1);
  return frame[0];
}

JNIEXPORT void Java_natives_Library_crash(JNIEnv* /*env*/, jclass /*library*/) {
  std::raise(SIGILL);
}

}  // extern "C"
