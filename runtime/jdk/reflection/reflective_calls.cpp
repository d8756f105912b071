// Method.invoke and Constructor.newInstance, until the library generates an accessor class for the member.

#include <vector>

#include "runtime/dispatch/subtype.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/reflection/reflection.h"
#include "runtime/jdk/reflection/widening.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"

namespace shunt {
namespace {

constinit KnownField methodParameterTypes{"java/lang/reflect/Method", "parameterTypes", "[Ljava/lang/Class;"};
constinit KnownField constructorParameterTypes{"java/lang/reflect/Constructor", "parameterTypes", "[Ljava/lang/Class;"};
constinit KnownMethod newInvocationTargetException{"java/lang/reflect/InvocationTargetException", "<init>",
                                                   "(Ljava/lang/Throwable;)V"};

Slot convertArgument(Thread& thread, Object* argument, const Class& type) {
  if (type.isPrimitive()) {
    return unboxAndWiden(thread, argument, type.elementType);
  }
  if (argument != nullptr && !isSubtype(argument->klass(), type)) {
    throwNew(thread, kIllegalArgumentException, "argument type mismatch");
  }
  return Slot::of(argument);
}

// The result is good until the next safepoint. `receiver` is null for a static method; `arguments` may be.
std::vector<Slot> convertArguments(Thread& thread, Object* receiver, Object* arguments, Object* parameterTypes) {
  const std::span<Ref> types = asArray(parameterTypes)->elements<Ref>();
  const std::span<Ref> values = arguments == nullptr ? std::span<Ref>() : asArray(arguments)->elements<Ref>();
  if (values.size() != types.size()) {
    throwNew(thread, kIllegalArgumentException, "wrong number of arguments");
  }
  std::vector<Slot> slots;
  slots.reserve(types.size() + 1);
  if (receiver != nullptr) {
    slots.push_back(Slot::of(receiver));
  }
  for (size_t i = 0; i < types.size(); i++) {
    slots.push_back(convertArgument(thread, decode(values[i]), classOfMirror(decode(types[i]))));
  }
  return slots;
}

template <typename Call>
Slot blamingTheTarget(Thread& thread, Call call) {
  try {
    return call();
  } catch (const JavaThrow&) {
    const Handle cause(thread, takeException(thread));
    throwObject(thread, construct(thread, newInvocationTargetException, {cause}).get());
  }
}

Object* invokeMethod(Thread& thread, Handle reflected, Handle receiverHandle, Handle arguments) {
  Method& method = methodOfReflected(reflected.get());
  initializeClass(thread, *method.holder);
  Object* receiver = nullptr;
  if (!method.access.isStatic()) {
    receiver = receiverHandle.get();
    if (receiver == nullptr) {
      throwNullPointer(thread);
    }
    if (!isSubtype(receiver->klass(), *method.holder)) {
      throwNew(thread, kIllegalArgumentException, "object is not an instance of declaring class");
    }
  }
  const std::vector<Slot> slots =
      convertArguments(thread, receiver, arguments.get(), methodParameterTypes.objectOf(reflected.get()));
  const Slot result = blamingTheTarget(thread, [&] {
    return method.access.isStatic() ? callMethod(thread, method, slots) : callVirtual(thread, method, slots);
  });
  return box(thread, method.resultType, result);
}

Object* invokeConstructor(Thread& thread, Handle reflected, Handle arguments) {
  Method& constructor = methodOfReflected(reflected.get());
  const Handle instance(thread, instantiate(thread, *constructor.holder));
  const std::vector<Slot> slots =
      convertArguments(thread, instance.get(), arguments.get(), constructorParameterTypes.objectOf(reflected.get()));
  blamingTheTarget(thread, [&] { return callMethod(thread, constructor, slots); });
  return instance.get();
}

}  // namespace

SHUNT_EXPORT jobject JVM_InvokeMethod(JNIEnv* env, jobject method, jobject receiver, jobjectArray arguments) {
  return enterVm<jobject>(env, [&](Thread& thread) {
    return invokeMethod(thread, handleOf(method), handleOf(receiver), handleOf(arguments));
  });
}

SHUNT_EXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv* env, jobject constructor, jobjectArray arguments) {
  return enterVm<jobject>(
      env, [&](Thread& thread) { return invokeConstructor(thread, handleOf(constructor), handleOf(arguments)); });
}

}  // namespace shunt
