#pragma once

#include <optional>
#include <string>
#include <string_view>

// Text here may be standard UTF-8 or the modified form of class files and JNI. That spells U+0000 in two bytes, and a
// character beyond U+FFFF as two surrogates of three bytes each.
namespace shunt {

// Removes one sequence from the front, which may be half of a surrogate pair. Removes nothing if there is none.
std::optional<char32_t> takeUtf8Sequence(std::string_view& text);
// Removes one whole character. What is not Unicode gives U+FFFD.
char32_t takeCharacter(std::string_view& text);

void appendUtf16(std::u16string& text, char32_t code);
// U+0000 takes two bytes.
void appendUtf8(std::string& text, char32_t code);

// A byte that starts no sequence stands for itself.
std::u16string decodeUtf8(std::string_view utf8);
std::string encodeModifiedUtf8(std::u16string_view utf16);

}  // namespace shunt
