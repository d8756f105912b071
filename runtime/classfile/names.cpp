#include "runtime/classfile/names.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace shunt {
namespace {

constexpr size_t kMostDimensions = 255;

bool isNameCharacter(char character) {
  return character != '.' && character != ';' && character != '[' && character != '/';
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

// The length of the two- or three-byte character that the text starts with, or 0 if it is malformed.
size_t multibyteLength(std::string_view text, bool allowOverlong) {
  constexpr int kBitsPerContinuation = 6;
  constexpr uint32_t kLeastOfTwoBytes = 0x80;
  constexpr uint32_t kLeastOfThreeBytes = 0x800;
  const auto lead = static_cast<uint8_t>(text.front());
  const size_t length = std::countl_one(lead);
  if ((length != 2 && length != 3) || length > text.size()) {
    return 0;
  }
  uint32_t value = lead & (UINT8_MAX >> length);
  for (const char character : text.substr(1, length - 1)) {
    const auto continuation = static_cast<uint8_t>(character);
    if (std::countl_one(continuation) != 1) {
      return 0;
    }
    value = value << kBitsPerContinuation | continuation % (1U << kBitsPerContinuation);
  }
  // U+0000 takes two bytes.
  const bool isShortest = length == 2 ? value == 0 || value >= kLeastOfTwoBytes : value >= kLeastOfThreeBytes;
  return isShortest || allowOverlong ? length : 0;
}

}  // namespace

bool isModifiedUtf8(std::string_view text, bool allowOverlong) {
  while (!text.empty()) {
    const size_t length = static_cast<int8_t>(text.front()) > 0 ? 1 : multibyteLength(text, allowOverlong);
    if (length == 0) {
      return false;
    }
    text.remove_prefix(length);
  }
  return true;
}

bool isFieldName(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, isNameCharacter);
}

bool isMethodName(std::string_view name) {
  const auto isBracket = [](char character) { return character == '<' || character == '>'; };
  return name == "<init>" || name == "<clinit>" || (isFieldName(name) && std::ranges::none_of(name, isBracket));
}

bool isClassName(std::string_view name) {
  char previous = '/';
  for (const char character : name) {
    if (character == '/' ? previous == '/' : !isNameCharacter(character)) {
      return false;
    }
    previous = character;
  }
  return previous != '/';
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
