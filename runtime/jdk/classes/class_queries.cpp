// What java.lang.Class asks about a class itself. Its relatives are in nested_classes.cpp.

#include "runtime/jdk/classes/class_queries.h"

#include <array>
#include <functional>

#include "runtime/dispatch/subtype.h"
#include "runtime/jdk/builtins/array_copy.h"
#include "runtime/jdk/builtins/typed_builtin.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/object_building.h"
#include "runtime/jdk/reflection/reflected_arrays.h"
#include "runtime/linker/injected_fields.h"

namespace shunt {
namespace {

constexpr const char* kClass = "java/lang/Class";
constinit KnownField className{kClass, "name", "Ljava/lang/String;"};

int32_t accessFlagsOf(const Class& klass) {
  return klass.access.bits;
}

int32_t modifiersOf(const Class& klass) {
  return klass.modifiers.bits;
}

Array* copyOfArray(Thread& thread, Handle original) {
  if (original.isNull()) {
    return nullptr;
  }
  Array* copy = newArray(thread, original->klass(), original.array()->length);
  copyReferences(copy->elements<Ref>().data(), original.array()->elements<Ref>().data(), copy->length);
  return copy;
}

template <auto kQuery>
Slot askClass(Thread& /*thread*/, const Slot* arguments) {
  return Slot::of(std::invoke(kQuery, classOfMirror(arguments[0].asObject())));
}

bool isInstance(Thread& /*thread*/, Object* mirror, Object* object) {
  return object != nullptr && isSubtype(object->klass(), classOfMirror(mirror));
}

bool isAssignableFrom(Thread& thread, Object* mirror, Object* otherMirror) {
  if (otherMirror == nullptr) {
    throwNullPointer(thread);
  }
  return isSubtype(classOfMirror(otherMirror), classOfMirror(mirror));
}

Object* superclassOf(const Class& klass) {
  return klass.super == nullptr || klass.isInterface() ? nullptr : klass.super->mirror();
}

template <typename Result, typename Query>
Result askClassFromNative(JNIEnv* env, jclass mirror, Query query) {
  return enterVm<Result>(env, [&](Thread& /*thread*/) { return std::invoke(query, classOf(mirror)); });
}

}  // namespace

Object* nameObjectOf(Thread& thread, Class& klass) {
  Object* name = className.objectOf(klass.mirror());
  if (name == nullptr) {
    name = newInternedString(thread, klass.externalName());
    storeReference(klass.mirror(), className, name);
  }
  return name;
}

std::span<const BuiltinEntry> classBuiltins() {
  static constexpr auto kBuiltins = std::to_array<BuiltinEntry>({
      {kClass, "isInstance", nullptr, builtin<isInstance>},
      {kClass, "isAssignableFrom", nullptr, builtin<isAssignableFrom>},
      {kClass, "isArray", nullptr, askClass<&Class::isArray>},
      {kClass, "isPrimitive", nullptr, askClass<&Class::isPrimitive>},
      {kClass, "isInterface", nullptr, askClass<&Class::isInterface>},
      {kClass, "isHidden", nullptr, askClass<&Class::isHidden>},
      {kClass, "getModifiers", nullptr, askClass<modifiersOf>},
      {kClass, "getSuperclass", nullptr, askClass<superclassOf>},
      {"jdk/internal/reflect/Reflection", "getClassAccessFlags", nullptr, askClass<accessFlagsOf>},
      {"java/lang/reflect/Array", "getLength", nullptr, builtin<reflectedArrayLength>},
      {"java/lang/reflect/Array", "newArray", nullptr, builtin<newReflectedArray>},
  });
  return kBuiltins;
}

SHUNT_EXPORT jboolean JVM_IsArrayClass(JNIEnv* env, jclass mirror) {
  return askClassFromNative<jboolean>(env, mirror, &Class::isArray);
}

SHUNT_EXPORT jboolean JVM_IsPrimitiveClass(JNIEnv* env, jclass mirror) {
  return askClassFromNative<jboolean>(env, mirror, &Class::isPrimitive);
}

SHUNT_EXPORT jboolean JVM_IsInterface(JNIEnv* env, jclass mirror) {
  return askClassFromNative<jboolean>(env, mirror, &Class::isInterface);
}

SHUNT_EXPORT jboolean JVM_IsHiddenClass(JNIEnv* env, jclass mirror) {
  return askClassFromNative<jboolean>(env, mirror, &Class::isHidden);
}

SHUNT_EXPORT jboolean JVM_IsRecord(JNIEnv* env, jclass mirror) {
  return askClassFromNative<jboolean>(env, mirror, [](const Class& klass) { return klass.declaration.isRecord; });
}

SHUNT_EXPORT jint JVM_GetClassModifiers(JNIEnv* env, jclass mirror) {
  return askClassFromNative<jint>(env, mirror, modifiersOf);
}

SHUNT_EXPORT jint JVM_GetClassAccessFlags(JNIEnv* env, jclass mirror) {
  return askClassFromNative<jint>(env, mirror, accessFlagsOf);
}

SHUNT_EXPORT jstring JVM_InitClassName(JNIEnv* env, jclass mirror) {
  return enterVm<jstring>(env, [&](Thread& thread) { return nameObjectOf(thread, classOf(mirror)); });
}

SHUNT_EXPORT jobjectArray JVM_GetClassInterfaces(JNIEnv* env, jclass mirror) {
  return enterVm<jobjectArray>(env,
                               [&](Thread& thread) { return newClassArray(thread, classOf(mirror).directInterfaces); });
}

SHUNT_EXPORT jstring JVM_GetClassSignature(JNIEnv* env, jclass mirror) {
  return enterVm<jstring>(
      env, [&](Thread& thread) { return internedOrNull(thread, classOf(mirror).declaration.genericSignature); });
}

SHUNT_EXPORT jbyteArray JVM_GetClassAnnotations(JNIEnv* env, jclass mirror) {
  return enterVm<jbyteArray>(
      env, [&](Thread& thread) { return bytesOrNull(thread, classOf(mirror).declaration.annotations); });
}

SHUNT_EXPORT jbyteArray JVM_GetClassTypeAnnotations(JNIEnv* env, jclass mirror) {
  return enterVm<jbyteArray>(
      env, [&](Thread& thread) { return bytesOrNull(thread, classOf(mirror).declaration.typeAnnotations); });
}

SHUNT_EXPORT jobjectArray JVM_GetClassSigners(JNIEnv* env, jclass mirror) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) {
    return copyOfArray(thread, Handle(thread, injected::signers.objectOf(objectOf(mirror))));
  });
}

SHUNT_EXPORT void JVM_SetClassSigners(JNIEnv* env, jclass mirror, jobjectArray signers) {
  enterVm(env, [&](Thread& /*thread*/) {
    if (!classOf(mirror).isPrimitive() && !classOf(mirror).isArray()) {
      setField(handleOf(mirror), injected::signers, objectOf(signers));
    }
  });
}

SHUNT_EXPORT jobject JVM_GetProtectionDomain(JNIEnv* env, jclass mirror) {
  return enterVm<jobject>(env, [&](Thread& thread) {
    if (objectOf(mirror) == nullptr) {
      throwNullPointer(thread);
    }
    return injected::protectionDomain.objectOf(objectOf(mirror));
  });
}

}  // namespace shunt
