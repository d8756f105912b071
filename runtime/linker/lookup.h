#pragma once

#include "runtime/dispatch/selection.h"
#include "runtime/model/class.h"

// Looking members up along the hierarchy (JVMS 5.4.3). Nothing here loads, checks access or reaches a safepoint, and
// null means that there is no such member.
namespace shunt {

// The class, its superinterfaces, then its superclass. Skips injected fields.
Field* lookUpField(Class& klass, const Symbol* name, const Symbol* descriptor);

// The class and its superclasses, then its superinterfaces. A constructor is not inherited. Knows nothing of signature
// polymorphism: try lookUpPolymorphicMethod first.
Method* lookUpClassMethod(Class& klass, const Symbol* name, const Symbol* descriptor);
// The interface, Object's public instance methods, then its superinterfaces.
Method* lookUpInterfaceMethod(Class& interface, const Symbol* name, const Symbol* descriptor);
// Whichever of the two suits the class.
Method* lookUpMethod(Class& klass, const Symbol* name, const Symbol* descriptor);

// JVMS 2.9.3: a native varargs method of MethodHandle or VarHandle whose only parameter is an Object[].
bool isSignaturePolymorphic(const Method& method);
// The one of this name that the class itself declares.
Method* lookUpPolymorphicMethod(Class& klass, const Symbol* name);

// What invokespecial in `caller` runs, for a method that was resolved through `referenced`. The caller may be null.
Selection selectSpecial(Class* caller, Class& referenced, Method& resolved);

}  // namespace shunt
