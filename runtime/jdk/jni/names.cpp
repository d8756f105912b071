#include <fmt/core.h>

#include "runtime/jdk/native_methods.h"
#include "runtime/model/class.h"
#include "runtime/support/utf8.h"

namespace shunt {
namespace {

bool isAsciiAlphanumeric(char16_t unit) {
  return (unit >= '0' && unit <= '9') || (unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z');
}

std::string escape(char16_t unit) {
  switch (unit) {
    case '/':
      return "_";
    case '_':
      return "_1";
    case ';':
      return "_2";
    case '[':
      return "_3";
    default:
      return isAsciiAlphanumeric(unit) ? std::string(1, static_cast<char>(unit))
                                       : fmt::format("_0{:04x}", static_cast<uint16_t>(unit));
  }
}

std::string mangle(std::string_view name) {
  std::string mangled;
  for (const char16_t unit : decodeUtf8(name)) {
    mangled += escape(unit);
  }
  return mangled;
}

}  // namespace

std::string shortJniName(const Method& method) {
  return "Java_" + mangle(method.holder->name->view()) + "_" + mangle(method.name->view());
}

std::string longJniName(const Method& method) {
  const std::string_view descriptor = method.descriptor->view();
  return shortJniName(method) + "__" + mangle(descriptor.substr(1, descriptor.find(')') - 1));
}

}  // namespace shunt
