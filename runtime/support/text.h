#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// shunt-lab links this too, so it needs nothing else of the VM.
namespace shunt {

// Returns whether it was there.
bool removePrefix(std::string_view& text, std::string_view prefix);
// Removes and gives what comes before the first separator, which is removed too. Without one, that is all.
std::string_view takeUntil(std::string_view& text, char separator);
// At spaces and line ends.
std::vector<std::string_view> splitWords(std::string_view text);
std::string toLowerCase(std::string_view text);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);
std::string_view trim(std::string_view text);
// Without their ends, which may be LF or CR LF.
std::vector<std::string_view> splitLines(std::string_view text);
// The fewest letters to insert, delete or replace.
size_t editDistance(std::string_view a, std::string_view b);
// A whole number as HotSpot's options take it: decimal or with 0x, and an optional k, m, g or t, which saturates.
std::optional<uint64_t> parseScaled(std::string_view text);

}  // namespace shunt
