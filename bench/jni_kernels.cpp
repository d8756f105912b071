// The native methods of java/width/Jni.java.

#include <jni.h>

#include <array>
#include <numeric>

namespace {

jfieldID field = nullptr;
jmethodID next = nullptr;

jint add(JNIEnv* /*env*/, jclass /*klass*/, jint a, jint b) {
  return a + b;
}

jdouble mix(JNIEnv* /*env*/, jobject /*self*/, jlong a, jdouble b, jobject c, jfloat d, jint e, jint f, jint g,
            jint h) {
  return c == nullptr ? 0 : static_cast<jdouble>(a + e + f + g + h) + b + d;
}

jint readField(JNIEnv* env, jobject self) {
  return env->GetIntField(self, field);
}

jint sum(JNIEnv* env, jclass /*klass*/, jintArray array) {
  const jsize length = env->GetArrayLength(array);
  auto* values = static_cast<unsigned*>(env->GetPrimitiveArrayCritical(array, nullptr));
  const unsigned total = std::accumulate(values, values + length, 0U);
  env->ReleasePrimitiveArrayCritical(array, values, JNI_ABORT);
  return static_cast<jint>(total);
}

jstring echo(JNIEnv* env, jclass /*klass*/, jstring text) {
  const char* characters = env->GetStringUTFChars(text, nullptr);
  jstring copy = env->NewStringUTF(characters);
  env->ReleaseStringUTFChars(text, characters);
  return copy;
}

jint callBack(JNIEnv* env, jclass klass, jint times) {
  jint value = 0;
  for (jint i = 0; i < times; i++) {
    value = env->CallStaticIntMethod(klass, next, value);
  }
  return value;
}

template <typename Function>
JNINativeMethod nativeMethod(const char* name, const char* descriptor, Function* function) {
  return {const_cast<char*>(name), const_cast<char*>(descriptor), reinterpret_cast<void*>(function)};
}

}  // namespace

extern "C" JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  JNIEnv* env = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_10);
  jclass klass = env->FindClass("width/Jni");
  field = env->GetFieldID(klass, "field", "I");
  next = env->GetStaticMethodID(klass, "next", "(I)I");
  const std::array methods{nativeMethod("add", "(II)I", add),
                           nativeMethod("mix", "(JDLjava/lang/Object;FIIII)D", mix),
                           nativeMethod("readField", "()I", readField),
                           nativeMethod("sum", "([I)I", sum),
                           nativeMethod("echo", "(Ljava/lang/String;)Ljava/lang/String;", echo),
                           nativeMethod("callBack", "(I)I", callBack)};
  return env->RegisterNatives(klass, methods.data(), methods.size()) == JNI_OK ? JNI_VERSION_10 : JNI_ERR;
}
