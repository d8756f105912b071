#include "runtime/support/text.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>

namespace shunt {

bool removePrefix(std::string_view& text, std::string_view prefix) {
  const bool present = text.starts_with(prefix);
  text.remove_prefix(present ? prefix.size() : 0);
  return present;
}

std::string_view takeUntil(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::vector<std::string_view> splitWords(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    for (std::string_view line = takeUntil(text, '\n'); !line.empty();) {
      words.push_back(takeUntil(line, ' '));
    }
  }
  std::erase(words, "");
  return words;
}

std::string toLowerCase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (size_t found = text.find(from); found != std::string_view::npos; found = text.find(from)) {
    replaced.append(text.substr(0, found)).append(to);
    text.remove_prefix(found + from.size());
  }
  return replaced.append(text);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string_view> splitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::string_view line = takeUntil(text, '\n');
    lines.push_back(line.ends_with('\r') ? line.substr(0, line.size() - 1) : line);
  }
  return lines;
}

size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); i++) {
      const size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

std::optional<uint64_t> parseScaled(std::string_view text) {
  constexpr std::string_view kUnits = "kmgt";
  constexpr size_t kBitsPerUnit = 10;
  const int base = removePrefix(text, "0x") || removePrefix(text, "0X") ? 16 : 10;
  uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count, base);
  const std::string unit = toLowerCase({end, text.end()});
  if (error != std::errc() || unit.size() > 1 || kUnits.find(unit) == std::string_view::npos) {
    return std::nullopt;
  }
  const size_t shift = unit.empty() ? 0 : (kUnits.find(unit) + 1) * kBitsPerUnit;
  return count > UINT64_MAX >> shift ? UINT64_MAX : count << shift;
}

}  // namespace shunt
