#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "tests/harness/child_process.h"

namespace shunt {
namespace {

using harness::Outcome;
using harness::runShunt;
using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kProgram = "natives.Launched";

// A fresh folder that holds one file.
std::string folderWith(const std::string& name, const std::string& bytes) {
  const std::filesystem::path folder = std::filesystem::path(SHUNT_BUILD_DIR) / "scratch" /
                                       testing::UnitTest::GetInstance()->current_test_info()->name();
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories((folder / name).parent_path());
  std::ofstream(folder / name, std::ios::binary) << bytes;
  return folder;
}

std::string programBytes() {
  return harness::readFile(SHUNT_TEST_CLASSES "/natives/Launched.class");
}

void expectRefusal(const std::vector<std::string>& arguments, const std::string& cause) {
  const Outcome outcome = runShunt(arguments);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output + outcome.errors, HasSubstr(cause));
}

TEST(Launch, ReportsItself) {
  EXPECT_THAT(runShunt({kProgram, "java.vm.name"}).output, AllOf(HasSubstr("Shunt"), HasSubstr("OpenJDK")));
  EXPECT_EQ(runShunt({"-Xint", kProgram, "java.vm.info"}).output, "interpreted mode\nhook\n");
  EXPECT_EQ(runShunt({kProgram, "java.home"}).output, std::filesystem::canonical(SHUNT_JDK).string() + "\nhook\n");
  EXPECT_EQ(runShunt({"-Dkey=old", "-Dkey=a=b", kProgram, "key"}).output, "a=b\nhook\n");
}

TEST(Launch, TheNearestAssertionSwitchWins) {
  EXPECT_EQ(runShunt({kProgram, "assertions"}).output, "false\nhook\n");
  EXPECT_EQ(runShunt({"-ea", kProgram, "assertions"}).output, "true\nhook\n");
  EXPECT_EQ(runShunt({"-da:natives...", "-ea", kProgram, "assertions"}).output, "false\nhook\n");
  EXPECT_EQ(runShunt({"-ea:natives.Launched", "-da:natives...", kProgram, "assertions"}).output, "true\nhook\n");
  EXPECT_EQ(runShunt({"-ea:...", kProgram, "assertions"}).output, "false\nhook\n");
}

TEST(Launch, WaitsForOtherThreadsBeforeTheHooks) {
  EXPECT_EQ(runShunt({kProgram, "outlive"}).output, "after main\nhook\n");
}

TEST(Launch, EveryWayOutHasItsStatusAndPrintsStatistics) {
  struct Ending {
    const char* way;
    int status;
    const char* output;
  };
  for (const auto& [way, status, output] : {Ending{"return", 0, "null\nhook\n"}, Ending{"throw", 1, "hook\n"},
                                            Ending{"exit", 3, "hook\n"}, Ending{"halt", 4, ""}}) {
    const Outcome outcome = runShunt({"-XX:+PrintStatistics", kProgram, way});
    EXPECT_EQ(outcome.status, status) << way;
    EXPECT_EQ(outcome.output, output) << way;
    EXPECT_GT(outcome.statistic("monomorphic sites"), 0) << way;
  }
}

TEST(Launch, RefusesAMissingMainClass) {
  expectRefusal({"Absent"}, "Could not find or load main class Absent");
}

TEST(Launch, RefusesADamagedClass) {
  const std::string bytes = programBytes();
  expectRefusal({"-cp", folderWith("natives/Launched.class", bytes.substr(0, bytes.size() / 2)), kProgram},
                "ClassFormatError: Truncated class file");
}

TEST(Launch, RefusesANewerClass) {
  constexpr size_t kMajorVersionLowByte = 7;
  std::string bytes = programBytes();
  bytes[kMajorVersionLowByte] = 62;
  expectRefusal({"-cp", folderWith("natives/Launched.class", bytes), kProgram}, "class file version 62.0");
}

TEST(Launch, RefusesADamagedJar) {
  expectRefusal({"-jar", folderWith("a.jar", "not a jar") + "/a.jar"}, "Invalid or corrupt jarfile");
}

TEST(Launch, RefusesBadOptions) {
  expectRefusal({"-XX:+NoSuchThing", kProgram}, "NoSuchThing");
  expectRefusal({"--add-modules=no.such.module", kProgram}, "Module no.such.module not found");
}

}  // namespace
}  // namespace shunt
