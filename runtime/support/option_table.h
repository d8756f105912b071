#pragma once

#include <string_view>

#include "runtime/support/options.h"

namespace shunt {

// Applies what follows "-XX:": "+Name", "-Name" or "Name=value". Returns false if SHUNT_OPTIONS has no such name.
// Throws CommandLineError if the form or the value does not suit the option.
bool applyOption(Options& values, std::string_view setting);

// Sets the options that values.dispatch stands for.
void applyDispatchPreset(Options& values);

}  // namespace shunt
