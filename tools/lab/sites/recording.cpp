#include "tools/lab/sites/recording.h"

#include <fmt/format.h>

#include <charconv>

#include "tools/lab/common/installation.h"
#include "tools/lab/common/process.h"
#include "tools/lab/common/text.h"

namespace shunt::lab::sites {
namespace {

constexpr std::string_view kRecordings = "site-logs";

// The path is absolute because a command may change its folder before it starts a VM.
std::string logOption(const Path& path) {
  return "-XX:SiteLog=" + replaceAll(absolute(path).string(), "%", "%%");
}

// JAVA_TOOL_OPTIONS has both kinds of quote, and no escapes.
std::string quoteToolOption(const std::string& option) {
  const bool isPlain = option.find_first_of(" \t\n\r\f\v\"'") == std::string::npos;
  return isPlain ? option : '"' + replaceAll(option, "\"", R"("'"'")") + '"';
}

int runOnTerminal(const Words& command, const Words& environment) {
  try {
    return runProcess(command, {.environment = environment, .sharesTerminal = true}).status;
  } catch (const Interrupted& interrupted) {
    return interrupted.status;
  }
}

// 0 if there is none.
uint64_t lastRecordingNumber() {
  uint64_t last = 0;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(kRecordings, absent)) {
    const std::string name = entry.path().filename();
    uint32_t number = 0;
    std::from_chars(name.data(), name.data() + name.size(), number);
    if (name == std::to_string(number)) {
      last = std::max<uint64_t>(last, number);
    }
  }
  return last;
}

Path lastRecording() {
  const uint64_t number = lastRecordingNumber();
  if (number == 0) {
    throw std::runtime_error("name a log, or a program after `--`. There is no recording in ./site-logs");
  }
  return Path(kRecordings) / std::to_string(number);
}

}  // namespace

LogSource::LogSource(const Words& named, const Words& program, const Words& vmOptions, const Path& keptLog)
    : logs_(named.begin(), named.end()) {
  if (!program.empty() && !named.empty()) {
    throw std::runtime_error("name saved logs or a program to run, but not both");
  }
  if (program.empty() && !keptLog.empty()) {
    throw std::runtime_error("--save needs a program to run, after `--`");
  }
  if (!program.empty()) {
    run(JavaProgram::parse(program), vmOptions, keptLog);
  } else if (named.empty()) {
    logs_ = {lastRecording()};
    fmt::print("Reading {}.\n", logs_.front().string());
  }
}

void LogSource::run(const JavaProgram& program, const Words& vmOptions, const Path& keptLog) {
  if (program.kind == JavaProgram::Kind::Source) {
    sourceFile_ = program.main;
  }
  if (!keptLog.empty()) {
    checkOutputFile(keptLog);
  }
  const Path log = folder_.emplace() / "log.jsonl";
  const Words words = program.compiled(*folder_).words(vmOptions + Words{logOption(log)});
  status_ = runOnTerminal(Words{shuntLauncher()} + words, {});
  if (!exists(log)) {
    throw std::runtime_error(fmt::format("the VM ended with status {} before it wrote a log", status_));
  }
  if (!keptLog.empty()) {
    writeFile(keptLog, readFile(log));
  }
  logs_ = {log};
  fmt::print("\n");
}

int passOnStatus(std::string_view program, int status) {
  if (status != 0) {
    std::fflush(stdout);
    fmt::print(stderr, "Warning: {} ended with status {}.\n", program, status);
  }
  return status;
}

void checkReportFile(std::string_view option, const Path& file) {
  if (file.extension() == ".jsonl") {
    throw std::runtime_error(
        fmt::format("{} takes a file to write, and {} is the name of a log", option, file.string()));
  }
  checkOutputFile(file);
}

int recordCommand(const Words& command, const Words& vmOptions, const Path& folder) {
  std::string toolOptions = environmentVariable("JAVA_TOOL_OPTIONS").value_or("");
  for (const std::string& option : vmOptions + Words{logOption(folder) + "/%p.jsonl"}) {
    toolOptions += (toolOptions.empty() ? "" : " ") + quoteToolOption(option);
  }
  const Path home = shuntHome();
  const Words environment = {
      "JAVA_HOME=" + home.string(),
      fmt::format("PATH={}:{}", (home / "bin").string(), environmentVariable("PATH").value_or("/usr/bin:/bin")),
      // Any JDK's launcher loads its VM from here, which catches one that is started by its full path.
      "JDK_ALTERNATE_VM=" + (home / "lib/server").string(),
      "JAVA_TOOL_OPTIONS=" + toolOptions,
  };
  // If the command is itself a JDK's tool, that JDK may be of another version, or not on our own PATH.
  Words words = command;
  const Path named = command.front();
  const bool mayBeOfJdk = !named.has_parent_path() || exists(named.parent_path() / "../release");
  if (const Path tool = home / "bin" / named.filename(); mayBeOfJdk && is_regular_file(tool)) {
    words.front() = tool;
  }
  return runOnTerminal(words, environment);
}

Words orderOption(const Words& patterns) {
  return patterns.empty() ? Words{} : Words{fmt::format("-XX:SiteOrder={}", fmt::join(patterns, ","))};
}

Path nextRecording() {
  return Path(kRecordings) / std::to_string(lastRecordingNumber() + 1);
}

}  // namespace shunt::lab::sites
