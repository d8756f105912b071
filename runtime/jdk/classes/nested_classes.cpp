// What java.lang.Class asks about a class's relatives: inner and outer classes, nestmates, permitted subclasses.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/jdk/classes/class_queries.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/object_building.h"
#include "runtime/linker/access.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/resolution.h"

namespace shunt {
namespace {

// Compares names first, so as not to load a class that cannot match.
bool refersTo(Thread& thread, Class& referrer, uint16_t index, const Class& klass) {
  return index != 0 && referrer.constants.classNameAt(index) == klass.name &&
         &resolveClass(thread, referrer, index) == &klass;
}

// The inner class has named the outer one, which must name it back.
void checkAgreement(Thread& thread, Class& outer, const Class& inner) {
  const auto confirms = [&](const InnerClass& row) {
    return refersTo(thread, outer, row.innerIndex, inner) && refersTo(thread, outer, row.outerIndex, outer);
  };
  if (std::ranges::none_of(outer.declaration.innerClasses, confirms)) {
    throwNew(thread, kIncompatibleClassChangeError,
             fmt::format("{} and {} disagree on InnerClasses attribute", outer.externalName(), inner.externalName()));
  }
}

// Those that cannot be resolved are left out.
std::vector<Class*> resolvableClasses(Thread& thread, Class& referrer, std::span<const uint16_t> indices) {
  std::vector<Class*> classes;
  for (const uint16_t index : indices) {
    try {
      classes.push_back(&resolveClass(thread, referrer, index));
    } catch (const JavaThrow&) {
      if (isPending(thread, kVirtualMachineError)) {
        throw;
      }
      takeException(thread);
    }
  }
  std::erase_if(classes, [](const Class* klass) { return klass->isArray(); });
  return classes;
}

}  // namespace

SHUNT_EXPORT jobjectArray JVM_GetDeclaredClasses(JNIEnv* env, jclass mirror) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) {
    Class& outer = classOf(mirror);
    std::vector<Class*> members;
    for (const InnerClass& row : outer.declaration.innerClasses) {
      if (refersTo(thread, outer, row.outerIndex, outer)) {
        members.push_back(&resolveClass(thread, outer, row.innerIndex));
      }
    }
    return newClassArray(thread, members);
  });
}

SHUNT_EXPORT jclass JVM_GetDeclaringClass(JNIEnv* env, jclass mirror) {
  return enterVm<jclass>(env, [&](Thread& thread) -> Object* {
    Class& inner = classOf(mirror);
    const InnerClass* row = inner.findOwnInnerClassRow();
    if (row == nullptr || row->outerIndex == 0) {
      return nullptr;
    }
    Class& outer = resolveClass(thread, inner, row->outerIndex);
    checkAgreement(thread, outer, inner);
    return outer.mirror();
  });
}

SHUNT_EXPORT jstring JVM_GetSimpleBinaryName(JNIEnv* env, jclass mirror) {
  return enterVm<jstring>(env, [&](Thread& thread) {
    const Class& klass = classOf(mirror);
    const InnerClass* row = klass.findOwnInnerClassRow();
    const bool isNamed = row != nullptr && row->nameIndex != 0;
    return internedOrNull(thread, isNamed ? klass.constants.utf8At(row->nameIndex) : nullptr);
  });
}

// The class, then the method's name and descriptor or two nulls.
SHUNT_EXPORT jobjectArray JVM_GetEnclosingMethodInfo(JNIEnv* env, jclass mirror) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Array* {
    Class& klass = classOf(mirror);
    if (klass.declaration.enclosingClassIndex == 0) {
      return nullptr;
    }
    std::array<Handle, 3> info;
    info[0] = Handle(thread, resolveClass(thread, klass, klass.declaration.enclosingClassIndex).mirror());
    if (klass.declaration.enclosingMethodIndex != 0) {
      const Constant& nameAndType = klass.constants[klass.declaration.enclosingMethodIndex];
      info[1] = Handle(thread, internedOrNull(thread, klass.constants.utf8At(nameAndType.first)));
      info[2] = Handle(thread, internedOrNull(thread, klass.constants.utf8At(nameAndType.second)));
    }
    return newArrayOf(thread, known::object.get(), info);
  });
}

SHUNT_EXPORT jclass JVM_GetNestHost(JNIEnv* env, jclass mirror) {
  return enterVm<jclass>(env, [&](Thread& thread) { return nestHostOf(thread, classOf(mirror)).mirror(); });
}

SHUNT_EXPORT jobjectArray JVM_GetNestMembers(JNIEnv* env, jclass mirror) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) {
    Class& host = nestHostOf(thread, classOf(mirror));
    std::vector<Class*> members{&host};
    for (Class* claimed : resolvableClasses(thread, host, host.declaration.nestMemberIndices)) {
      if (&nestHostOf(thread, *claimed) == &host) {
        members.push_back(claimed);
      }
    }
    return newClassArray(thread, members);
  });
}

SHUNT_EXPORT jboolean JVM_AreNestMates(JNIEnv* env, jclass first, jclass second) {
  return enterVm<jboolean>(env, [&](Thread& thread) { return areNestmates(thread, classOf(first), classOf(second)); });
}

SHUNT_EXPORT jobjectArray JVM_GetPermittedSubclasses(JNIEnv* env, jclass mirror) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Array* {
    Class& klass = classOf(mirror);
    if (!klass.declaration.isSealed) {
      return nullptr;
    }
    return newClassArray(thread, resolvableClasses(thread, klass, klass.declaration.permittedSubclassIndices));
  });
}

}  // namespace shunt
