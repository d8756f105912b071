#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "runtime/model/symbol.h"

// How realms hold symbols. Generated classes bring ever new names, so a symbol goes when its last holder does.
namespace shunt {

// Interning waits mostly for memory. With all of a class's names at hand, those waits overlap.
// Adds to `held` the addresses that the caller must release. Without it, the symbols become permanent.
std::vector<const Symbol*> internSymbols(std::span<const std::string_view> texts, std::vector<uint32_t>* held);

// At a safepoint.
void releaseSymbols(std::span<const uint32_t> addresses);

}  // namespace shunt
