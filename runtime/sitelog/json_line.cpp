#include "runtime/sitelog/json_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace shunt::sitelog {
namespace {

constexpr char32_t kReplacement = 0xFFFD;
constexpr char32_t kFirstSupplementary = 0x1'0000;
constexpr char32_t kLastCodePoint = 0x10'FFFF;
constexpr char32_t kHighSurrogates = 0xD800;
constexpr char32_t kLowSurrogates = 0xDC00;
constexpr uint32_t kSurrogateBits = 10;
constexpr char32_t kSurrogateMask = (1 << kSurrogateBits) - 1;

bool isAmong(char32_t surrogates, char32_t code) {
  return (code & ~kSurrogateMask) == surrogates;
}

bool standsForItself(char byte) {
  return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

// Takes one sequence off the front. In modified UTF-8 that may be half of a surrogate pair.
char32_t takeSequence(std::string_view& text) {
  constexpr size_t kLongestSequence = 4;
  constexpr uint32_t kBitsPerByte = 6;
  const auto leadingOnes = [](char byte) -> size_t { return std::countl_one(static_cast<uint8_t>(byte)); };
  const size_t length = leadingOnes(text.front());
  char32_t code = text.front() & (INT8_MAX >> length);
  text.remove_prefix(1);
  if (length == 1 || length > kLongestSequence) {
    return kReplacement;
  }
  for (size_t taken = 1; taken < length; taken++) {
    if (text.empty() || leadingOnes(text.front()) != 1) {
      return kReplacement;
    }
    code = (code << kBitsPerByte) | (text.front() & ((1 << kBitsPerByte) - 1));
    text.remove_prefix(1);
  }
  return code > kLastCodePoint ? kReplacement : code;
}

std::string escapeUnit(char32_t unit) {
  return fmt::format("\\u{:04x}", uint32_t{unit});
}

// Takes one character off the front.
std::string takeEscaped(std::string_view& text) {
  const char32_t code = takeSequence(text);
  if (code >= kFirstSupplementary) {
    return escapeUnit(kHighSurrogates + ((code - kFirstSupplementary) >> kSurrogateBits)) +
           escapeUnit(kLowSurrogates + (code & kSurrogateMask));
  }
  if (std::string_view rest = text; isAmong(kHighSurrogates, code) && !rest.empty()) {
    if (const char32_t low = takeSequence(rest); isAmong(kLowSurrogates, low)) {
      text = rest;
      return escapeUnit(code) + escapeUnit(low);
    }
  }
  return escapeUnit(isAmong(kHighSurrogates, code) || isAmong(kLowSurrogates, code) ? kReplacement : code);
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
