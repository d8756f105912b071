#include "tests/harness/child_process.h"

#include <fmt/core.h>

#include <sstream>
#include <stdexcept>

#include "tools/lab/common/files.h"
#include "tools/lab/common/process.h"

namespace shunt::harness {
namespace {

using lab::Words;
using lab::operator+;

// Empty unless this is a cross build.
constexpr std::string_view kEmulator = SHUNT_EMULATOR;
constexpr bool kIsSlow = !kEmulator.empty() || __has_feature(address_sanitizer);
constexpr lab::Seconds kTimeAllowed(kIsSlow ? 1200 : 120);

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
  return lab::readFile(path);
}

Outcome runCommand(const Words& command) {
  lab::ProcessResult result = lab::runProcess(command, {.timeout = kTimeAllowed});
  return {.status = result.status, .output = std::move(result.output), .errors = std::move(result.errors)};
}

Outcome runBuiltProgram(const Words& command) {
  return runCommand(kEmulator.empty() ? command : Words{std::string(kEmulator)} + command);
}

Outcome runShunt(const Words& arguments) {
  return runCommand(Words{SHUNT_LAUNCHER, "-cp", SHUNT_TEST_CLASSES ":" SHUNT_PROGRAM_CLASSES} + arguments);
}

}  // namespace shunt::harness
