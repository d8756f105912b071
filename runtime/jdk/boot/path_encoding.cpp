#include "runtime/jdk/boot/path_encoding.h"

#include <langinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>

namespace shunt {
namespace {

constexpr const char* kAscii = "ANSI_X3.4-1968";

bool isAscii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return isascii(byte) != 0; });
}

// The program's own arguments are left to the locale, as on the JDK's VM.
bool hasOnlyAsciiPaths(const std::string& javaHome, const CommandLine& line) {
  std::array<char, PATH_MAX> folder;
  const auto isPlain = [](const SystemProperty& property) {
    return isAscii(property.value) || property.key == "sun.java.command";
  };
  return isAscii(javaHome) && (getcwd(folder.data(), folder.size()) == nullptr || isAscii(folder.data())) &&
         std::ranges::all_of(line.properties, isPlain) && std::ranges::all_of(line.inputArguments, isAscii);
}

// A locale that is not installed counts as the C locale.
bool isLocaleAscii() {
  locale_t locale = newlocale(LC_ALL_MASK, "", nullptr);
  if (locale == nullptr) {
    return true;
  }
  const bool result = std::string_view(nl_langinfo_l(CODESET, locale)) == kAscii;
  freelocale(locale);
  return result;
}

}  // namespace

PathEncoding::PathEncoding(const std::string& javaHome, CommandLine& line) {
  if (hasOnlyAsciiPaths(javaHome, line) || !isLocaleAscii()) {
    return;
  }
  utf8_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (utf8_ == nullptr) {
    return;
  }
  previous_ = uselocale(utf8_);
  if (std::ranges::count(line.properties, "file.encoding", &SystemProperty::key) == 0) {
    line.properties.push_back({.key = "file.encoding", .value = kAscii});
  }
}

PathEncoding::~PathEncoding() {
  if (utf8_ != nullptr) {
    uselocale(previous_);
    freelocale(utf8_);
  }
}

}  // namespace shunt
