#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "tests/classfile/class_sketch.h"
#include "tests/harness/child_process.h"

// Verification and loader constraints in whole runs, mostly beside the stock java.
namespace shunt {
namespace {

using harness::Outcome;
using harness::runShunt;
using testing::HasSubstr;

std::string outputOfStockJava(const std::vector<std::string>& arguments) {
  std::vector<std::string> command{SHUNT_STOCK_JAVA, "-XX:TieredStopAtLevel=1", "-cp", SHUNT_TEST_CLASSES};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return harness::runCommand(command).output;
}

// Returns what both have printed.
std::string expectSameAsStock(const std::vector<std::string>& arguments) {
  const Outcome outcome = runShunt(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(outcome.output, outputOfStockJava(arguments));
  return outcome.output;
}

// A file with two faults may be refused for either, so a few errors may differ.
TEST(Verdicts, TheSameMutantsLinkAsOnTheStockJava) {
  constexpr int kCount = 2000;
  const std::vector<std::string> arguments{"verifier.Mutants", SHUNT_PROGRAM_CLASSES, "0", std::to_string(kCount)};
  std::istringstream expected(outputOfStockJava(arguments));
  std::istringstream actual(runShunt(arguments).output);
  int sameCount = 0;
  for (std::string theirs, ours; std::getline(expected, theirs) && std::getline(actual, ours);) {
    EXPECT_EQ(ours.ends_with("linked"), theirs.ends_with("linked")) << ours;
    sameCount += ours == theirs ? 1 : 0;
  }
  EXPECT_GT(sameCount, kCount * 0.995);
  for (const char* verdict : {"61: linked", "61: VerifyError", "61: ClassFormatError", "49: VerifyError"}) {
    EXPECT_THAT(actual.str(), HasSubstr(verdict));
  }
}

TEST(Verdicts, LinkingLoadsTheSameClassesAsOnTheStockJava) {
  EXPECT_THAT(expectSameAsStock({"verifier.LinkAll", SHUNT_PROGRAM_CLASSES}), HasSubstr(" loads "));
}

TEST(Verdicts, TheJdksOwnClassesPassWhenTheyAreVerified) {
  const Outcome outcome = runShunt({"-Xverify:all", "-XX:+PrintStatistics", "verifier.LinkAll", "jrt:/java.base"});
  EXPECT_THAT(outcome.output, testing::Not(HasSubstr(" fails: ")));
  EXPECT_GT(outcome.statistic("classes verified"), 6000U);
}

TEST(Verdicts, ByDefaultOnlyTheProgramIsVerified) {
  const Outcome outcome = runShunt({"-XX:+PrintStatistics", "verifier.LinkAll", "jrt:/java.sql", "jrt:/jdk.jdeps"});
  EXPECT_GT(outcome.statistic("classes verified"), 0U);
  EXPECT_LT(outcome.statistic("classes verified"), 20U);
}

// A folder with a class T, whose method returns its Object as a `resultType`.
std::string writeCast(const std::string& resultType) {
  ClassSketch file;
  file.method(JVM_ACC_STATIC, "cast", "(Ljava/lang/Object;)L" + resultType + ';',
              {file.attribute("Code", join({words({1, 1, 0, 2}), {JVM_OPC_aload_0, JVM_OPC_areturn}, words({0, 0})}))});
  const std::filesystem::path folder = std::filesystem::path(SHUNT_BUILD_DIR) / "tests/casts" / resultType;
  std::filesystem::create_directories(folder);
  const Buffer bytes = file.bytes();
  std::ofstream(folder / "T.class", std::ios::binary) << std::string(bytes.begin(), bytes.end());
  return folder;
}

TEST(Verdicts, OptionsTurnVerificationOff) {
  const std::string folder = writeCast("java/lang/String");
  for (const char* option : {"-Xverify:none", "-noverify", "-XX:-BytecodeVerificationRemote"}) {
    EXPECT_EQ(runShunt({option, "verifier.LinkAll", folder}).output, "1 linked\n") << option;
  }
  EXPECT_EQ(runShunt({"-Xverify:none", "-Xverify:remote", "verifier.LinkAll", folder}).output,
            "T fails: VerifyError\n0 linked\n");
}

TEST(Verdicts, TheAppendedBootPathIsVerifiedAsFarAsItsClassesCanBeFound) {
  const auto linkOnBootPath = [](const std::string& folder) {
    return runShunt({"-Xbootclasspath/a:" + folder, "verifier.LinkAll", folder}).output;
  };
  EXPECT_EQ(linkOnBootPath(writeCast("java/lang/Number")), "T fails: VerifyError\n0 linked\n");
  EXPECT_EQ(linkOnBootPath(writeCast("Absent")), "1 linked\n");
}

TEST(LoaderConstraints, HoldAsOnTheStockJava) {
  const std::string outcomes = expectSameAsStock({"verifier.Constraints"});
  EXPECT_THAT(outcomes, HasSubstr("through a third loader: fine, fine, fine, LinkageError\n"));
  EXPECT_THAT(outcomes, HasSubstr("after unloading: fine, LinkageError, fine\n"));
}

TEST(LoaderConstraints, AViolationNamesTheLoadersAndTheType) {
  const std::string outcomes = runShunt({"-Dmessages=true", "verifier.Constraints"}).output;
  EXPECT_THAT(outcomes, HasSubstr("Reader resolves field verifier.Constraints$Issuer.kept, but their loaders 'child'"));
  EXPECT_THAT(outcomes, HasSubstr("and 'app' have different classes for the type verifier.Constraints$Token"));
  EXPECT_THAT(outcomes, HasSubstr("wants to load verifier.Constraints$Token"));
}

}  // namespace
}  // namespace shunt
