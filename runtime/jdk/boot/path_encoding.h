#pragma once

#include <clocale>
#include <string>

#include "runtime/support/command_line.h"

namespace shunt {

// In the C locale the class library can name no file outside ASCII. If the home, the working folder or an option needs
// that, the thread has a UTF-8 locale while this lives, and the library that it boots takes file names as UTF-8.
// The default charset stays that of the C locale.
class PathEncoding {
 public:
  PathEncoding(const std::string& javaHome, CommandLine& line);
  ~PathEncoding();
  PathEncoding(const PathEncoding&) = delete;
  PathEncoding& operator=(const PathEncoding&) = delete;

 private:
  locale_t utf8_ = nullptr;
  locale_t previous_ = nullptr;
};

}  // namespace shunt
