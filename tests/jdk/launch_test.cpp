#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "tests/harness/child_process.h"
#include "tests/harness/scratch_folder.h"

namespace shunt {
namespace {

using harness::Outcome;
using harness::runShunt;
using harness::ScratchFolder;
using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kProgram = "natives.Launched";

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

TEST(Launch, ExplainsNothingOfAProgramThatDidNotStart) {
  const Outcome plain = runShunt({"Absent"});
  for (const char* option : {"-XX:ExplainClass=Absent", "-XX:ExplainFile=Absent.java"}) {
    const Outcome explained = runShunt({option, "Absent"});
    EXPECT_EQ(explained.errors, plain.errors);
    EXPECT_EQ(explained.status, plain.status);
  }
}

TEST(Launch, RefusesADamagedClass) {
  const std::string bytes = programBytes();
  const ScratchFolder folder;
  folder.write("natives/Launched.class", bytes.substr(0, bytes.size() / 2));
  expectRefusal({"-cp", folder.path(), kProgram}, "ClassFormatError: Truncated class file");
}

TEST(Launch, RefusesANewerClass) {
  constexpr size_t kMajorVersionLowByte = 7;
  std::string bytes = programBytes();
  bytes[kMajorVersionLowByte] = 62;
  const ScratchFolder folder;
  folder.write("natives/Launched.class", bytes);
  expectRefusal({"-cp", folder.path(), kProgram}, "class file version 62.0");
}

TEST(Launch, RefusesADamagedJar) {
  const ScratchFolder folder;
  expectRefusal({"-jar", folder.write("a.jar", "not a jar")}, "Invalid or corrupt jarfile");
}

TEST(Launch, RefusesBadOptions) {
  expectRefusal({"-XX:+NoSuchThing", kProgram}, "NoSuchThing");
  expectRefusal({"--add-modules=no.such.module", kProgram}, "Module no.such.module not found");
}

}  // namespace
}  // namespace shunt
