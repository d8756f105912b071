#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

// The grammar of text, names and descriptors (JVMS 4.2, 4.3 and 4.4.7).
namespace shunt {

// Of an array type.
inline constexpr size_t kMostDimensions = 255;

// Class files older than version 48 may spell a character with more bytes than it needs.
bool isModifiedUtf8(std::string_view text, bool allowOverlong = false);

bool isFieldName(std::string_view name);
bool isMethodName(std::string_view name);
// Like "java/lang/Object". Arrays are not included.
bool isClassName(std::string_view name);
bool isFieldDescriptor(std::string_view descriptor);

// The slots that the parameters take, or nothing if this is not a method descriptor.
std::optional<size_t> countParameterSlots(std::string_view descriptor);

}  // namespace shunt
