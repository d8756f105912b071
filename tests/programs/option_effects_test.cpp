// Programs print the same under every option, so only the VM's own counts can show that an option does anything.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/harness/child_process.h"

namespace shunt {
namespace {

using harness::Outcome;
using testing::HasSubstr;

constexpr const char* kCompilations = "baseline compilations";
constexpr const char* kLoopEntries = "on-stack replacements";
constexpr const char* kSearches = "method searches by name";
constexpr const char* kGuardedInlines = "calls inlined behind a class test";
constexpr const char* kMonomorphic = "monomorphic sites";
constexpr const char* kPolymorphic = "polymorphic sites";
constexpr const char* kMegamorphic = "megamorphic sites";

// The two sites in Receivers.callBoth are each called this often.
constexpr uint64_t kReceiversCalls = 75'000;

Outcome run(const std::string& program, std::vector<std::string> arguments) {
  arguments.emplace_back("-XX:+PrintStatistics");
  arguments.push_back(program);
  Outcome outcome = harness::runShunt(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  return outcome;
}

TEST(Modes, InterpreterOnlyCompilesNothing) {
  for (const char* option : {"-Xint", "-XX:TieredStopAtLevel=0"}) {
    const Outcome outcome = run("LongLoops", {option});
    EXPECT_EQ(outcome.statistic("machine code bytes"), 0) << option;
    EXPECT_EQ(outcome.statistic(kLoopEntries), 0) << option;
  }
}

TEST(Modes, HotMethodsAreCompiledByDefault) {
  EXPECT_GT(run("Garbage", {}).statistic(kCompilations), 0);
}

TEST(Modes, XcompCompilesEvenAMethodThatRunsOnce) {
  EXPECT_THAT(run("Hello", {"-Xcomp", "-XX:+PrintCompilation"}).output, HasSubstr("Hello::main"));
  EXPECT_THAT(run("Hello", {"-Xbatch", "-XX:+PrintCompilation"}).output, Not(HasSubstr("Hello::main")));
}

TEST(Modes, ALowerThresholdCompilesMore) {
  EXPECT_GT(run("Hello", {"-Xbatch", "-XX:BaselineCallThreshold=4"}).statistic(kCompilations),
            2 * run("Hello", {"-Xbatch"}).statistic(kCompilations));
}

TEST(Modes, RunningLoopsMoveIntoCompiledCode) {
  constexpr uint64_t kLoopsInProgram = 7;
  EXPECT_GE(run("LongLoops", {"-Xbatch"}).statistic(kLoopEntries), kLoopsInProgram);
  EXPECT_EQ(run("LongLoops", {"-Xbatch", "-XX:-UseOnStackReplacement"}).statistic(kLoopEntries), 0);
}

TEST(Modes, InliningCanBeTurnedOff) {
  EXPECT_GT(run("Receivers", {"-Xbatch"}).statistic("calls inlined"), 0);
  EXPECT_EQ(run("Receivers", {"-Xbatch", "-XX:-Inline"}).statistic("calls inlined"), 0);
}

// The parameter picks the tier that runs the hot sites.
class Policies : public testing::TestWithParam<const char*> {
 protected:
  static Outcome under(const std::string& policy) { return run("Receivers", {GetParam(), "-XX:Dispatch=" + policy}); }
};

TEST_P(Policies, SearchLooksUpEveryCallByName) {
  const Outcome outcome = under("search");
  EXPECT_GE(outcome.statistic(kSearches), 2 * kReceiversCalls);
  EXPECT_EQ(outcome.statistic(kMonomorphic), 0);
}

TEST_P(Policies, TablesNeitherSearchNorCache) {
  const Outcome outcome = under("tables");
  EXPECT_EQ(outcome.statistic(kSearches), 0);
  EXPECT_EQ(outcome.statistic(kMonomorphic) + outcome.statistic(kPolymorphic), 0);
  EXPECT_GT(outcome.statistic("uncached sites"), 0);
}

TEST_P(Policies, MonoCachesOneClass) {
  const Outcome outcome = under("mono");
  EXPECT_GT(outcome.statistic(kMonomorphic), 0);
  EXPECT_EQ(outcome.statistic(kPolymorphic), 0);
  EXPECT_GT(outcome.statistic(kMegamorphic), 0);
}

TEST_P(Policies, PolyCachesSeveralClasses) {
  const Outcome outcome = under("poly");
  EXPECT_GT(outcome.statistic(kPolymorphic), 0);
  EXPECT_LT(outcome.statistic(kMegamorphic), under("mono").statistic(kMegamorphic));
}

TEST_P(Policies, ALargerCacheOverflowsLess) {
  EXPECT_LT(run("Receivers", {GetParam(), "-XX:InlineCacheSize=16"}).statistic(kMegamorphic),
            run("Receivers", {GetParam(), "-XX:InlineCacheSize=4"}).statistic(kMegamorphic));
}

INSTANTIATE_TEST_SUITE_P(InEachTier, Policies, testing::Values("-Xint", "-Xbatch"),
                         [](const auto& tier) { return std::string(tier.param + 1); });

TEST(GuardedInlining, BelongsToTheFullPolicyAlone) {
  EXPECT_GT(run("Receivers", {"-Xbatch", "-XX:Dispatch=full"}).statistic(kGuardedInlines), 0);
  for (const std::string policy : {"search", "tables", "mono", "poly"}) {
    EXPECT_EQ(run("Receivers", {"-Xbatch", "-XX:Dispatch=" + policy}).statistic(kGuardedInlines), 0) << policy;
  }
}

uint64_t collections(const Outcome& outcome) {
  return outcome.statistic("young collections") + outcome.statistic("full collections");
}

TEST(StressGC, CollectsAsOftenAsItIsTold) {
  for (const char* tier : {"-Xint", "-Xcomp"}) {
    const Outcome calm = run("ArrayAccess", {tier});
    const Outcome stressed = run("ArrayAccess", {tier, "-XX:+StressGC", "-XX:StressInterval=1000"});
    const Outcome frantic = run("ArrayAccess", {tier, "-XX:+StressGC", "-XX:StressInterval=50"});
    EXPECT_GT(collections(stressed), collections(calm)) << tier;
    EXPECT_GT(collections(frantic), 5 * collections(stressed)) << tier;
    EXPECT_GT(frantic.statistic("full collections"), 0) << tier;
  }
}

TEST(Memory, XmxBoundsWhatAProgramCanHold) {
  const int mebibytes = std::stoi(run("Hoarder", {"-Xmx64m"}).output);
  EXPECT_GT(mebibytes, 40);
  EXPECT_LT(mebibytes, 64);
}

TEST(Verbose, ReportsClassesAndCollections) {
  EXPECT_THAT(run("Hello", {"-verbose:class"}).output, HasSubstr("java.lang.Object source: jrt:/java.base"));
  EXPECT_THAT(run("Garbage", {"-verbose:gc"}).output, HasSubstr("Pause Full"));
}

}  // namespace
}  // namespace shunt
