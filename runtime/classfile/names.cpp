#include "runtime/classfile/names.h"

#include <array>
#include <cstdint>

#include "runtime/support/utf8.h"

namespace shunt {
namespace {

// The bytes that some kind of name may not have. Nearly all names are legal, so their loops have no early exit.
enum Punctuation : uint8_t { kSlash = 1 << 0, kAngleBracket = 1 << 1, kDelimiter = 1 << 2 };

constexpr auto kPunctuationOf = [] {
  std::array<uint8_t, UINT8_MAX + 1> table{};
  table['/'] = kSlash;
  table['<'] = table['>'] = kAngleBracket;
  table['.'] = table[';'] = table['['] = kDelimiter;
  return table;
}();

bool isNameWithout(std::string_view name, uint8_t forbidden) {
  uint8_t found = 0;
  for (const uint8_t byte : name) {
    found |= kPunctuationOf[byte];
  }
  return !name.empty() && (found & forbidden) == 0;
}

// The length of the field type that the text starts with, or 0 if it starts with none.
size_t fieldTypeLength(std::string_view text) {
  const size_t dimensions = text.find_first_not_of('[');
  if (dimensions > kMostDimensions) {
    return 0;
  }
  if (text[dimensions] != 'L') {
    return std::string_view("BCDFIJSZ").find(text[dimensions]) != std::string_view::npos ? dimensions + 1 : 0;
  }
  const size_t start = dimensions + 1;
  const size_t end = text.find(';', start);
  return end != std::string_view::npos && isClassName(text.substr(start, end - start)) ? end + 1 : 0;
}

// Takes one character of two or three bytes off the front. False if the text starts with none.
bool takeMultibyte(std::string_view& text, bool allowOverlong) {
  constexpr char32_t kLeastOfTwoBytes = 0x80;
  constexpr char32_t kLeastOfThreeBytes = 0x800;
  const size_t sizeBefore = text.size();
  const std::optional<char32_t> code = takeUtf8Sequence(text);
  const size_t length = sizeBefore - text.size();
  if (!code || (length != 2 && length != 3)) {
    return false;
  }
  // U+0000 takes two bytes.
  return allowOverlong || (length == 2 ? *code == 0 || *code >= kLeastOfTwoBytes : *code >= kLeastOfThreeBytes);
}

}  // namespace

bool isModifiedUtf8(std::string_view text, bool allowOverlong) {
  while (!text.empty()) {
    if (static_cast<int8_t>(text.front()) > 0) {
      text.remove_prefix(1);
    } else if (!takeMultibyte(text, allowOverlong)) {
      return false;
    }
  }
  return true;
}

bool isFieldName(std::string_view name) {
  return isNameWithout(name, kDelimiter | kSlash);
}

bool isMethodName(std::string_view name) {
  return isNameWithout(name, kDelimiter | kSlash | kAngleBracket) || name == "<init>" || name == "<clinit>";
}

// A slash is illegal at either end, and after another.
bool isClassName(std::string_view name) {
  uint8_t previous = kSlash;
  uint8_t illegal = 0;
  for (const uint8_t byte : name) {
    const uint8_t current = kPunctuationOf[byte];
    illegal |= current & (kDelimiter | previous);
    previous = current;
  }
  return (illegal & (kDelimiter | kSlash)) == 0 && previous != kSlash;
}

bool isFieldDescriptor(std::string_view descriptor) {
  return !descriptor.empty() && fieldTypeLength(descriptor) == descriptor.size();
}

std::optional<size_t> countParameterSlots(std::string_view descriptor) {
  if (!descriptor.starts_with('(')) {
    return std::nullopt;
  }
  descriptor.remove_prefix(1);
  size_t slots = 0;
  while (!descriptor.starts_with(')')) {
    const size_t length = fieldTypeLength(descriptor);
    if (length == 0) {
      return std::nullopt;
    }
    slots += descriptor.starts_with('J') || descriptor.starts_with('D') ? 2 : 1;
    descriptor.remove_prefix(length);
  }
  descriptor.remove_prefix(1);
  return descriptor == "V" || isFieldDescriptor(descriptor) ? std::optional(slots) : std::nullopt;
}

}  // namespace shunt
