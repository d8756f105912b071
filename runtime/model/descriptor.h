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
// The first of the field descriptors that the text starts with.
std::string_view firstFieldDescriptor(std::string_view text);
// Visits the field descriptor of each parameter, and returns that of the result. Allocates nothing.
template <typename Visitor>
std::string_view forEachParameter(std::string_view descriptor, Visitor visit) {
  std::string_view rest = descriptor.substr(1);
  while (rest.front() != ')') {
    const std::string_view parameter = firstFieldDescriptor(rest);
    visit(parameter);
    rest.remove_prefix(parameter.size());
  }
  return rest.substr(1);
}

// The letter that stands for a primitive type or void.
char descriptorLetter(BasicType type);
// Of a field descriptor or "V".
BasicType basicTypeOf(std::string_view descriptor);
// The type that the newarray instruction names by this code, or Void.
BasicType primitiveOfArrayCode(uint32_t code);
// "int", "void".
std::string_view primitiveName(BasicType type);
// "[Lp/C;" gives "p.C[]".
std::string sourceTypeName(std::string_view descriptor);
// "p.C.m" and "(J)I" give "int p.C.m(long)".
std::string sourceMethodName(std::string_view name, std::string_view descriptor);
// "p/C" gives "p.C".
std::string dottedName(std::string_view name);

}  // namespace shunt
