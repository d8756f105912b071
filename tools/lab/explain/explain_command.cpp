// `shunt-lab explain`. The VM does the explaining, in tools/vm/explain; this gives it its options.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "runtime/support/options.h"
#include "tools/lab/commands.h"
#include "tools/lab/common/installation.h"
#include "tools/lab/common/java_program.h"
#include "tools/lab/common/process.h"
#include "tools/lab/common/text.h"

namespace shunt::lab {
namespace {

constexpr shunt::Options kVmDefaults;
constexpr int kMostDepth = 100;
constexpr int kMostSteps = 10'000;

struct Place {
  std::string file;
  uint16_t line = 0;
};

// "src/p/Main.java:12", or by the class: "p.Main:12".
Place parsePlace(const std::string& text) {
  const size_t colon = text.rfind(':');
  Place place{.file = text.substr(0, colon)};
  const char* end = text.data() + text.size();
  const bool hasLine = colon != std::string::npos && std::from_chars(&text[colon + 1], end, place.line).ptr == end;
  if (!hasLine || place.line == 0 || place.file.empty()) {
    throw std::runtime_error(fmt::format("--at takes a file and a line, as in Main.java:12, not \"{}\"", text));
  }
  if (!isSourceFile(place.file)) {
    place.file = replaceAll(place.file.substr(0, place.file.find('$')), ".", "/") + ".java";
  }
  return place;
}

// A class file knows its source by package and name, whatever folder that was in.
std::string asClassesKnowIt(const Path& file) {
  if (!is_regular_file(file)) {
    return file.lexically_normal();
  }
  constexpr std::string_view kKeyword = "package ";
  const std::string source = readFile(file);
  for (const std::string_view line : splitLines(source)) {
    if (const size_t end = line.find(';'); trim(line).starts_with(kKeyword) && end != std::string_view::npos) {
      const std::string_view package = trim(trim(line.substr(0, end)).substr(kKeyword.size()));
      return Path(replaceAll(package, ".", "/")) / file.filename();
    }
  }
  return file.filename();
}

std::string folderOf(const Path& file) {
  return absolute(file).parent_path();
}

class ExplainCommand final : public Command {
 public:
  Help help() const override {
    return {.name = "explain",
            .summary = "Show how the running VM lays out a class, or what it does on one line, step by step",
            .details =
                "After -- comes the program, as for shunt. Examples:\n"
                "  shunt-lab explain Child -- Main.java\n"
                "  shunt-lab explain java.util.ArrayList\n"
                "  shunt-lab explain --at Main.java:12 -- Main.java\n"
                "  shunt-lab explain --at src/p/Main.java:12 --run 1-3 -- -cp classes p.Main"};
  }

  void declare(Options& options) override {
    options.add("class", className_, "The class to describe when the program ends");
    options.add("--code", listsCode_, "List the class's bytecode too");
    options.add("--no-run", skipsProgram_, "Only load the class, and do not run the program");
    options.add("--at", place_, "The line to step through").valueName("FILE:LINE");
    options.add("--run", runs_, "Which runs of the line to show, as in 3 or 1,5-7").valueName("LIST");
    options.add("--depth", depth_, "How many calls deep to show steps").range(0, kMostDepth);
    options.add("--steps", steps_, "The most steps to show of a run, and of its callees").range(1, kMostSteps);
    options.add("--follow", follows_, "Follow the line's object through collections");
    options.add("--source-path", sourcePath_, "Folders with the sources to quote").valueName("DIR[:DIR]");
  }

  int run(const Words& rest) override {
    const JavaProgram program = JavaProgram::parseWithOptionalMain(rest);
    checkRequest(program);
    const Words options = classOptions() + lineOptions(program);
    const TemporaryFolder folder;
    const JavaProgram compiled = program.compiled(folder);
    const Words arguments = (skipsProgram_ ? compiled.withoutMain() : compiled).words(options);
    return runProcess(Words{shuntLauncher()} + arguments, {.sharesTerminal = true}).status;
  }

 private:
  void checkRequest(const JavaProgram& program) const {
    if (className_.empty() && place_.empty()) {
      throw std::runtime_error("name a class, or a line with --at FILE:LINE. --help has examples");
    }
    if (!place_.empty() && (skipsProgram_ || program.main.empty())) {
      throw std::runtime_error("--at needs a program to run after `--`, as in: --at Main.java:12 -- Main.java");
    }
    if (className_.find(':') != std::string::npos) {
      throw std::runtime_error(fmt::format("to step through a line, write --at {}", className_));
    }
    if (isSourceFile(className_) && is_regular_file(Path(className_))) {
      throw std::runtime_error(fmt::format("name a class, and put the program after `--`, as in: explain {} -- {}",
                                           Path(className_).stem().string(), className_));
    }
    if (place_.empty() && (follows_ || runs_ != kVmDefaults.explainRuns)) {
      throw std::runtime_error("--follow and --run need a line: --at FILE:LINE");
    }
    if (className_.empty() && listsCode_) {
      throw std::runtime_error("--code needs a class");
    }
  }

  Words classOptions() const {
    if (className_.empty()) {
      return {};
    }
    return {"-XX:ExplainClass=" + className_, listsCode_ ? "-XX:+ExplainCode" : "-XX:-ExplainCode"};
  }

  Words lineOptions(const JavaProgram& program) const {
    if (place_.empty()) {
      return {};
    }
    const Place place = parsePlace(place_);
    return {"-XX:ExplainFile=" + asClassesKnowIt(place.file),
            fmt::format("-XX:ExplainLine={}", place.line),
            "-XX:ExplainRuns=" + runs_,
            fmt::format("-XX:ExplainDepth={}", depth_),
            fmt::format("-XX:ExplainSteps={}", steps_),
            follows_ ? "-XX:+ExplainFollow" : "-XX:-ExplainFollow",
            fmt::format("-XX:ExplainSourcePath={}", fmt::join(sourceFolders(place, program), ":"))};
  }

  Words sourceFolders(const Place& place, const JavaProgram& program) const {
    Words folders;
    if (!sourcePath_.empty()) {
      folders.push_back(sourcePath_);
    }
    if (program.kind == JavaProgram::Kind::Source) {
      folders.push_back(folderOf(program.main));
    }
    return folders + Words{folderOf(place.file), ".", "src/main/java", "src"};
  }

  std::string className_;
  std::string place_;
  std::string runs_{kVmDefaults.explainRuns};
  std::string sourcePath_;
  int depth_ = kVmDefaults.explainDepth;
  int steps_ = kVmDefaults.explainSteps;
  bool listsCode_ = false;
  bool skipsProgram_ = false;
  bool follows_ = false;
};

}  // namespace

std::unique_ptr<Command> makeExplainCommand() {
  return std::make_unique<ExplainCommand>();
}

}  // namespace shunt::lab
