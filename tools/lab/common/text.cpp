#include "tools/lab/common/text.h"

#include <algorithm>
#include <cctype>

namespace shunt::lab {

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char character) { return std::iscntrl(character) != 0; }, '?');
  return result;
}

}  // namespace shunt::lab
