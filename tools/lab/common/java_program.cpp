#include "tools/lab/common/java_program.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <deque>
#include <span>
#include <stdexcept>

#include "tools/lab/common/assets.h"
#include "tools/lab/common/installation.h"
#include "tools/lab/common/process.h"
#include "tools/lab/common/text.h"

namespace shunt::lab {
namespace {

using Names = std::span<const std::string_view>;

constexpr auto kClassPathOptions = std::to_array<std::string_view>({"-cp", "-classpath", "--class-path"});
constexpr auto kModuleOptions = std::to_array<std::string_view>({"-m", "--module"});
// These take a value, and mean the same to javac.
constexpr auto kSharedOptions = std::to_array<std::string_view>(
    {"--module-path", "--upgrade-module-path", "--add-modules", "--limit-modules", "--add-exports", "--source"});
constexpr auto kOtherOptionsWithValue =
    std::to_array<std::string_view>({"--add-opens", "--add-reads", "--patch-module", "--enable-native-access"});

constexpr auto kLaunchers = std::to_array<std::string_view>({"java", "shunt"});
constexpr auto kBuildTools = std::to_array<std::string_view>({"mvn", "mvnw", "gradle", "gradlew"});

bool isAmong(std::string_view name, Names names) {
  return std::ranges::find(names, name) != names.end();
}

std::string_view nameOf(std::string_view option) {
  return option.substr(0, option.find('='));
}

// The words of a command line, with each @file replaced by its contents when it is reached.
class WordReader {
 public:
  explicit WordReader(const Words& words) : words_(words.begin(), words.end()) {}

  std::optional<std::string> next() {
    while (wordsFromFile_ == 0 && !words_.empty() && words_.front().starts_with('@')) {
      const Words contents = splitArguments(readText(words_.front().substr(1)));
      words_.pop_front();
      words_.insert(words_.begin(), contents.begin(), contents.end());
      wordsFromFile_ = contents.size();
    }
    if (words_.empty()) {
      return std::nullopt;
    }
    wordsFromFile_ -= std::min<size_t>(wordsFromFile_, 1);
    std::string word = words_.front();
    words_.pop_front();
    return word;
  }

  std::string valueOf(const std::string& option) {
    const size_t equals = option.find('=');
    const std::optional<std::string> value = equals == std::string::npos ? next() : option.substr(equals + 1);
    if (!value) {
      throw std::runtime_error("the command line after `--` lacks the value of " + option);
    }
    return *value;
  }

  Words rest() const { return {words_.begin(), words_.end()}; }

 private:
  std::deque<std::string> words_;
  size_t wordsFromFile_ = 0;
};

bool isSourceOption(std::string_view option) {
  return nameOf(option) == "--source";
}

// A command would be taken for the main class.
void refuseCommand(const Path& firstWord) {
  const std::string name = firstWord.filename();
  if (isAmong(name, kLaunchers)) {
    throw std::runtime_error(fmt::format("leave out `{}`: only its arguments go after `--`", firstWord.string()));
  }
  if (isAmong(name, kBuildTools)) {
    throw std::runtime_error(
        fmt::format("a Java program goes after `--`. For the JVMs under a command, use: shunt-lab record -- {}",
                    firstWord.string()));
  }
}

// Takes what follows a backslash in quotes.
std::string takeEscape(std::string_view& text) {
  constexpr std::string_view kLetters = "nrtf";
  constexpr std::string_view kMeanings = "\n\r\t\f";
  const char character = text.front();
  text.remove_prefix(1);
  if (character == '\n' || character == '\r') {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\f\r\n"), text.size()));
    return "";
  }
  const size_t letter = kLetters.find(character);
  return {letter == std::string_view::npos ? character : kMeanings[letter]};
}

std::string takeWord(std::string_view& text) {
  std::string word;
  char quote = 0;
  while (!text.empty()) {
    const char character = text.front();
    text.remove_prefix(1);
    if (character == '\n' || character == '\r' || (quote == 0 && isspace(static_cast<uint8_t>(character)) != 0)) {
      break;
    }
    if (quote == 0 && (character == '"' || character == '\'')) {
      quote = character;
    } else if (character == quote) {
      quote = 0;
    } else if (quote != 0 && character == '\\' && !text.empty()) {
      word += takeEscape(text);
    } else {
      word += character;
    }
  }
  return word;
}

}  // namespace

Words splitArguments(std::string_view text) {
  Words words;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    if (text.starts_with('#')) {
      text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    } else {
      words.push_back(takeWord(text));
    }
  }
  return words;
}

