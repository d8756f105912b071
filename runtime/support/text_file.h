#pragma once

#include <string>

namespace shunt {

// Without a byte order mark. Throws FileError, also if it is not UTF-8 or the like.
std::string readTextFile(const std::string& path);

}  // namespace shunt
