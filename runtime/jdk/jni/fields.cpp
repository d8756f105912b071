#include "runtime/jdk/jni/functions.h"
#include "runtime/jdk/jni/primitive_reads.h"
#include "runtime/linker/objects.h"

namespace shunt {
namespace {

// The class that comes with a static field may be a subclass of the one that holds it.
Object* baseOf(Thread& thread, jobject target, const Field& field) {
  return field.access.isStatic() ? field.holder->mirror() : requireObject(thread, target);
}

// Keeps a volatile load after an earlier volatile store, whichever of the two JNI makes.
void orderIfVolatile(const Field& field) {
  if (field.access.isVolatile()) {
    std::atomic_thread_fence(std::memory_order_seq_cst);
  }
}

template <typename T>
[[gnu::noinline]] T getAnyField(JNIEnv* env, jobject target, jfieldID id) {
  return enterVm<T>(env, [&](Thread& thread) {
    const Field& field = fieldOf(id);
    orderIfVolatile(field);
    const Slot value = loadValue(baseOf(thread, target, field), field.offset, field.type);
    std::atomic_thread_fence(std::memory_order_acquire);
    return fromSlot<T>(value);
  });
}

template <typename T, typename Target>
T getField(JNIEnv* env, Target target, jfieldID id) {
  if constexpr (std::is_arithmetic_v<T>) {
    constexpr bool kIsStatic = std::is_same_v<Target, jclass>;
    const Field& field = fieldOf(id);
    if (!field.access.isVolatile() && field.access.isStatic() == kIsStatic && sizeOf(field.type) == sizeof(T)) {
      return readPrimitive<T>(env, kIsStatic ? Handle(field.holder->mirrorCell) : handleOf(target), field.offset);
    }
  }
  return getAnyField<T>(env, target, id);
}

template <typename T, typename Target>
void setField(JNIEnv* env, Target target, jfieldID id, T value) {
  enterVm(env, [&](Thread& thread) {
    const Field& field = fieldOf(id);
    std::atomic_thread_fence(std::memory_order_release);
    storeValue(baseOf(thread, target, field), field.offset, field.type, toSlot(value));
    orderIfVolatile(field);
  });
}

}  // namespace

void addFieldFunctions(JniTable& table) {
#define SHUNT_ADD_FIELDS(Name, Type)                     \
  table.Get##Name##Field = getField<Type, jobject>;      \
  table.Set##Name##Field = setField<Type, jobject>;      \
  table.GetStatic##Name##Field = getField<Type, jclass>; \
  table.SetStatic##Name##Field = setField<Type, jclass>;
  SHUNT_JNI_PRIMITIVES(SHUNT_ADD_FIELDS)
  SHUNT_ADD_FIELDS(Object, jobject)
#undef SHUNT_ADD_FIELDS
}

}  // namespace shunt
