#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shunt::lab {

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);

std::string_view trim(std::string_view text);

// Without their ends, which may be LF or CR LF.
std::vector<std::string_view> splitLines(std::string_view text);

// With each control character as '?', so that a program's text cannot steer the terminal.
std::string printable(std::string_view text);

}  // namespace shunt::lab
