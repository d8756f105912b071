#pragma once

#include <optional>
#include <string>

// Both read to the end, since pipes and the kernel's files do not know their size, and drop a byte order mark.
namespace shunt {

// Throws FileError, also if it is not UTF-8 or the like.
std::string readTextFile(const std::string& path);
// Gives nothing instead, and errno says why.
std::optional<std::string> tryReadTextFile(const std::string& path);

}  // namespace shunt
