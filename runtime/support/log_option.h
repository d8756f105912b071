#pragma once

#include <string_view>

#include "runtime/support/command_line.h"

namespace shunt {

// Applies -Xlog[:SELECTIONS[:OUTPUT[:DECORATORS[:OPTIONS]]]]. Of HotSpot's tag sets, Shunt has "gc" and "class+load".
// Throws CommandLineError.
void applyLogOption(CommandLine& line, std::string_view argument);

}  // namespace shunt
