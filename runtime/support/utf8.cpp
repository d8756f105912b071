#include "runtime/support/utf8.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <iterator>

namespace shunt {
namespace {

constexpr char32_t kLastAscii = 0x7F;
constexpr char32_t kLastTwoByte = 0x7FF;
constexpr char32_t kReplacement = 0xFFFD;
constexpr char32_t kFirstSupplementary = 0x1'0000;
constexpr char32_t kLastCodePoint = 0x10'FFFF;

constexpr char32_t kHighSurrogates = 0xD800;
constexpr char32_t kLowSurrogates = 0xDC00;
constexpr uint32_t kSurrogateBits = 10;
constexpr char32_t kSurrogateMask = (1 << kSurrogateBits) - 1;

constexpr uint8_t kContinuation = 0x80;
constexpr uint32_t kContinuationBits = 6;
constexpr uint32_t kContinuationMask = (1 << kContinuationBits) - 1;
constexpr size_t kLongestSequence = 4;

bool isContinuation(uint8_t byte) {
  return std::countl_one(byte) == 1;
}

bool isAmong(char32_t surrogates, char32_t code) {
  return (code & ~kSurrogateMask) == surrogates;
}

[[gnu::always_inline]] inline std::optional<char32_t> takeSequence(std::string_view& text) {
  const auto lead = static_cast<uint8_t>(text.front());
  if (lead <= kLastAscii) {
    text.remove_prefix(1);
    return lead;
  }
  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (size < 2 || size > std::min(kLongestSequence, text.size()) ||
      !std::ranges::all_of(text.substr(1, size - 1), isContinuation)) {
    return std::nullopt;
  }
  char32_t code = lead & (kLastAscii >> size);
  for (const char byte : text.substr(1, size - 1)) {
    code = (code << kContinuationBits) | (byte & kContinuationMask);
  }
  if (code > kLastCodePoint) {
    return std::nullopt;
  }
  text.remove_prefix(size);
  return code;
}

template <typename Output>
Output writeUtf16(Output out, char32_t code) {
  if (code < kFirstSupplementary) {
    *out++ = static_cast<char16_t>(code);
  } else {
    *out++ = static_cast<char16_t>(kHighSurrogates + ((code - kFirstSupplementary) >> kSurrogateBits));
    *out++ = static_cast<char16_t>(kLowSurrogates + (code & kSurrogateMask));
  }
  return out;
}

uint32_t continuationsOf(char32_t code) {
  return (code == 0 || code > kLastAscii ? 1 : 0) + (code > kLastTwoByte ? 1 : 0) +
         (code >= kFirstSupplementary ? 1 : 0);
}

template <typename Output>
Output writeUtf8(Output out, char32_t code) {
  if (code != 0 && code <= kLastAscii) {
    *out++ = static_cast<char>(code);
    return out;
  }
  uint32_t following = continuationsOf(code);
  *out++ = static_cast<char>(~(kLastAscii >> following) | (code >> (following * kContinuationBits)));
  while (following-- > 0) {
    *out++ = static_cast<char>(kContinuation | ((code >> (following * kContinuationBits)) & kContinuationMask));
  }
  return out;
}

}  // namespace

std::optional<char32_t> takeUtf8Sequence(std::string_view& text) {
  return takeSequence(text);
}

char32_t takeCharacter(std::string_view& text) {
  const std::optional<char32_t> code = takeUtf8Sequence(text);
  if (!code) {
    text = {std::find_if_not(text.begin() + 1, text.end(), isContinuation), text.end()};
    return kReplacement;
  }
  if (std::string_view rest = text; isAmong(kHighSurrogates, *code) && !rest.empty()) {
    if (const char32_t low = takeUtf8Sequence(rest).value_or(0); isAmong(kLowSurrogates, low)) {
      text = rest;
      return kFirstSupplementary + ((*code & kSurrogateMask) << kSurrogateBits) + (low & kSurrogateMask);
    }
  }
  return isAmong(kHighSurrogates, *code) || isAmong(kLowSurrogates, *code) ? kReplacement : *code;
}

void appendUtf16(std::u16string& text, char32_t code) {
  writeUtf16(std::back_inserter(text), code);
}

void appendUtf8(std::string& text, char32_t code) {
  writeUtf8(std::back_inserter(text), code);
}

// No sequence gives more units than it has bytes.
std::u16string decodeUtf8(std::string_view utf8) {
  std::u16string text(utf8.size(), 0);
  char16_t* end = text.data();
  while (!utf8.empty()) {
    if (const std::optional<char32_t> code = takeSequence(utf8)) {
      end = writeUtf16(end, *code);
    } else {
      *end++ = static_cast<uint8_t>(utf8.front());
      utf8.remove_prefix(1);
    }
  }
  text.resize(end - text.data());
  return text;
}

std::string encodeModifiedUtf8(std::u16string_view utf16) {
  size_t size = utf16.size();
  for (const char16_t unit : utf16) {
    size += continuationsOf(unit);
  }
  std::string text(size, 0);
  char* end = text.data();
  for (const char16_t unit : utf16) {
    end = writeUtf8(end, unit);
  }
  return text;
}

}  // namespace shunt
