#pragma once

#include <string>
#include <string_view>
#include <vector>

// For reading options and the files that hold them.
namespace shunt {

// Returns whether it was there.
bool removePrefix(std::string_view& text, std::string_view prefix);
// Removes and gives what comes before the first separator, which is removed too. Without one, that is all.
std::string_view takeUntil(std::string_view& text, char separator);
// At spaces and line ends.
std::vector<std::string_view> splitWords(std::string_view text);
std::string toLowerCase(std::string_view text);
std::string replaceAll(std::string text, std::string_view pattern, std::string_view replacement);

// Without a byte order mark. Throws FileError, also if it is not UTF-8 or the like.
std::string readTextFile(const std::string& path);

}  // namespace shunt
