#pragma once

#include <string>

#include "runtime/model/class.h"

namespace shunt::explain {

// What the VM has made of a class: its ancestry, the layout of its instances, its methods and its tables.
// No object may move meanwhile.
std::string describeClass(Class& klass, bool listsCode);

}  // namespace shunt::explain
