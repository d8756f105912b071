// The cases of Escapes.java, whose results tests/programs checks. Here each is run with a pass and without it.

#include <gtest/gtest.h>

#include <string>

#include "tests/harness/child_process.h"

namespace shunt {
namespace {

// Enough to fill eden several times, if each call allocates.
constexpr const char* kManyCalls = "3000000";
constexpr const char* kFewCalls = "200000";

harness::Outcome run(const std::string& option, const std::string& name, const char* calls) {
  harness::Outcome outcome = harness::runShunt(
      {"-Xbatch", "-Xmx16m", "-XX:+VerifyIR", "-XX:+PrintStatistics", option, "Escapes", name, calls});
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  return outcome;
}

void expectNoGarbage(const std::string& pass, const std::string& name) {
  const harness::Outcome with = run("-XX:+" + pass, name, kManyCalls);
  const harness::Outcome without = run("-XX:-" + pass, name, kManyCalls);

  EXPECT_EQ(with.output, without.output);
  EXPECT_LT(with.statistic("young collections") * 4, without.statistic("young collections"));
}

void expectCount(const std::string& pass, const std::string& name, const char* label) {
  const harness::Outcome with = run("-XX:+" + pass, name, kFewCalls);
  const harness::Outcome without = run("-XX:-" + pass, name, kFewCalls);

  EXPECT_EQ(with.output, without.output);
  EXPECT_GT(with.statistic(label), 0U);
  EXPECT_EQ(without.statistic(label), 0U);
}

using ScalarReplacement = testing::TestWithParam<const char*>;

TEST_P(ScalarReplacement, LeavesNoGarbage) {
  expectNoGarbage("ReplaceScalars", GetParam());
}

INSTANTIATE_TEST_SUITE_P(Escapes, ScalarReplacement,
                         testing::Values("fields", "nested", "mutatedInLoop", "replacedInLoop", "chosen",
                                         "seldomEscaping", "locked", "iterated"),
                         [](const auto& test) { return std::string(test.param); });

TEST(Boxing, IsRemovedFromArithmetic) {
  expectNoGarbage("EliminateBoxing", "boxed");
}

TEST(JumpThreading, PartsAnObjectFromNull) {
  expectNoGarbage("ThreadJumps", "optional");
}

TEST(LockElision, RemovesNestedAndAdjacentLocks) {
  expectCount("ElideLocks", "relocked", "locks elided");
}

TEST(Initialization, MarksNoCards) {
  expectCount("SimplifyInitialization", "chained", "card marks omitted");
}

}  // namespace
}  // namespace shunt
