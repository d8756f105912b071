#include "runtime/linker/strings.h"

#include <algorithm>
#include <vector>

#include "runtime/heap/barrier.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/roots.h"
#include "runtime/linker/objects.h"
#include "runtime/support/utf8.h"

namespace shunt {
namespace {

// A coder is also the shift from characters to bytes.
constexpr uint8_t kLatin1 = 0;
constexpr uint8_t kUtf16 = 1;

constexpr char32_t kLastAscii = 0x7F;
constexpr char32_t kLastLatin1 = 0xFF;

// Whether no unit lies outside the bounds. It has no early exit, so that it is done with vectors.
template <typename Unit>
bool allWithin(std::span<const Unit> units, Unit least, Unit most) {
  Unit farthest = 0;
  for (const Unit unit : units) {
    farthest = std::max(farthest, static_cast<Unit>(unit - least));
  }
  return farthest <= most - least;
}

std::span<const uint8_t> bytesOf(Object* string) {
  return asArray(known::stringValue.objectOf(string))->elements<uint8_t>();
}

bool isLatin1(Object* string) {
  return known::stringCoder.of<uint8_t>(string) == kLatin1;
}

Object* newStringOf(Thread& thread, std::span<const uint8_t> bytes, uint8_t coder) {
  const HandleScope scope(thread);
  const Handle value(thread, newByteArray(thread, bytes));
  Object* string = newInstance(thread, known::string.get());
  storeReference(string, known::stringValue, value.get());
  known::stringCoder.of<uint8_t>(string) = coder;
  publishObject();
  return string;
}

}  // namespace

Object* newString(Thread& thread, std::string_view utf8) {
  const std::span bytes(reinterpret_cast<const uint8_t*>(utf8.data()), utf8.size());
  if (allWithin<uint8_t>(bytes, 0, kLastAscii)) {
    return newStringOf(thread, bytes, kLatin1);
  }
  return newString(thread, decodeUtf8(utf8));
}

Object* newString(Thread& thread, std::u16string_view utf16) {
  if (allWithin<char16_t>(utf16, 0, kLastLatin1)) {
    return newStringOf(thread, std::vector<uint8_t>(utf16.begin(), utf16.end()), kLatin1);
  }
  return newStringOf(thread, {reinterpret_cast<const uint8_t*>(utf16.data()), utf16.size() << kUtf16}, kUtf16);
}

Object* newInternedString(Thread& thread, std::string_view utf8) {
  return internString(newString(thread, utf8));
}

int32_t stringLength(Object* string) {
  return asArray(known::stringValue.objectOf(string))->length >> known::stringCoder.of<uint8_t>(string);
}

void copyCharacters(Object* string, size_t start, std::span<char16_t> destination) {
  const std::span bytes = bytesOf(string);
  if (isLatin1(string)) {
    std::ranges::copy(bytes.subspan(start, destination.size()), destination.begin());
  } else {
    std::ranges::copy(bytes.subspan(start << kUtf16, destination.size_bytes()),
                      reinterpret_cast<uint8_t*>(destination.data()));
  }
}

std::optional<std::string_view> viewAsUtf8(Object* string, size_t start, size_t length) {
  if (!isLatin1(string)) {
    return std::nullopt;
  }
  const std::span bytes = bytesOf(string).subspan(start, length);
  // U+0000 takes two bytes.
  if (!allWithin<uint8_t>(bytes, 1, kLastAscii)) {
    return std::nullopt;
  }
  return std::string_view(reinterpret_cast<const char*>(bytes.data()), length);
}

std::u16string toUtf16(Object* string) {
  std::u16string text(stringLength(string), 0);
  copyCharacters(string, 0, text);
  return text;
}

std::string toModifiedUtf8(Object* string) {
  const std::optional<std::string_view> view = viewAsUtf8(string, 0, stringLength(string));
  return view ? std::string(*view) : encodeModifiedUtf8(toUtf16(string));
}

std::string nameOf(const Thread& thread) {
  static constinit KnownField threadName{"java/lang/Thread", "name", "Ljava/lang/String;"};
  Object* name = thread.javaThread() == nullptr ? nullptr : threadName.objectOf(thread.javaThread());
  return name == nullptr ? std::string() : toModifiedUtf8(name);
}

}  // namespace shunt
