#pragma once

#include <string>
#include <string_view>

#include "runtime/support/text.h"

namespace shunt::lab {

// With each control character as '?', so that a program's text cannot steer the terminal.
std::string printable(std::string_view text);

}  // namespace shunt::lab
