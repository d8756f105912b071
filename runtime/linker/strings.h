#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/model/object.h"
#include "runtime/threads/thread.h"

// Parts of a java.lang.String. Whole strings are made and read through objects.h.
namespace shunt {

int32_t stringLength(Object* string);
// Fills the destination with the characters from `start` on, which must exist.
void copyCharacters(Object* string, size_t start, std::span<char16_t> destination);
// The characters from `start` on, if they are stored as the very bytes of their modified UTF-8. Until a safepoint.
std::optional<std::string_view> viewAsUtf8(Object* string, size_t start, size_t length);

// Empty for a thread that has no java.lang.Thread, or whose constructor has not named it yet.
std::string nameOf(const Thread& thread);

}  // namespace shunt
