#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shunt::harness {

struct Outcome {
  int status = 0;  // as a shell reports it: 128 plus the signal for a crash, and 124 for a run that took too long
  std::string output;
  std::string errors;

  // A line of -XX:+PrintStatistics, by its label. Throws std::runtime_error if there is no such line.
  uint64_t statistic(std::string_view label) const;
};

// Throws std::runtime_error if it cannot.
std::string readFile(const std::string& path);

// Runs a program to its end, for two minutes at most; under an emulator or a sanitizer, for twenty.
Outcome runCommand(const std::vector<std::string>& command);

// The same for a program of the CPU that the tests are built for.
Outcome runBuiltProgram(const std::vector<std::string>& command);

// Runs build/bin/shunt. The class path is tests/java and tests/programs, unless the arguments name another.
Outcome runShunt(const std::vector<std::string>& arguments);

}  // namespace shunt::harness
