#include "runtime/support/text_file.h"

#include <algorithm>

#include "runtime/support/input_file.h"
#include "runtime/support/text.h"

namespace shunt {

std::string readTextFile(const std::string& path) {
  const InputFile file(path);
  const std::vector<uint8_t> bytes = file.read(0, file.size());
  if (std::ranges::count(bytes, 0) != 0) {
    file.fail("it is UTF-16 or binary; save it as UTF-8");
  }
  std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  removePrefix(text, "\xEF\xBB\xBF");
  return std::string(text);
}

}  // namespace shunt
