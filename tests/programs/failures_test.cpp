// A run that cannot go on says why, and ends with a status other than 0.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "tests/harness/child_process.h"

namespace shunt {
namespace {

using harness::Outcome;
using harness::runShunt;
using testing::HasSubstr;

void expectRefusal(const Outcome& outcome, const std::string& cause) {
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr(cause));
  EXPECT_EQ(outcome.output, "");
}

class BadFiles : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder_ / "bin"); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  static std::string helloBytes() { return harness::readFile(SHUNT_TEST_CLASSES "/Hello.class"); }
  std::string pathOf(const std::string& name) const { return folder_ / name; }

  std::string write(const std::string& name, const std::string& bytes) const {
    std::ofstream(pathOf(name), std::ios::binary) << bytes;
    return pathOf(name);
  }

  Outcome runAs(const std::string& className, const std::string& bytes) const {
    write(className + ".class", bytes);
    return runShunt({"-cp", folder_, className});
  }

 private:
  std::filesystem::path folder_ = testing::TempDir() + "shunt-bad-files-" + std::to_string(getpid());
};

TEST_F(BadFiles, TruncatedClass) {
  expectRefusal(runAs("Hello", helloBytes().substr(0, 100)), "ClassFormatError: Truncated class file");
}

TEST_F(BadFiles, NotAClass) {
  expectRefusal(runAs("Hello", "This is only some text."), "ClassFormatError: Incompatible magic value");
}

TEST_F(BadFiles, ClassFromANewerJava) {
  constexpr size_t kMajorVersionOffset = 7;
  std::string bytes = helloBytes();
  bytes[kMajorVersionOffset] = 62;
  expectRefusal(runAs("Hello", bytes), "UnsupportedClassVersionError");
  expectRefusal(runAs("Hello", bytes), "62.0");
}

TEST_F(BadFiles, ClassUnderAnotherName) {
  expectRefusal(runAs("Goodbye", helloBytes()), "wrong name");
}

TEST_F(BadFiles, DamagedJar) {
  expectRefusal(runShunt({"-jar", write("damaged.jar", "PK, and then nonsense")}), "corrupt jarfile");
}

TEST_F(BadFiles, MissingJar) {
  expectRefusal(runShunt({"-jar", pathOf("absent.jar")}), "Unable to access jarfile");
}

TEST_F(BadFiles, LauncherWithoutAJdk) {
  std::filesystem::copy(SHUNT_BUILD_DIR "/bin/shunt", pathOf("bin/shunt"));
  expectRefusal(harness::runBuiltProgram({pathOf("bin/shunt"), "Hello"}), "needs JDK 17");
}

TEST(BadCommandLine, MissingMainClass) {
  expectRefusal(runShunt({"Absent"}), "Could not find or load main class Absent");
}

TEST(BadCommandLine, ClassWithoutMain) {
  expectRefusal(runShunt({"Report"}), "Main method not found in class Report");
}

TEST(BadCommandLine, UnknownOption) {
  expectRefusal(runShunt({"-Xnonsense", "Hello"}), "-Xnonsense");
  expectRefusal(runShunt({"-XX:+Nonsense", "Hello"}), "Nonsense");
}

TEST(BadCommandLine, UnknownPolicy) {
  expectRefusal(runShunt({"-XX:Dispatch=guess", "Hello"}), "search|tables|mono|poly|full");
}

TEST(Endings, AnUncaughtExceptionPrintsItsTrace) {
  const Outcome outcome = runShunt({"Endings", "oops"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.errors,
            "Exception in thread \"main\" java.lang.IllegalStateException: oops\n\tat Endings.main(Endings.java:13)\n");
  EXPECT_EQ(outcome.output, "hook\n");
}

TEST(Endings, ExitRunsTheHooks) {
  const Outcome outcome = runShunt({"Endings", "exit"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.output, "hook\n");
}

TEST(Endings, HaltDoesNot) {
  const Outcome outcome = runShunt({"Endings", "halt"});
  EXPECT_EQ(outcome.status, 4);
  EXPECT_EQ(outcome.output, "");
}

}  // namespace
}  // namespace shunt
