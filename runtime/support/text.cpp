#include "runtime/support/text.h"

#include <algorithm>
#include <cctype>

#include "runtime/support/input_file.h"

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

std::string replaceAll(std::string text, std::string_view pattern, std::string_view replacement) {
  for (size_t at = text.find(pattern); at != std::string::npos; at = text.find(pattern, at + replacement.size())) {
    text.replace(at, pattern.size(), replacement);
  }
  return text;
}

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
