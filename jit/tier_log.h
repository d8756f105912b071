#pragma once

#include <string_view>

// Compilations, deoptimizations and retirements, for -XX:+PrintCompilation and -XX:TierLog.
namespace shunt::jit {

bool reportsTierChanges();

// One line, with its end.
void reportTierChange(std::string_view line);

}  // namespace shunt::jit
