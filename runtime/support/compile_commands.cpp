#include "runtime/support/compile_commands.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ranges>
#include <utility>

#include "runtime/support/input_file.h"
#include "runtime/support/options.h"
#include "runtime/support/text.h"
#include "runtime/support/text_file.h"
#include "runtime/support/vm_output.h"

namespace shunt {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kSeparators = ", \t\r";

// In the order of CompileAction.
constexpr auto kActionNames =
    std::to_array<std::string_view>({"inline", "dontinline", "exclude", "compileonly", "blackhole", "print"});

constexpr std::string_view kSupported = "quiet, inline, dontinline, exclude, compileonly, blackhole and print";

std::string_view trimmed(std::string_view text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

// Cuts the text at the first of the delimiters, and returns what came before it.
std::string_view takeUntilAny(std::string_view& text, std::string_view delimiters) {
  const std::string_view taken = text.substr(0, text.find_first_of(delimiters));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::string_view takeWord(std::string_view& text) {
  text = trimmed(text, kSeparators);
  return takeUntilAny(text, kSeparators);
}

std::string_view lastWord(std::string_view text) {
  return text.substr(text.find_last_of(kSeparators) + 1);
}

// `word` is in lower case.
bool isWord(std::string_view text, std::string_view word) {
  return toLowerCase(text) == word;
}

std::string withSlashes(std::string_view text) {
  std::string result(text);
  std::ranges::replace(result, '.', '/');
  return result;
}

bool matchesName(const std::string& pattern, std::string_view name) {
  return pattern.find('*') == kNone ? pattern == name
                                    : fnmatch(pattern.c_str(), std::string(name).c_str(), FNM_NOESCAPE) == 0;
}

CompileAction actionNamed(std::string_view word) {
  if (isWord(word, "printassembly")) {
    return CompileAction::Print;
  }
  const auto* found = std::ranges::find_if(kActionNames, [&](std::string_view name) { return isWord(word, name); });
  if (found == kActionNames.end()) {
    throw CompileCommandError(fmt::format("'{}' is not supported; Shunt has {}", word, kSupported));
  }
  return static_cast<CompileAction>(found - kActionNames.begin());
}

// Takes ",true" or ",false" off the end. After a class alone, such a word would be the method's name.
bool takeValue(std::string_view& text) {
  const std::string_view word = lastWord(text);
  const std::string_view before = trimmed(text.substr(0, text.size() - word.size()), kSeparators);
  if ((!isWord(word, "true") && !isWord(word, "false")) || before.find_first_of(".:, \t") == kNone) {
    return true;
  }
  text = before;
  return isWord(word, "true");
}

// Compiler threads may read it while the process exits.
CompileCommands& installed() {
  static auto& commands = *new CompileCommands;
  return commands;
}

}  // namespace

MethodPattern::MethodPattern(std::string_view text) {
  const size_t open = std::min(text.find('('), text.size());
  descriptorStart_ = withSlashes(text.substr(open));
  const std::string_view names = trimmed(text.substr(0, open), kSeparators);

  // Where there are several ways to part the class from the method, the first of these wins.
  size_t end = names.find("::");
  end = end != kNone ? end : names.rfind('.');
  end = end != kNone ? end : names.find_first_of(kSeparators);
  if (end != kNone) {
    holder_ = withSlashes(trim(names.substr(0, end)));
    name_ = trimmed(names.substr(end + 1), ":, \t");
  }
  if (holder_.empty() || name_.empty()) {
    throw CompileCommandError("expected a pattern like package/Class.method or package.Class::method");
  }
  const std::string whole = holder_ + name_ + descriptorStart_;
  if (whole.find_first_of(kSeparators) != kNone || name_.find_first_of("./:") != kNone) {
    throw CompileCommandError("there is text after the method pattern");
  }
  if (descriptorStart_.find('*') != kNone) {
    throw CompileCommandError("a descriptor has no wildcards; give only its start");
  }
}

bool MethodPattern::matches(const MethodName& method) const {
  return method.descriptor.starts_with(descriptorStart_) && matchesName(name_, method.name) &&
         matchesName(holder_, method.holder);
}

std::string MethodPattern::toString() const {
  return fmt::format("{}.{}{}", holder_, name_, descriptorStart_);
}

void CompileCommands::read(std::string_view text, std::string_view origin) {
  while (!text.empty()) {
    std::string_view rest = takeUntilAny(text, "\r\n");
    const std::string_view line = trim(takeUntil(rest, '#'));
    try {
      readLine(line);
    } catch (const CompileCommandError& error) {
      messages_.warnings += fmt::format("Warning: ignoring '{}' in {}: {}\n", line, origin, error.what());
    }
  }
}

void CompileCommands::readFile(const std::string& path) {
  try {
    read(readTextFile(path), path);
  } catch (const FileError& error) {
    messages_.warnings += fmt::format("Warning: ignoring -XX:CompileCommandFile: {}\n", error.what());
  }
}

void CompileCommands::readCompileOnly(std::string_view list) {
  const bool wasQuiet = std::exchange(isQuiet_, true);
  while (!list.empty()) {
    const std::string_view pattern = takeWord(list);
    const bool lacksClass = pattern.find_first_of(".:") == 0;
    const bool lacksMethod = pattern.find_first_of(".:") == kNone;
    read(fmt::format("compileonly,{}{}{}", lacksClass ? "*" : "", pattern, lacksMethod ? ".*" : ""), "-XX:CompileOnly");
  }
  isQuiet_ = wasQuiet;
}

bool CompileCommands::apply(CompileAction action, const MethodName& method) const {
  for (const Command& command : std::views::reverse(commands_)) {
    if (command.action == action && command.pattern.matches(method)) {
      return command.value;
    }
  }
  return false;
}

void CompileCommands::readLine(std::string_view line) {
  const std::string_view word = takeWord(line);
  if (isWord(word, "quiet")) {
    isQuiet_ = true;
  } else if (isWord(word, "help")) {
    messages_.echo += fmt::format("CompileCommand: COMMAND,package/Class.method; the commands are {}\n", kSupported);
  } else if (isWord(word, "option")) {
    // The older form names the action after the pattern.
    const std::string_view pattern = takeWord(line);
    std::string_view action = takeWord(line);
    action = isWord(action, "bool") ? takeWord(line) : action;
    add(actionNamed(action), fmt::format("{},{}", pattern, line));
  } else if (!word.empty()) {
    add(actionNamed(word), line);
  }
}

void CompileCommands::add(CompileAction action, std::string_view patternAndValue) {
  std::string_view text = trimmed(patternAndValue, kSeparators);
  const bool value = takeValue(text);
  commands_.push_back({.action = action, .pattern = MethodPattern(text), .value = value});
  actions_ |= bitOf(action);
  if (!isQuiet_) {
    messages_.echo += fmt::format("CompileCommand: {0} {1} bool {0} = {2}\n", kActionNames[static_cast<size_t>(action)],
                                  commands_.back().pattern.toString(), value);
  }
}

void installCompileCommands(std::span<const std::string> commands) {
  CompileCommands& all = installed();
  for (const std::string& command : commands) {
    all.read(command, "-XX:CompileCommand");
  }
  all.readCompileOnly(options.compileOnly);
  if (!options.compileCommandFile.empty()) {
    all.readFile(std::string(options.compileCommandFile));
  }
  printText(stderr, all.messages().warnings);
  printText(stdout, all.messages().echo);
}

const CompileCommands& compileCommands() {
  return installed();
}

}  // namespace shunt
