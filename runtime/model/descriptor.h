#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/model/types.h"

// Reading descriptors that the parser has already checked.
namespace shunt {

struct MethodDescriptor {
  std::vector<std::string_view> parameters;  // field descriptors
  std::string_view result;
};

MethodDescriptor splitMethodDescriptor(std::string_view descriptor);
// Of a field descriptor or "V".
BasicType basicTypeOf(std::string_view descriptor);
// "int", "void".
std::string_view primitiveName(BasicType type);
// "[Lp/C;" gives "p.C[]".
std::string sourceTypeName(std::string_view descriptor);
// "p/C" gives "p.C".
std::string dottedName(std::string_view name);

}  // namespace shunt
