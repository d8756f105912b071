#pragma once

#include "runtime/model/class.h"

namespace shunt {

enum class SelectionError : uint8_t { None, Abstract, ConflictingDefaults, NotPublic };

struct Selection {
  Method* method = nullptr;  // on an error, the method to blame, if there is one
  SelectionError error = SelectionError::None;
};

// Method selection (JVMS 5.4.6), by name and descriptor along the hierarchy. The tables are filled from it.
Selection selectMethod(Class& receiver, Method& resolved);

// The same answer from the tables, for any instance method. Null if the receiver lacks the method or selection fails.
Method* selectFromTables(Class& receiver, Method& resolved);

}  // namespace shunt
