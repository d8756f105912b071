#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <string>
#include <vector>

#include "runtime/support/fatal.h"
#include "tests/harness/child_process.h"
#include "tests/harness/embedded_vm.h"
#include "tests/harness/scratch_folder.h"

namespace shunt {
namespace {

using harness::Outcome;
using harness::runShunt;
using testing::ContainsRegex;
using testing::HasSubstr;

TEST(Faults, ATruncatedMappingThrowsUntilTheFileGrowsAgain) {
  const std::vector<std::vector<std::string>> runs{
      {"-Xint", "natives.Faults", "truncated"},
      {"-Xcomp", "natives.Faults", "truncated"},
      {"-Xbatch", "-XX:TieredStopAtLevel=1", "natives.Faults", "truncated", "1000"},
      {"-Xbatch", "natives.Faults", "truncated", "12000"}};
  for (const std::vector<std::string>& arguments : runs) {
    const Outcome outcome = runShunt(arguments);
    EXPECT_EQ(outcome.output, "read write double sum test add atomic exchange fill compare copy swap spin 7\n")
        << testing::PrintToString(arguments) << outcome.errors;
    EXPECT_EQ(outcome.status, 0);
  }
}

TEST(Faults, ACrashShowsTheJavaStack) {
  const Outcome outcome = runShunt({"-Xint", "natives.Faults", "wild"});
  EXPECT_THAT(outcome.errors, HasSubstr("ended by SIGSEGV"));
  EXPECT_THAT(outcome.errors, HasSubstr("\tat jdk.internal.misc.Unsafe.putInt(Native Method)\n"));
  EXPECT_THAT(outcome.errors, HasSubstr("\tat natives.Faults.main(Faults.java:27) interpreted\n"));
  EXPECT_EQ(outcome.status, 128 + SIGSEGV);
}

// The child is forked, not started afresh, since an emulated test cannot execute itself.
TEST(Faults, SoDoesAFatalError) {
  const auto failInNativeMethod = [] {
    const harness::InVm vm;
    const SegmentScope segment(vm.thread(), Tier::Native,
                               {.pc = &vm.method("java/lang/Object", "notify"), .base = nullptr});
    fatal("broken");
  };
  EXPECT_DEATH(failInNativeMethod(), "broken.*SIGABRT.*at java.lang.Object.notify");
}

TEST(Faults, SigquitShowsEveryStackAndTheProgramGoesOn) {
  const harness::ScratchFolder folder;
  const std::string log = folder / "dump";
  const Outcome outcome =
      harness::runCommand({"sh", "-c", R"("$0" -cp "$1" Quitter "$2" >"$2")", SHUNT_LAUNCHER, SHUNT_TEST_CLASSES, log});
  const std::string dump = harness::readFile(log);
  EXPECT_THAT(dump, HasSubstr("\"main\" #1 prio=5 "));
  EXPECT_THAT(dump,
              ContainsRegex("State: BLOCKED \\(on object monitor\\)\n\tat Quitter.audit[^\n]*\n\t- waiting to lock <"));
  EXPECT_THAT(dump, ContainsRegex("\tat Quitter.pay[^\n]*\n\t- locked <0x[0-9a-f]+> \\(a Quitter.Account\\)\n"));
  EXPECT_THAT(dump, ContainsRegex("Java-level deadlock.*which is held by \"payer\""));
  EXPECT_THAT(dump, HasSubstr("\tat Quitter.main(Quitter.java:"));
  EXPECT_THAT(dump, ContainsRegex("\"Finalizer\" #[0-9]+ daemon"));
  EXPECT_EQ(outcome.status, 0);
}

}  // namespace
}  // namespace shunt
