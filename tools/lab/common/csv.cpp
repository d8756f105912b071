#include "tools/lab/common/csv.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/support/text.h"

namespace shunt::lab {
namespace {

std::string csvField(const std::string& text) {
  const std::string field = text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
  return field.find_first_of(",\"\r\n") == std::string::npos ? field : '"' + replaceAll(field, "\"", "\"\"") + '"';
}

}  // namespace

std::string csvRow(Words fields) {
  std::ranges::transform(fields, fields.begin(), csvField);
  return fmt::format("{}\r\n", fmt::join(fields, ","));
}

}  // namespace shunt::lab
