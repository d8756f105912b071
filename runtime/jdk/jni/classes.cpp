#include <fmt/core.h>

#include "runtime/dispatch/subtype.h"
#include "runtime/jdk/jni/functions.h"
#include "runtime/jdk/native_methods.h"
#include "runtime/jdk/reflection/reflection.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/lookup.h"

namespace shunt {
namespace {

constexpr const char* kNativeLibraries = "jdk/internal/loader/NativeLibraries";

constinit KnownMethod libraryRequester{kNativeLibraries, "getFromClass", "()Ljava/lang/Class;"};
constinit KnownField systemLoader{"java/lang/ClassLoader", "scl", "Ljava/lang/ClassLoader;"};
constinit KnownClass classLoaderClass{"java/lang/ClassLoader"};

// The loader of the native method that is running. In JNI_OnLoad, that of the class which asked for the library.
Loader& loaderOfCaller(Thread& thread) {
  const Class* caller = nullptr;
  forEachActivation(thread, [&](const Activation& activation) {
    caller = activation.method->holder;
    return false;
  });
  if (caller == nullptr) {
    Object* statics = loadKnown(thread, classLoaderClass).mirror();
    return loaderOf(systemLoader.objectOf(statics));
  }
  if (caller->isBootClass(kNativeLibraries)) {
    Object* requester = callKnown(thread, libraryRequester, {}).asObject();
    return requester == nullptr ? Loader::boot() : *classOfMirror(requester).loader;
  }
  return *caller->loader;
}

// Libraries also name a class by its descriptor, which HotSpot lets pass.
std::string_view withoutDescriptorMarks(std::string_view name) {
  return name.starts_with('L') && name.ends_with(';') ? name.substr(1, name.size() - 2) : name;
}

jclass findClassByName(JNIEnv* env, const char* name) {
  return enterVm<jclass>(env, [&](Thread& thread) {
    if (name == nullptr) {
      throwNew(thread, kNoClassDefFoundError, "No class name given");
    }
    // The JDK's own libraries look up the class of a new exception while another is pending.
    const Handle pending(thread, takeException(thread));
    Class& klass = loadClass(thread, loaderOfCaller(thread), withoutDescriptorMarks(name));
    initializeClass(thread, klass);
    thread.pendingException = encode(pending.get());
    return klass.mirror();
  });
}

jclass defineClassFromBytes(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes, jsize length) {
  return enterVm<jclass>(env, [&](Thread& thread) {
    ClassDefinition definition;
    definition.bytes = {reinterpret_cast<const uint8_t*>(bytes), static_cast<size_t>(std::max(length, 0))};
    if (name != nullptr) {
      definition.expectedName = name;
    }
    return defineClass(thread, loaderOf(objectOf(loader)), definition).mirror();
  });
}

jclass getSuperclass(JNIEnv* env, jclass mirror) {
  return enterVm<jclass>(env, [&](Thread&) {
    const Class& klass = classOf(mirror);
    return klass.isInterface() || klass.super == nullptr ? nullptr : klass.super->mirror();
  });
}

jclass getObjectClass(JNIEnv* env, jobject object) {
  return enterVm<jclass>(env, [&](Thread& thread) { return requireObject(thread, object)->klass().mirror(); });
}

jobject getModule(JNIEnv* env, jclass mirror) {
  return enterVm<jobject>(env, [&](Thread& thread) {
    if (&requireObject(thread, mirror)->klass() != &known::javaClass.get()) {
      throwNew(thread, kIllegalArgumentException, "Invalid class");
    }
    return known::classModule.objectOf(objectOf(mirror));
  });
}

jboolean isAssignableFrom(JNIEnv* env, jclass subtype, jclass supertype) {
  return enterVm<jboolean>(env, [&](Thread&) { return isSubtype(classOf(subtype), classOf(supertype)); });
}

jboolean isInstanceOf(JNIEnv* env, jobject reference, jclass mirror) {
  return enterVm<jboolean>(env, [&](Thread&) {
    const Object* object = objectOf(reference);
    return object == nullptr || isSubtype(object->klass(), classOf(mirror));
  });
}

Class& initializedClassOf(Thread& thread, jclass mirror) {
  Class& klass = classOfMirror(requireObject(thread, mirror));
  initializeClass(thread, klass);
  return klass;
}

template <typename Member>
Member* lookUp(Member* (*search)(Class&, const Symbol*, const Symbol*), Class& klass, const char* name,
               const char* descriptor) {
  const Symbol* nameSymbol = Symbol::find(name);
  const Symbol* descriptorSymbol = Symbol::find(descriptor);
  return nameSymbol == nullptr || descriptorSymbol == nullptr ? nullptr : search(klass, nameSymbol, descriptorSymbol);
}

template <bool kIsStatic>
jmethodID getMethodId(JNIEnv* env, jclass mirror, const char* givenName, const char* descriptor) {
  // As in HotSpot, no name means a constructor.
  const char* name = givenName != nullptr ? givenName : "<init>";
  return enterVm<jmethodID>(env, [&](Thread& thread) {
    Class& klass = initializedClassOf(thread, mirror);
    Method* method = lookUp(lookUpMethod, klass, name, descriptor);
    const bool isInheritedInitializer = method != nullptr && name[0] == '<' && method->holder != &klass;
    if (method == nullptr || method->access.isStatic() != kIsStatic || isInheritedInitializer) {
      throwNew(thread, kNoSuchMethodError,
               fmt::format("{}L{};.{}{}", kIsStatic ? "static " : "", klass.name->view(), name, descriptor));
    }
    return reinterpret_cast<jmethodID>(method);
  });
}

template <bool kIsStatic>
jfieldID getFieldId(JNIEnv* env, jclass mirror, const char* name, const char* descriptor) {
  return enterVm<jfieldID>(env, [&](Thread& thread) {
    Class& klass = initializedClassOf(thread, mirror);
    Field* field = lookUp(lookUpField, klass, name, descriptor);
    // A field of the other kind does not hide the one that is wanted.
    while (field != nullptr && field->access.isStatic() != kIsStatic) {
      Class* next = field->holder->super;
      field = next == nullptr ? nullptr : lookUp(lookUpField, *next, name, descriptor);
    }
    if (field == nullptr) {
      throwNew(thread, "java/lang/NoSuchFieldError",
               kIsStatic ? name : fmt::format("{}.{} {}", klass.externalName(), name, descriptor));
    }
    return reinterpret_cast<jfieldID>(field);
  });
}

template <typename Id, auto kMemberOfReflected>
Id fromReflected(JNIEnv* env, jobject reflected) {
  return enterVm<Id>(env, [&](Thread& thread) {
    auto& member = kMemberOfReflected(requireObject(thread, reflected));
    initializeClass(thread, *member.holder);
    return reinterpret_cast<Id>(&member);
  });
}

jobject toReflectedMethod(JNIEnv* env, jclass /*holder*/, jmethodID id, jboolean /*isStatic*/) {
  return enterVm<jobject>(env, [&](Thread& thread) { return newReflectedMethod(thread, methodOf(id)); });
}

jobject toReflectedField(JNIEnv* env, jclass /*holder*/, jfieldID id, jboolean /*isStatic*/) {
  return enterVm<jobject>(env, [&](Thread& thread) { return newReflectedField(thread, fieldOf(id)); });
}

jint registerNatives(JNIEnv* env, jclass mirror, const JNINativeMethod* natives, jint count) {
  return statusOf(env, [&](Thread& thread) {
    Class& klass = classOfMirror(requireObject(thread, mirror));
    for (const JNINativeMethod& native : std::span(natives, std::max(count, 0))) {
      Method* method = lookUp(lookUpMethod, klass, native.name, native.signature);
      if (method == nullptr) {
        throwNew(thread, kNoSuchMethodError,
                 fmt::format("Method {}.{}{} name or signature does not match", klass.externalName(), native.name,
                             native.signature));
      }
      if (!method->access.isNative()) {
        throwNew(thread, kNoSuchMethodError,
                 fmt::format("Method '{}' is not declared as native", method->externalName()));
      }
      setNativeFunction(*method, native.fnPtr);
    }
  });
}

jint unregisterNatives(JNIEnv* env, jclass mirror) {
  return statusOf(env, [&](Thread& thread) {
    for (Method& method : classOfMirror(requireObject(thread, mirror)).methods) {
      if (method.access.isNative()) {
        setNativeFunction(method, nullptr);
      }
    }
  });
}

}  // namespace

void addClassFunctions(JniTable& table) {
  table.FindClass = findClassByName;
  table.DefineClass = defineClassFromBytes;
  table.GetSuperclass = getSuperclass;
  table.GetObjectClass = getObjectClass;
  table.GetModule = getModule;
  table.IsAssignableFrom = isAssignableFrom;
  table.IsInstanceOf = isInstanceOf;
  table.GetMethodID = getMethodId<false>;
  table.GetStaticMethodID = getMethodId<true>;
  table.GetFieldID = getFieldId<false>;
  table.GetStaticFieldID = getFieldId<true>;
  table.FromReflectedMethod = fromReflected<jmethodID, methodOfReflected>;
  table.FromReflectedField = fromReflected<jfieldID, fieldOfReflected>;
  table.ToReflectedMethod = toReflectedMethod;
  table.ToReflectedField = toReflectedField;
  table.RegisterNatives = registerNatives;
  table.UnregisterNatives = unregisterNatives;
}

}  // namespace shunt
