#include "runtime/linker/access.h"
#include "runtime/linker/dynamic_linking.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/package_access.h"
#include "runtime/linker/resolution.h"
#include "runtime/linker/sticky_errors.h"

// A resolved Class constant holds the address of its Class, any other loadable one the address of a cell.
namespace shunt {
namespace {

// Void unless the constant is a number.
BasicType numberTypeOf(ConstantTag tag) {
  switch (tag) {
    case ConstantTag::Integer:
      return BasicType::Int;
    case ConstantTag::Long:
      return BasicType::Long;
    case ConstantTag::Float:
      return BasicType::Float;
    case ConstantTag::Double:
      return BasicType::Double;
    default:
      return BasicType::Void;
  }
}

Object* makeConstant(Thread& thread, Class& referrer, uint16_t index) {
  const Constant& constant = referrer.constants[index];
  switch (constant.tag) {
    case ConstantTag::String:
      return newInternedString(thread, referrer.constants.utf8At(constant.first)->view());
    case ConstantTag::MethodType:
      return makeMethodTypeConstant(thread, referrer, index);
    case ConstantTag::MethodHandle:
      return makeMethodHandleConstant(thread, referrer, index);
    case ConstantTag::Dynamic:
      // Dynamic constants may name each other in a cycle.
      checkNativeStack(thread);
      return makeDynamicConstant(thread, referrer, index);
    default:
      fatal("a constant that cannot be loaded was asked for");
  }
}

}  // namespace

Class* resolvedClassOrNull(const Class& referrer, uint16_t index) {
  return pointerAt<Class>(referrer.constants[index].value.get());
}

Class* peekClass(Class& referrer, uint16_t index) {
  if (Class* resolved = resolvedClassOrNull(referrer, index)) {
    return resolved;
  }
  const Class* loaded = referrer.loader->findClass(referrer.constants.classNameAt(index));
  if (loaded != nullptr && canAccessClass(referrer, *loaded) && !mayRestrictPackages(referrer)) {
    const Constant& constant = referrer.constants[index];
    publishUnlessFailed(referrer, &constant, [&] { constant.value.setOnce(addressOf(loaded)); });
  }
  return resolvedClassOrNull(referrer, index);
}

Class& resolveClass(Thread& thread, Class& referrer, uint16_t index) {
  if (Class* resolved = peekClass(referrer, index)) {
    return *resolved;
  }
  const Constant& constant = referrer.constants[index];
  const Class* loaded = nullptr;
  const auto resolve = [&] {
    loaded = &loadClass(thread, *referrer.loader, referrer.constants.classNameAt(index)->view());
    checkPackageAccess(thread, *referrer.loader, referrer, *loaded);
    checkClassAccess(thread, referrer, *loaded);
  };
  resolveOnce(
      thread, referrer, &constant, resolve, [&] { return constant.value.get() != 0; },
      [&] { constant.value.setOnce(addressOf(loaded)); });
  return *resolvedClassOrNull(referrer, index);
}

Ref* peekConstantCell(Class& referrer, uint16_t index) {
  const Constant& constant = referrer.constants[index];
  if (constant.tag != ConstantTag::Class) {
    return pointerAt<Ref>(constant.value.get());
  }
  const Class* klass = peekClass(referrer, index);
  return klass == nullptr ? nullptr : klass->mirrorCell;
}

Ref* resolveConstantCell(Thread& thread, Class& referrer, uint16_t index) {
  const Constant& constant = referrer.constants[index];
  if (constant.tag == ConstantTag::Class) {
    return resolveClass(thread, referrer, index).mirrorCell;
  }
  const auto isPublished = [&] { return constant.value.get() != 0; };
  if (!isPublished()) {
    const HandleScope scope(thread);
    Handle value;
    const auto resolve = [&] { value = Handle(thread, makeConstant(thread, referrer, index)); };
    const auto publish = [&] {
      if (!isPublished()) {
        constant.value.set(addressOf(realmOf(referrer).newCell(value.get())));
      }
    };
    resolveOnce(thread, referrer, &constant, resolve, isPublished, publish);
  }
  return pointerAt<Ref>(constant.value.get());
}

Object* resolveConstant(Thread& thread, Class& referrer, uint16_t index) {
  const Constant& constant = referrer.constants[index];
  if (const BasicType type = numberTypeOf(constant.tag); type != BasicType::Void) {
    return box(thread, type, Slot{constant.value.get()});
  }
  return decode(*resolveConstantCell(thread, referrer, index));
}

}  // namespace shunt
