#include "tests/harness/child_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>

namespace shunt::harness {
namespace {

constexpr int kSignalStatusBase = 128;

// Empty unless this is a cross build.
constexpr std::string_view kEmulator = SHUNT_EMULATOR;
constexpr const char* kSecondsAllowed = kEmulator.empty() ? "120" : "1200";

// A file in memory. Unlike a pipe it never fills, so the child cannot block on it.
class Capture {
 public:
  Capture() : descriptor_(memfd_create("capture", MFD_CLOEXEC)) {}
  ~Capture() { close(descriptor_); }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  int descriptor() const { return descriptor_; }
  std::string text() const { return readFile(fmt::format("/proc/self/fd/{}", descriptor_)); }

 private:
  int descriptor_;
};

pid_t spawn(std::vector<std::string> command, const Capture& output, const Capture& errors) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) {
    words.push_back(word.data());
  }
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words.front(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), command.front());
  }
  return child;
}

std::vector<std::string> joined(std::vector<std::string> first, const std::vector<std::string>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

uint64_t Outcome::statistic(std::string_view label) const {
  std::istringstream lines(errors);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    uint64_t count = 0;
    std::string rest;
    if (words >> count >> std::ws && std::getline(words, rest) && rest == label) {
      return count;
    }
  }
  throw std::runtime_error(fmt::format("no statistic \"{}\" in:\n{}", label, errors));
}

std::string readFile(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw std::runtime_error("cannot read " + path);
  }
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

Outcome runCommand(const std::vector<std::string>& command) {
  const Capture output;
  const Capture errors;
  const pid_t child = spawn(joined({"timeout", "--kill-after=5", kSecondsAllowed}, command), output, errors);
  int status = 0;
  waitpid(child, &status, 0);
  return {.status = WIFSIGNALED(status) ? kSignalStatusBase + WTERMSIG(status) : WEXITSTATUS(status),
          .output = output.text(),
          .errors = errors.text()};
}

Outcome runBuiltProgram(const std::vector<std::string>& command) {
  return runCommand(kEmulator.empty() ? command : joined({std::string(kEmulator)}, command));
}

Outcome runShunt(const std::vector<std::string>& arguments) {
  return runCommand(joined({SHUNT_LAUNCHER, "-cp", SHUNT_TEST_CLASSES ":" SHUNT_PROGRAM_CLASSES}, arguments));
}

}  // namespace shunt::harness
