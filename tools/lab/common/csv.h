#pragma once

#include <string>

#include "tools/lab/common/words.h"

namespace shunt::lab {

// A line as RFC 4180 has it. No field is a formula to a spreadsheet.
std::string csvRow(Words fields);

}  // namespace shunt::lab
