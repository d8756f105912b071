#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/harness/child_process.h"
#include "tests/harness/scratch_folder.h"

namespace shunt {
namespace {

using harness::Outcome;
using harness::runShunt;
using testing::AllOf;
using testing::HasSubstr;

class Agents : public testing::Test {
 protected:
  void SetUp() override {
    // clang-format off
    const Outcome packing = runShunt({"tooling.Packer",
        jar("agent"), "Premain-Class:tooling.Rewriter ", "Boot-Class-Path:missing.jar  early%20boot.jar",
        jar("launched"), "Main-Class:tooling.Rewritten", "Launcher-Agent-Class:tooling.Rewriter",
            "tooling/Checks.class", "tooling/Rewriter.class",
            "tooling/Rewritten.class", "tooling/Rewritten$Greeting.class",
        jar("early boot"), "tooling/Inspector$Early.class",
        jar("late"), "tooling/Inspector$Late.class",
        jar("system")});
    // clang-format on
    ASSERT_EQ(packing.status, 0) << packing.errors;
  }

  std::string jar(const std::string& name) const { return folder / (name + ".jar"); }
  std::string agent(const std::string& argument) const { return "-javaagent:" + jar("agent") + argument; }

  const harness::ScratchFolder folder{"with a space"};
};

TEST_F(Agents, TransformInTheOrderOfTheCommandLine) {
  const Outcome outcome = runShunt({agent("=tooling/Rewritten$Greeting,apple,lemon"),
                                    agent("=tooling/Rewritten$Greeting,lemon,peach"), "tooling.Rewritten"});
  EXPECT_EQ(outcome.output, "app\napp\npeach\nFlags = x\n") << outcome.errors;
}

TEST_F(Agents, TransformTheClassesOfTheJdk) {
  const Outcome outcome =
      runShunt({agent("=java/util/UnknownFormatFlagsException,Flags = ,Marks = "), "tooling.Rewritten"});
  EXPECT_EQ(outcome.output, "apple\njava.base\nMarks = x\n") << outcome.errors;
}

TEST_F(Agents, ADamagedResultIsALinkageError) {
  const Outcome outcome = runShunt({agent("=tooling/Rewritten$Greeting,apple,fig"), "tooling.Rewritten"});
  EXPECT_THAT(outcome.errors, HasSubstr("java.lang.ClassFormatError"));
}

TEST_F(Agents, AnExecutableJarBringsItsOwn) {
  const Outcome outcome = runShunt({"-jar", jar("launched")});
  EXPECT_EQ(outcome.output, "app\nmelon\nFlags = x\n") << outcome.errors;
}

TEST_F(Agents, InspectTheVmAndExtendItsPaths) {
  const Outcome outcome = runShunt({agent(""), "tooling.Inspector", jar("late"), jar("system")});
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
}

TEST_F(Agents, OneThatCannotStartEndsTheLaunchWithTheCause) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {jar("absent"), "NoSuchFileException"},
      {jar("system"), "has no Premain-Class"},
      {SHUNT_SOURCE_DIR "/README.md", "ZipException"},
  };
  for (const auto& [path, cause] : causes) {
    const Outcome outcome = runShunt({"-javaagent:" + path, "Hello"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.output, "");
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr(path), HasSubstr(cause)));
  }
}

TEST_F(Agents, WhatPremainThrowsIsShown) {
  const Outcome outcome = runShunt({agent("=nonsense"), "Hello"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, AllOf(HasSubstr("could not start: java.lang.AssertionError: three parts expected"),
                                    HasSubstr("at tooling.Rewriter.premain")));
}

TEST(Attaching, IsRefusedByName) {
  const Outcome outcome = runShunt({"-Djdk.attach.allowAttachSelf", "tooling.Attacher"});
  EXPECT_THAT(outcome.errors, HasSubstr("Shunt does not support the attach mechanism"));
  EXPECT_EQ(outcome.output, "");
}

}  // namespace
}  // namespace shunt
