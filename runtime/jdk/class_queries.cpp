// What java.lang.Class asks about a class itself. Its relatives are in nested_classes.cpp.

#include "runtime/jdk/class_queries.h"

#include <array>
#include <functional>

#include "runtime/dispatch/subtype.h"
#include "runtime/jdk/array_copy.h"
#include "runtime/jdk/builtins.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/object_building.h"
#include "runtime/jdk/reflected_arrays.h"
#include "runtime/linker/injected_fields.h"

namespace shunt {
namespace {

constexpr const char* kClass = "java/lang/Class";
constinit KnownField className{kClass, "name", "Ljava/lang/String;"};

constexpr int32_t kClassFlags = 0x7FFF;
constexpr int32_t kVisibility = AccessFlags::kPublic | AccessFlags::kPrivate | AccessFlags::kProtected;
constexpr int32_t kNotExtensible = AccessFlags::kAbstract | AccessFlags::kFinal;

// As the VM enforces them.
int32_t accessFlagsOf(const Class& klass) {
  return klass.isPrimitive() ? modifiersOf(klass) : klass.access.bits & kClassFlags;
}

Array* copyOfArray(Thread& thread, Handle original) {
  if (original.isNull()) {
    return nullptr;
  }
  Array* copy = newArray(thread, original->klass(), original.array()->length);
  copyReferences(copy->elements<Ref>().data(), original.array()->elements<Ref>().data(), copy->length);
  return copy;
}

Class& classAt(const Slot* arguments) {
  return classOfMirror(arguments[0].asObject());
}

template <auto query>
Slot askClass(Thread& /*thread*/, const Slot* arguments) {
  return Slot::of(std::invoke(query, classAt(arguments)));
}

Slot isInstance(Thread& /*thread*/, const Slot* arguments) {
  const Object* object = arguments[1].asObject();
  return Slot::of(object != nullptr && isSubtype(object->klass(), classAt(arguments)));
}

Slot isAssignableFrom(Thread& thread, const Slot* arguments) {
  if (arguments[1].asRef() == Ref::Null) {
    throwNullPointer(thread);
  }
  return Slot::of(isSubtype(classOfMirror(arguments[1].asObject()), classAt(arguments)));
}

Object* superclassOf(const Class& klass) {
  return klass.super == nullptr || klass.isInterface() ? nullptr : klass.super->mirror();
}

Slot arrayGetLength(Thread& thread, const Slot* arguments) {
  return Slot::of(reflectedArrayLength(thread, arguments[0].asObject()));
}

Slot arrayNewArray(Thread& thread, const Slot* arguments) {
  return Slot::of(newReflectedArray(thread, arguments[0].asObject(), arguments[1].asInt()));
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

int32_t modifiersOf(const Class& klass) {
  if (klass.isPrimitive()) {
    return AccessFlags::kPublic | kNotExtensible;
  }
  if (klass.isArray()) {
    return (modifiersOf(*klass.component) & kVisibility) | kNotExtensible;
  }
  const InnerClass* row = findOwnInnerClassRow(klass);
  return (row != nullptr ? row->access : klass.access.bits) & kClassFlags & ~AccessFlags::kSuper;
}

const InnerClass* findOwnInnerClassRow(const Class& klass) {
  for (const InnerClass& row : klass.declaration.innerClasses) {
    // A hidden class's name is not the one in its constants.
    if (row.innerIndex == klass.declaration.thisClassIndex ||
        klass.constants.classNameAt(row.innerIndex) == klass.name) {
      return &row;
    }
  }
  return nullptr;
}

std::span<const BuiltinEntry> classBuiltins() {
  static constexpr auto kBuiltins = std::to_array<BuiltinEntry>({
      {kClass, "isInstance", nullptr, isInstance},
      {kClass, "isAssignableFrom", nullptr, isAssignableFrom},
      {kClass, "isArray", nullptr, askClass<&Class::isArray>},
      {kClass, "isPrimitive", nullptr, askClass<&Class::isPrimitive>},
      {kClass, "isInterface", nullptr, askClass<&Class::isInterface>},
      {kClass, "isHidden", nullptr, askClass<&Class::isHidden>},
      {kClass, "getModifiers", nullptr, askClass<modifiersOf>},
      {kClass, "getSuperclass", nullptr, askClass<superclassOf>},
      {"jdk/internal/reflect/Reflection", "getClassAccessFlags", nullptr, askClass<accessFlagsOf>},
      {"java/lang/reflect/Array", "getLength", nullptr, arrayGetLength},
      {"java/lang/reflect/Array", "newArray", nullptr, arrayNewArray},
  });
  return kBuiltins;
}

SHUNT_EXPORT jboolean JVM_IsArrayClass(JNIEnv* env, jclass mirror) {
  return askClassFromNative<jboolean>(env, mirror, [](const Class& klass) { return klass.isArray(); });
}

SHUNT_EXPORT jboolean JVM_IsPrimitiveClass(JNIEnv* env, jclass mirror) {
  return askClassFromNative<jboolean>(env, mirror, [](const Class& klass) { return klass.isPrimitive(); });
}

SHUNT_EXPORT jboolean JVM_IsInterface(JNIEnv* env, jclass mirror) {
  return askClassFromNative<jboolean>(env, mirror, [](const Class& klass) { return klass.isInterface(); });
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
