#include "runtime/model/descriptor.h"

#include <algorithm>
#include <array>

namespace shunt {
namespace {

// Both in the order of BasicType.
constexpr std::string_view kLetters = "VZBCSIJFDL";
constexpr std::array<std::string_view, kLetters.size()> kNames = {"void", "boolean", "byte",  "char",   "short",
                                                                  "int",  "long",    "float", "double", "reference"};

constexpr auto kTypeOfLetter = [] {
  std::array<BasicType, UINT8_MAX + 1> types{};
  types.fill(BasicType::Reference);
  for (size_t index = 0; index < kLetters.size(); index++) {
    types[static_cast<uint8_t>(kLetters[index])] = static_cast<BasicType>(index);
  }
  return types;
}();

}  // namespace

std::string_view firstFieldDescriptor(std::string_view text) {
  const size_t element = text.find_first_not_of('[');
  const size_t last = text[element] == 'L' ? text.find(';', element) : element;
  return text.substr(0, last + 1);
}

MethodDescriptor splitMethodDescriptor(std::string_view descriptor) {
  MethodDescriptor split;
  split.result =
      forEachParameter(descriptor, [&](std::string_view parameter) { split.parameters.push_back(parameter); });
  return split;
}

char descriptorLetter(BasicType type) {
  return kLetters[static_cast<size_t>(type)];
}

BasicType basicTypeOf(std::string_view descriptor) {
  return kTypeOfLetter[static_cast<uint8_t>(descriptor.front())];
}

BasicType primitiveOfArrayCode(uint32_t code) {
  constexpr uint32_t kFirstCode = 4;
  constexpr std::string_view kLettersByCode = "ZCFDBSIJ";
  return code - kFirstCode < kLettersByCode.size() ? basicTypeOf(kLettersByCode.substr(code - kFirstCode))
                                                   : BasicType::Void;
}

std::string_view primitiveName(BasicType type) {
  return kNames[static_cast<size_t>(type)];
}

std::string sourceTypeName(std::string_view descriptor) {
  const size_t dimensions = descriptor.find_first_not_of('[');
  const std::string_view element = descriptor.substr(dimensions);
  std::string name = element.front() == 'L' ? dottedName(element.substr(1, element.size() - 2))
                                            : std::string(primitiveName(basicTypeOf(element)));
  for (size_t dimension = 0; dimension < dimensions; dimension++) {
    name += "[]";
  }
  return name;
}

std::string sourceMethodName(std::string_view name, std::string_view descriptor) {
  const MethodDescriptor split = splitMethodDescriptor(descriptor);
  std::string text = sourceTypeName(split.result) + ' ' + std::string(name) + '(';
  std::string_view separator;
  for (const std::string_view parameter : split.parameters) {
    text += separator;
    text += sourceTypeName(parameter);
    separator = ", ";
  }
  return text + ')';
}

std::string dottedName(std::string_view name) {
  std::string dotted(name);
  std::ranges::replace(dotted, '/', '.');
  return dotted;
}

}  // namespace shunt
