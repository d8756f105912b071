#pragma once

#include <string_view>
#include <variant>
#include <vector>

#include "runtime/support/options.h"

namespace shunt {

// Applies what follows "-XX:": "+Name", "-Name" or "Name=value". Returns false if SHUNT_OPTIONS has no such name.
// Throws CommandLineError if the form or the value does not suit the option.
bool applyOption(Options& values, std::string_view setting);

struct OptionValue {
  std::string_view name;
  std::variant<bool, int64_t, double, std::string_view> value;
};

// Every row of SHUNT_OPTIONS.
std::vector<OptionValue> optionValues(const Options& values);

// As -XX:Dispatch spells it.
std::string_view nameOf(DispatchPolicy policy);

// Sets the options that values.dispatch stands for.
void applyDispatchPreset(Options& values);

}  // namespace shunt
