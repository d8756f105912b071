#pragma once

#include "runtime/model/class.h"

namespace shunt {

enum class SelectionError : uint8_t { None, Abstract, ConflictingDefaults, NotPublic };

struct Selection {
  Method* method = nullptr;  // on an error, the method to blame, if there is one
  SelectionError error = SelectionError::None;

  Method* target() const { return error == SelectionError::None ? method : nullptr; }
};

inline bool isOverridable(const Method& method) {
  return !method.access.has(AccessFlags::kStatic | AccessFlags::kPrivate);
}

// Whether a method that a subclass declares in `package`, with the same name and descriptor, overrides `inherited`
// (JVMS 5.4.5). `super` is that subclass's superclass.
bool canOverride(const Method& method, const Package* package, const Class* super, const Method& inherited);

// The outcome of selection, once it has found `method`.
Selection judgeSelected(Method& method, const Method& resolved);

// The one maximally specific method of the superinterfaces (JVMS 5.4.3.3) that is not abstract. If there is none,
// the error is Abstract, and the method is an abstract one or null.
Selection selectFromInterfaces(const Class& klass, const Symbol* name, const Symbol* descriptor);

// Method selection (JVMS 5.4.6), by name and descriptor along the hierarchy. The tables are filled from it.
Selection selectMethod(Class& receiver, Method& resolved);

// The same answer from the tables, for any instance method. Null if the receiver lacks the method or selection fails.
Method* selectFromTables(Class& receiver, Method& resolved);

}  // namespace shunt
