#include "runtime/linker/lookup.h"

#include <algorithm>

#include "runtime/dispatch/subtype.h"
#include "runtime/model/loader.h"

namespace shunt {
namespace {

Field* declaredField(const Class& klass, const Symbol* name, const Symbol* descriptor) {
  Field* field = klass.findField(name, descriptor);
  return field == nullptr || field->isInjected ? nullptr : field;
}

// The first direct superinterface that declares or inherits the field. Asking the flat list of superinterfaces keeps
// the search from backtracking, which diamonds would make exponential.
Class* interfaceLeadingTo(const Class& klass, const Symbol* name, const Symbol* descriptor) {
  const auto declares = [&](const ItableRow& row) { return row.interface->findField(name, descriptor) != nullptr; };
  for (Class* interface : klass.directInterfaces) {
    if (interface->findField(name, descriptor) != nullptr || std::ranges::any_of(interface->itable, declares)) {
      return interface;
    }
  }
  return nullptr;
}

Method* lookUpInSuperclasses(const Class& klass, const Symbol* name, const Symbol* descriptor) {
  for (const Class* next = &klass; next != nullptr; next = next->super) {
    if (Method* method = next->findMethod(name, descriptor)) {
      return method;
    }
  }
  return nullptr;
}

// Of Object's methods, an interface has only these.
Method* publicObjectMethod(const Class& interface, const Symbol* name, const Symbol* descriptor) {
  Method* method = interface.super->findMethod(name, descriptor);
  return method != nullptr && method->access.isPublic() && !method->access.isStatic() ? method : nullptr;
}

// Null for a constructor or a class initialiser that the class does not declare itself.
Method* unlessInheritedInitializer(const Class& klass, Method* method) {
  return method != nullptr && method->holder != &klass && method->name->view().starts_with('<') ? nullptr : method;
}

bool isHandleClass(const Class& klass) {
  return klass.isBootClass("java/lang/invoke/MethodHandle") || klass.isBootClass("java/lang/invoke/VarHandle");
}

// A super call passes over static methods.
Method* lookUpInstanceMethod(const Class& start, const Method& resolved) {
  for (const Class* next = &start; next != nullptr; next = next->super) {
    Method* method = next->findMethod(resolved.name, resolved.descriptor);
    if (method != nullptr && !method->access.isStatic()) {
      return method;
    }
  }
  return nullptr;
}

}  // namespace

Field* lookUpField(Class& klass, const Symbol* name, const Symbol* descriptor) {
  for (Class* next = &klass; next != nullptr;) {
    if (Field* field = declaredField(*next, name, descriptor)) {
      return field;
    }
    Class* interface = interfaceLeadingTo(*next, name, descriptor);
    next = interface != nullptr ? interface : next->super;
  }
  return nullptr;
}

Method* lookUpClassMethod(Class& klass, const Symbol* name, const Symbol* descriptor) {
  if (Method* method = lookUpInSuperclasses(klass, name, descriptor)) {
    return unlessInheritedInitializer(klass, method);
  }
  return selectFromInterfaces(klass, name, descriptor).method;
}

Method* lookUpInterfaceMethod(Class& interface, const Symbol* name, const Symbol* descriptor) {
  if (Method* method = interface.findMethod(name, descriptor)) {
    return method;
  }
  if (Method* method = publicObjectMethod(interface, name, descriptor)) {
    return unlessInheritedInitializer(interface, method);
  }
  return selectFromInterfaces(interface, name, descriptor).method;
}

Method* lookUpMethod(Class& klass, const Symbol* name, const Symbol* descriptor) {
  return klass.isInterface() ? lookUpInterfaceMethod(klass, name, descriptor)
                             : lookUpClassMethod(klass, name, descriptor);
}

bool isSignaturePolymorphic(const Method& method) {
  return method.access.isNative() && method.access.has(AccessFlags::kVarargs) && isHandleClass(*method.holder) &&
         method.descriptor->view().starts_with("([Ljava/lang/Object;)");
}

Method* lookUpPolymorphicMethod(Class& klass, const Symbol* name) {
  if (!isHandleClass(klass)) {
    return nullptr;
  }
  const auto found = std::ranges::find(klass.methods, name, &Method::name);
  return found != klass.methods.end() && isSignaturePolymorphic(*found) ? &*found : nullptr;
}

Selection selectSpecial(Class* caller, Class& referenced, Method& resolved) {
  const bool isSuperCall = caller != nullptr && caller != &referenced && !referenced.isInterface() &&
                           !resolved.isConstructor() && isSubtype(*caller, referenced);
  Class& start = isSuperCall ? *caller->super : referenced;
  Method* method = isSuperCall ? lookUpInstanceMethod(start, resolved) : &resolved;
  if (method == nullptr || (method->holder->isInterface() && method->holder != &start)) {
    return selectFromInterfaces(start, resolved.name, resolved.descriptor);
  }
  return {.method = method, .error = method->access.isAbstract() ? SelectionError::Abstract : SelectionError::None};
}

}  // namespace shunt