JavaProgram JavaProgram::parse(const Words& words) {
  JavaProgram program = parseWithOptionalMain(words);
  if (program.main.empty()) {
    throw std::runtime_error(
        "the command line after `--` lacks a program: a class, a .java file, -jar FILE or -m MODULE");
  }
  return program;
}

JavaProgram JavaProgram::parseWithOptionalMain(const Words& words) {
  if (!words.empty() && words.front().find_first_of("-@") != 0) {
    refuseCommand(words.front());
  }
  JavaProgram program;
  WordReader reader(words);
  while (program.main.empty()) {
    const std::optional<std::string> next = reader.next();
    if (!next) {
      return program;
    }
    const std::string& word = *next;
    const std::string_view name = word == "-p" ? "--module-path" : nameOf(word);
    if (!word.starts_with('-')) {
      program.main = word;
    } else if (word == "-jar") {
      program.kind = Kind::Jar;
    } else if (isAmong(name, kModuleOptions)) {
      program.kind = Kind::Module;
      program.main = reader.valueOf(word);
    } else if (isAmong(name, kClassPathOptions)) {
      program.classPath = reader.valueOf(word);
    } else if (isAmong(name, kSharedOptions) || isAmong(name, kOtherOptionsWithValue)) {
      program.vmOptions.push_back(fmt::format("{}={}", name, reader.valueOf(word)));
    } else {
      program.vmOptions.push_back(word);
    }
  }
  if (program.kind == Kind::Class &&
      (program.main.ends_with(".java") || std::ranges::any_of(program.vmOptions, isSourceOption))) {
    program.kind = Kind::Source;
  }
  program.arguments = reader.rest();
  return program;
}

std::string JavaProgram::effectiveClassPath() const {
  return classPath.value_or(environmentVariable("CLASSPATH").value_or("."));
}

JavaProgram JavaProgram::compiled(const TemporaryFolder& folder) const {
  if (kind != Kind::Source) {
    return *this;
  }
  const Path classes = folder / "classes";
  create_directories(classes);
  Words command{stockJdk() / "bin/java",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                unpackLabJar(folder),
                "lab.SourceCompiler",
                main,
                classes,
                folder / "main-class",
                effectiveClassPath()};
  std::ranges::copy_if(vmOptions, std::back_inserter(command), [](const std::string& option) {
    return isAmong(nameOf(option), kSharedOptions) || option == "--enable-preview";
  });
  const ProcessResult result = runProcess(command);
  if (!result.succeeded()) {
    throw std::runtime_error(fmt::format("cannot compile {}:\n{}", main, trim(result.errors)));
  }
  JavaProgram program = *this;
  program.kind = Kind::Class;
  program.main = readFile(folder / "main-class");
  program.classPath = classes.string() + ":" + effectiveClassPath();
  std::erase_if(program.vmOptions, isSourceOption);
  return program;
}

JavaProgram JavaProgram::withoutMain() const {
  JavaProgram classes{.vmOptions = vmOptions, .classPath = kind == Kind::Jar ? main : effectiveClassPath()};
  if (kind == Kind::Module) {
    classes.vmOptions.push_back("--add-modules=" + main.substr(0, main.find('/')));
  }
  return classes;
}

Words JavaProgram::words(const Words& extraVmOptions) const {
  Words result = vmOptions + extraVmOptions;
  if (classPath) {
    result = result + Words{"-cp", *classPath};
  }
  if (kind == Kind::Jar || kind == Kind::Module) {
    result.emplace_back(kind == Kind::Jar ? "-jar" : "-m");
  }
  if (!main.empty()) {
    result.push_back(main);
  }
  return result + arguments;
}

}  // namespace shunt::lab
