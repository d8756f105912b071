// The natives of jdk.internal.reflect.ConstantPool, through which the library decodes annotations.

#include <algorithm>
#include <initializer_list>

#include "runtime/jdk/entry.h"
#include "runtime/jdk/object_building.h"
#include "runtime/jdk/reflection/reflection.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/lookup.h"
#include "runtime/linker/resolution.h"

namespace shunt {
namespace {

constinit KnownClass poolClass{"jdk/internal/reflect/ConstantPool"};
// It holds the class's mirror, and the library passes it to each query.
constinit KnownField poolOwner{"jdk/internal/reflect/ConstantPool", "constantPoolOop", "Ljava/lang/Object;"};

using Tags = std::initializer_list<ConstantTag>;
constexpr Tags kAnyTag = {};
constexpr Tags kMethodTags = {ConstantTag::Method, ConstantTag::InterfaceMethod};
constexpr Tags kMemberTags = {ConstantTag::Field, ConstantTag::Method, ConstantTag::InterfaceMethod};

// A constant whose index and tag have been checked.
struct Query {
  Thread& thread;
  Class& owner;
  uint16_t index;

  const ConstantPool& pool() const { return owner.constants; }
  const Constant& constant() const { return owner.constants[index]; }
  Slot number() const { return {constant().value.get()}; }
};

template <typename Result, typename Answer>
Result ask(JNIEnv* env, jobject ownerMirror, jint index, Tags tags, Answer answer) {
  return enterVm<Result>(env, [&](Thread& thread) {
    Class& owner = classOf(ownerMirror);
    if (index <= 0 || static_cast<size_t>(index) >= owner.constants.entries.size()) {
      throwNew(thread, kIllegalArgumentException, "Constant pool index out of bounds");
    }
    if (tags.size() != 0 && std::ranges::find(tags, owner.constants[index].tag) == tags.end()) {
      throwNew(thread, kIllegalArgumentException, "Wrong type at constant pool index");
    }
    return answer(Query{.thread = thread, .owner = owner, .index = static_cast<uint16_t>(index)});
  });
}

enum class Loading : uint8_t { Allowed, Forbidden };

template <Loading loading>
Class* classAt(const Query& query, uint16_t index) {
  if (loading == Loading::Allowed) {
    return &resolveClass(query.thread, query.owner, index);
  }
  Class* resolved = resolvedClassOrNull(query.owner, index);
  return resolved != nullptr ? resolved : query.owner.loader->findClass(query.pool().classNameAt(index));
}

template <Loading loading>
Object* reflectClass(const Query& query) {
  const Class* klass = classAt<loading>(query, query.index);
  return klass == nullptr ? nullptr : klass->mirror();
}

template <Loading loading, auto lookUp, auto reflect>
Object* reflectMember(const Query& query) {
  Class* klass = classAt<loading>(query, query.constant().first);
  if (klass == nullptr) {
    return nullptr;
  }
  auto* member = lookUp(*klass, query.pool().memberNameAt(query.index), query.pool().memberDescriptorAt(query.index));
  if (member == nullptr) {
    throwNew(query.thread, "java/lang/RuntimeException", "Unable to look up the member in its class");
  }
  return reflect(query.thread, *member);
}

Array* newStringArray(Thread& thread, std::initializer_list<const Symbol*> texts) {
  return newArrayOf(thread, known::string.get(), texts,
                    [&](const Symbol* text) { return internedOrNull(thread, text); });
}

}  // namespace

SHUNT_EXPORT jobject JVM_GetClassConstantPool(JNIEnv* env, jclass mirror) {
  return enterVm<jobject>(env, [&](Thread& thread) -> Object* {
    if (classOf(mirror).isPrimitive() || classOf(mirror).isArray()) {
      return nullptr;
    }
    const Handle pool = newBlankInstance(thread, poolClass);
    setField(pool, poolOwner, objectOf(mirror));
    return pool.get();
  });
}

SHUNT_EXPORT jint JVM_ConstantPoolGetSize(JNIEnv* env, jobject /*pool*/, jobject owner) {
  return enterVm<jint>(env, [&](Thread& /*thread*/) { return classOf(owner).constants.entries.size(); });
}

SHUNT_EXPORT jbyte JVM_ConstantPoolGetTagAt(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jbyte>(env, owner, index, kAnyTag, [](const Query& query) { return query.constant().tag; });
}

SHUNT_EXPORT jint JVM_ConstantPoolGetIntAt(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jint>(env, owner, index, {ConstantTag::Integer},
                   [](const Query& query) { return query.number().asInt(); });
}

SHUNT_EXPORT jlong JVM_ConstantPoolGetLongAt(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jlong>(env, owner, index, {ConstantTag::Long}, [](const Query& query) { return query.number().asLong(); });
}

SHUNT_EXPORT jfloat JVM_ConstantPoolGetFloatAt(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jfloat>(env, owner, index, {ConstantTag::Float},
                     [](const Query& query) { return query.number().asFloat(); });
}

SHUNT_EXPORT jdouble JVM_ConstantPoolGetDoubleAt(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jdouble>(env, owner, index, {ConstantTag::Double},
                      [](const Query& query) { return query.number().asDouble(); });
}

SHUNT_EXPORT jstring JVM_ConstantPoolGetStringAt(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jstring>(env, owner, index, {ConstantTag::String},
                      [](const Query& query) { return resolveConstant(query.thread, query.owner, query.index); });
}

SHUNT_EXPORT jstring JVM_ConstantPoolGetUTF8At(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jstring>(env, owner, index, {ConstantTag::Utf8}, [](const Query& query) {
    return newString(query.thread, query.pool().utf8At(query.index)->view());
  });
}

SHUNT_EXPORT jclass JVM_ConstantPoolGetClassAt(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jclass>(env, owner, index, {ConstantTag::Class}, reflectClass<Loading::Allowed>);
}

SHUNT_EXPORT jclass JVM_ConstantPoolGetClassAtIfLoaded(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jclass>(env, owner, index, {ConstantTag::Class}, reflectClass<Loading::Forbidden>);
}

SHUNT_EXPORT jobject JVM_ConstantPoolGetMethodAt(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jobject>(env, owner, index, kMethodTags,
                      reflectMember<Loading::Allowed, lookUpMethod, newReflectedMethod>);
}

SHUNT_EXPORT jobject JVM_ConstantPoolGetMethodAtIfLoaded(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jobject>(env, owner, index, kMethodTags,
                      reflectMember<Loading::Forbidden, lookUpMethod, newReflectedMethod>);
}

SHUNT_EXPORT jobject JVM_ConstantPoolGetFieldAt(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jobject>(env, owner, index, {ConstantTag::Field},
                      reflectMember<Loading::Allowed, lookUpField, newReflectedField>);
}

SHUNT_EXPORT jobject JVM_ConstantPoolGetFieldAtIfLoaded(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jobject>(env, owner, index, {ConstantTag::Field},
                      reflectMember<Loading::Forbidden, lookUpField, newReflectedField>);
}

SHUNT_EXPORT jint JVM_ConstantPoolGetClassRefIndexAt(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jint>(env, owner, index, kMemberTags, [](const Query& query) { return query.constant().first; });
}

SHUNT_EXPORT jint JVM_ConstantPoolGetNameAndTypeRefIndexAt(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  const Tags tags = {ConstantTag::Field, ConstantTag::Method, ConstantTag::InterfaceMethod, ConstantTag::InvokeDynamic};
  return ask<jint>(env, owner, index, tags, [](const Query& query) { return query.constant().second; });
}

SHUNT_EXPORT jobjectArray JVM_ConstantPoolGetMemberRefInfoAt(JNIEnv* env, jobject /*pool*/, jobject owner, jint index) {
  return ask<jobjectArray>(env, owner, index, kMemberTags, [](const Query& query) {
    const ConstantPool& pool = query.pool();
    return newStringArray(query.thread, {pool.memberClassNameAt(query.index), pool.memberNameAt(query.index),
                                         pool.memberDescriptorAt(query.index)});
  });
}

SHUNT_EXPORT jobjectArray JVM_ConstantPoolGetNameAndTypeRefInfoAt(JNIEnv* env, jobject /*pool*/, jobject owner,
                                                                  jint index) {
  return ask<jobjectArray>(env, owner, index, {ConstantTag::NameAndType}, [](const Query& query) {
    const ConstantPool& pool = query.pool();
    return newStringArray(query.thread, {pool.utf8At(query.constant().first), pool.utf8At(query.constant().second)});
  });
}

}  // namespace shunt
