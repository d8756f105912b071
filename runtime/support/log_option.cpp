#include "runtime/support/log_option.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/support/hotspot_options.h"
#include "runtime/support/text.h"

namespace shunt {
namespace {

struct TagSet {
  LogTopic topic;
  std::string_view selections;  // those that include it
};

constexpr auto kTagSets = std::to_array<TagSet>({
    {LogTopic::Collections, "all gc gc*"},
    {LogTopic::ClassLoading, "all class* load* class+load class+load* load+class load+class*"},
});

// Shunt's lines are all of level "info".
constexpr std::string_view kLevelsWithLines = "info debug trace";
constexpr std::string_view kLevelsWithout = "off error warning";

bool isAmong(std::string_view word, std::string_view words) {
  return std::ranges::count(splitWords(words), word) != 0;
}

// The name of a file may be in quotes, and then have colons.
std::string parseOutput(std::string_view text) {
  removePrefix(text, "file=");
  const char end = removePrefix(text, "\"") ? '"' : ':';
  const std::string_view output = takeUntil(text, end);
  return std::string(output.empty() ? "stdout" : output);
}

// Returns false if it asks for lines that Shunt does not have.
bool applySelection(CommandLine& line, std::string_view selection, const std::string& output) {
  const std::string tags = toLowerCase(takeUntil(selection, '='));
  const std::string level = selection.empty() ? "info" : toLowerCase(selection);
  const bool wantsLines = isAmong(level, kLevelsWithLines);
  if (!wantsLines && !isAmong(level, kLevelsWithout)) {
    throw CommandLineError(
        fmt::format("Invalid level '{}' in -Xlog: expected one of {} {}", selection, kLevelsWithout, kLevelsWithLines));
  }
  bool isKnown = false;
  for (const auto [topic, selections] : kTagSets) {
    if (isAmong(tags, selections)) {
      const LogRequest request{.topic = topic, .output = output};
      isKnown = true;
      std::erase(line.logs, request);
      if (wantsLines) {
        line.logs.push_back(request);
      }
    }
  }
  return isKnown || !wantsLines;
}

}  // namespace

void applyLogOption(CommandLine& line, std::string_view argument) {
  takeUntil(argument, ':');
  std::string_view selections = takeUntil(argument, ':');
  if (selections == "disable") {
    line.logs.clear();
    return;
  }
  if (selections == "async") {
    return;
  }
  const std::string output = parseOutput(argument);
  for (selections = selections.empty() ? "all" : selections; !selections.empty();) {
    if (const std::string_view selection = takeUntil(selections, ','); !applySelection(line, selection, output)) {
      line.notes.push_back(noteOnUnsupported(fmt::format("-Xlog:{}", selection)));
    }
  }
}

}  // namespace shunt
