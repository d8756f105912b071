// Each program here prints the same as it does on HotSpot, however the VM is told to run it.

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

#include "tests/harness/child_process.h"

namespace shunt {
namespace {

const std::filesystem::path kFolder = SHUNT_SOURCE_DIR "/tests/programs";

struct Mode {
  std::string name;
  std::vector<std::string> options;
};

// Methods are compiled after a few calls, so one run sees every tier and the crossings between them.
// Without -Xshare:on, -Xbatch boots, and so the boot is compiled too.
Mode eager(const std::string& name, std::vector<std::string> options) {
  options.insert(options.end(), {"-Xbatch", "-XX:BaselineCallThreshold=3", "-XX:BaselineLoopThreshold=50",
                                 "-XX:OptimizeCallThreshold=5", "-XX:OptimizeLoopThreshold=100"});
  return {name, options};
}

std::vector<Mode> modes() {
  return {
      {"Default", {}},
      {"Interpreted", {"-Xint"}},
      {"Compiled", {"-Xcomp"}},
      {"CompiledBaseline", {"-Xcomp", "-XX:TieredStopAtLevel=1"}},
      eager("Baseline", {"-XX:TieredStopAtLevel=1"}),
      eager("Search", {"-Xshare:on", "-XX:Dispatch=search"}),
      eager("Tables", {"-Xshare:on", "-XX:Dispatch=tables"}),
      eager("Mono", {"-Xshare:on", "-XX:Dispatch=mono"}),
      eager("Poly", {"-Xshare:on", "-XX:Dispatch=poly"}),
      eager("Full", {"-Xshare:on", "-XX:Dispatch=full"}),
      eager("Booted", {"-Xshare:off"}),
      {"StressInterpreted", {"-XX:+StressGC", "-Xint"}},
      eager("StressCompiled", {"-Xshare:on", "-XX:+StressGC"}),
      eager("StressDeopt", {"-XX:+StressDeopt", "-XX:StressInterval=7"}),
      {"CompiledStressDeopt", {"-Xcomp", "-XX:+StressDeopt", "-XX:+StressGC", "-XX:StressInterval=300"}},
  };
}

std::vector<std::string> programs() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(kFolder)) {
    if (entry.path().extension() == ".expected") {
      names.push_back(entry.path().stem());
    }
  }
  return names;
}

using Program = testing::TestWithParam<std::tuple<std::string, Mode>>;

TEST_P(Program, PrintsWhatIsExpected) {
  const auto& [program, mode] = GetParam();
  std::vector<std::string> arguments = mode.options;
  arguments.push_back(program);

  const harness::Outcome outcome = harness::runShunt(arguments);

  EXPECT_EQ(outcome.output, harness::readFile(kFolder / (program + ".expected")));
  EXPECT_EQ(outcome.errors, "");
  EXPECT_EQ(outcome.status, 0);
}

std::string nameOf(const testing::TestParamInfo<Program::ParamType>& run) {
  return std::get<std::string>(run.param) + "_" + std::get<Mode>(run.param).name;
}

INSTANTIATE_TEST_SUITE_P(EveryMode, Program,
                         testing::Combine(testing::ValuesIn(programs()), testing::ValuesIn(modes())), nameOf);

}  // namespace
}  // namespace shunt
