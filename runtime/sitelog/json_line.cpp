#include "runtime/sitelog/json_line.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/support/utf8.h"

namespace shunt::sitelog {
namespace {

bool standsForItself(char byte) {
  return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

// Takes one character off the front.
std::string takeEscaped(std::string_view& text) {
  std::u16string units;
  appendUtf16(units, takeCharacter(text));
  std::string escaped;
  for (const char16_t unit : units) {
    escaped += fmt::format("\\u{:04x}", uint32_t{unit});
  }
  return escaped;
}

}  // namespace

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const size_t plain = std::ranges::find_if_not(text, standsForItself) - text.begin();
    quoted += text.substr(0, plain);
    text.remove_prefix(plain);
    if (!text.empty()) {
      quoted += takeEscaped(text);
    }
  }
  quoted += '"';
  return quoted;
}

char Json::reopen() {
  const char bracket = text.back();
  text.pop_back();
  if (text.size() > 1) {
    text += ',';
  }
  return bracket;
}

JsonList& JsonList::add(const Json& value) {
  const char bracket = reopen();
  text.append(value.text).push_back(bracket);
  return *this;
}

JsonObject& JsonObject::add(const Json& key, const Json& value) {
  const char bracket = reopen();
  text.append(key.text).append(":").append(value.text).push_back(bracket);
  return *this;
}

JsonObject& JsonObject::addAll(const JsonObject& other) {
  reopen();
  text.append(other.text, 1);
  return *this;
}

}  // namespace shunt::sitelog
