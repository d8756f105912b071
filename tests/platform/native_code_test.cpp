#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "tests/harness/child_process.h"

namespace shunt {
namespace {

using harness::Outcome;
using harness::runShunt;
using testing::ContainsRegex;
using testing::HasSubstr;

Outcome runHost(const char* scenario) {
  return harness::runBuiltProgram({SHUNT_TEST_HOST, SHUNT_JDK "/lib/server/libjvm.so", SHUNT_TEST_CLASSES, scenario});
}

TEST(Embedding, AHostCreatesVisitsAndDestroysTheVm) {
  const Outcome outcome = runHost("life");
  EXPECT_EQ(outcome.output, R"(hooked: Error: Unrecognized option: -Xnonsense
bad option -1
VMs 0
create 0
VMs 1
before attaching -2
attach 0
visitor in main, false
lock 0
detach 0
before attaching -2
attach 0
visitor in main, true
lock 0
detach 0
unlock without the lock -1
same module 1
inherited constructor 0
worker
hook
destroy 0
daemon runs 0
VMs 0
attach -1
)");
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
}

TEST(Embedding, TheHostTakesOverPrintingAndExit) {
  const Outcome outcome = runHost("exit");
  EXPECT_THAT(outcome.output, HasSubstr("second VM -5\n"));
  EXPECT_THAT(outcome.output, ContainsRegex("hooked: .*Pause Full"));
  EXPECT_EQ(outcome.status, 42);
}

TEST(Embedding, TheHostTakesOverAnAbort) {
  const Outcome outcome = runHost("abort");
  EXPECT_THAT(outcome.errors, HasSubstr("FATAL ERROR in native method: on purpose"));
  EXPECT_EQ(outcome.status, 50);
}

TEST(NativeLibraries, LiveAndDieWithTheirLoader) {
  const Outcome outcome = runShunt({"natives.Library", "unload", SHUNT_TEST_LIBRARY});
  EXPECT_THAT(outcome.output, testing::StartsWith("42\nunloaded\n42\n")) << outcome.errors;
}

TEST(Crashes, InNativeCodeNameTheFunctionAndTheJavaCallers) {
  const Outcome outcome = runShunt({"-Xint", "natives.Library", "crash", SHUNT_TEST_LIBRARY});
  EXPECT_THAT(outcome.errors, HasSubstr(" Java_natives_Library_crash\n"));
  EXPECT_THAT(outcome.errors,
              ContainsRegex("Library.crash\\(Native Method\\)\n\tat natives.Library.main.* interpreted"));
  EXPECT_EQ(outcome.status, 128 + SIGILL);
}

TEST(Crashes, AFullNativeStackIsReported) {
  const Outcome outcome = runShunt({"natives.Library", "recurse", SHUNT_TEST_LIBRARY});
  EXPECT_THAT(outcome.errors, HasSubstr("SIGSEGV (stack overflow in native code)"));
  EXPECT_THAT(outcome.errors, HasSubstr("\tat natives.Library.recurse(Native Method)\n"));
  EXPECT_EQ(outcome.status, 128 + SIGSEGV);
}

TEST(Crashes, InCompiledCodeNameTheTierAndTheLine) {
  const Outcome outcome = runShunt({"-Xcomp", "-XX:TieredStopAtLevel=1", "natives.Faults", "wild"});
  EXPECT_THAT(outcome.errors, HasSubstr("ended by SIGSEGV at address 0x8 "));
  EXPECT_THAT(outcome.errors, HasSubstr("In baseline code"));
  EXPECT_THAT(outcome.errors, HasSubstr("\tat natives.Faults.main(Faults.java:27) compiled\n"));
}

}  // namespace
}  // namespace shunt
