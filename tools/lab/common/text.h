#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "runtime/support/text.h"

namespace shunt::lab {

// With each control character as '?', so that a program's text cannot steer the terminal.
std::string printable(std::string_view text);

// The message, made printable, and without the JSON library's tag, which means nothing to users.
std::string causeOf(const std::exception& error);

}  // namespace shunt::lab
