#include "tools/lab/common/text.h"

#include <algorithm>
#include <cctype>

namespace shunt::lab {

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char character) { return std::iscntrl(character) != 0; }, '?');
  return result;
}

std::string causeOf(const std::exception& error) {
  std::string_view message = error.what();
  if (message.starts_with("[json.")) {
    takeUntil(message, ' ');
  }
  return printable(message);
}

}  // namespace shunt::lab
