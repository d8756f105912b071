#pragma once

#include <cstdint>
#include <string>

#include "runtime/bytecode/bytecodes.h"

// The original bytecode and its values as text. Names and strings stay in modified UTF-8.
namespace shunt {

// One instruction, with the constant that it names: "iinc 2, 1", "ifeq 21", "invokevirtual p.Shape.area()D".
// Throws MalformedBytecode, but not for an instruction that has been translated or verified.
std::string bytecodeText(const Method& method, uint32_t bci);

// As Java spells it: 1, 1L, 1.0f, 1.0, NaN.
std::string numberText(Slot value, Kind kind);

// In double quotes, with Java's escapes.
std::string quotedText(std::string_view text);

}  // namespace shunt
