// Options that come from the environment and from files. The launcher has already read JDK_JAVA_OPTIONS and @files.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <optional>

#include "runtime/support/command_line.h"
#include "runtime/support/input_file.h"
#include "runtime/support/text.h"
#include "runtime/support/text_file.h"
#include "runtime/support/vm_output.h"

namespace shunt {
namespace {

// Splits at white space that is not inside single or double quotes, and drops the quotes. A word that starts with '#'
// makes the rest of its line a comment.
std::vector<std::string> splitOptions(std::string_view text, std::string_view source) {
  std::vector<std::string> words(1);
  std::optional<char> openQuote;
  bool isComment = false;
  for (const char character : text) {
    if (isComment || (!openQuote && character == '#' && words.back().empty())) {
      isComment = character != '\n' && character != '\r';
    } else if (character == openQuote) {
      openQuote.reset();
    } else if (!openQuote && (character == '"' || character == '\'')) {
      openQuote = character;
    } else if (!openQuote && std::isspace(static_cast<unsigned char>(character)) != 0) {
      words.emplace_back();
    } else {
      words.back() += character;
    }
  }
  if (openQuote) {
    throw CommandLineError(fmt::format("Unmatched quote in {}", source));
  }
  std::erase(words, "");
  return words;
}

std::vector<std::string> readOptions(std::string_view path) {
  try {
    return splitOptions(readTextFile(std::string(path)), path);
  } catch (const FileError& error) {
    throw CommandLineError(error.what());
  }
}

void append(std::vector<std::string>& all, std::span<const std::string> arguments) {
  for (std::string_view argument : arguments) {
    if (removePrefix(argument, "-XX:VMOptionsFile=")) {
      std::ranges::move(readOptions(argument), std::back_inserter(all));
    } else {
      all.emplace_back(argument);
    }
  }
}

void appendVariable(std::vector<std::string>& all, const char* name) {
  const char* text = secure_getenv(name);
  if (text != nullptr && *text != '\0') {
    printText(stderr, fmt::format("Picked up {}: {}\n", name, text));
    append(all, splitOptions(text, name));
  }
}

// A file of flags has them without "-XX:", and every other source overrides it.
std::vector<std::string> withFlagFiles(std::span<const std::string> arguments) {
  std::vector<std::string> all;
  std::vector<std::string> others;
  for (std::string_view argument : arguments) {
    if (removePrefix(argument, "-XX:Flags=")) {
      std::ranges::transform(readOptions(argument), std::back_inserter(all),
                             [](const std::string& flag) { return "-XX:" + flag; });
    } else {
      others.emplace_back(argument);
    }
  }
  std::ranges::move(others, std::back_inserter(all));
  return all;
}

}  // namespace

std::vector<std::string> withToolOptions(std::span<const std::string> arguments) {
  std::vector<std::string> all;
  appendVariable(all, "JAVA_TOOL_OPTIONS");
  append(all, arguments);
  appendVariable(all, "_JAVA_OPTIONS");
  return withFlagFiles(all);
}

}  // namespace shunt
