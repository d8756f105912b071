// Promotion, deoptimization and the code cache, in whole runs of the VM.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "jit/code/code_space.h"
#include "jit/code/exit_values.h"
#include "tests/harness/child_process.h"

namespace shunt::jit {
namespace {

using harness::Outcome;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

Outcome run(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"-Xbatch", "-XX:+PrintCompilation", "-XX:+PrintStatistics"});
  Outcome outcome = harness::runShunt(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  return outcome;
}

// `text` is a regular expression.
size_t countLines(const Outcome& outcome, const std::string& text) {
  const testing::Matcher<std::string> matcher = ContainsRegex(text);
  std::istringstream lines(outcome.output);
  size_t count = 0;
  for (std::string line; std::getline(lines, line);) {
    count += matcher.Matches(line) ? 1 : 0;
  }
  return count;
}

std::string withoutCompilerLines(const std::string& output) {
  std::istringstream lines(output);
  std::string rest;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("compiled ") && !line.starts_with("deoptimized ") && !line.starts_with("retired ")) {
      rest += line + "\n";
    }
  }
  return rest;
}

TEST(Deoptimization, HappensForEachReasonAndKeepsTheResults) {
  const Outcome outcome = run({"Deoptimization"});
  EXPECT_EQ(withoutCompilerLines(outcome.output),
            harness::readFile(SHUNT_SOURCE_DIR "/tests/programs/Deoptimization.expected"));
  for (const auto& [reason, method] :
       std::initializer_list<std::pair<const char*, const char*>>{{"null check", "nullCheck"},
                                                                  {"range check", "rangeCheck"},
                                                                  {"division by zero", "division"},
                                                                  {"failed cast", "cast"},
                                                                  {"unseen class", "corners"},
                                                                  {"class hierarchy changed", "aroundClassLoad"},
                                                                  {"unreached code", "innermost"},
                                                                  {"unreached code", "removedObjects"},
                                                                  {"unreached code", "removedLocks"},
                                                                  {"unreached code", "thrower"},
                                                                  {"unreached code", "recurse"}}) {
    EXPECT_THAT(outcome.output, HasSubstr(fmt::format("optimized: {} in Deoptimization::{} at", reason, method)));
  }
  EXPECT_GE(outcome.statistic("objects restored"), 4);
}

TEST(Deoptimization, RetiresSharedCodeOnce) {
  const Outcome outcome = run({"jit.Tiers", "threads"});
  EXPECT_THAT(outcome.output, HasSubstr("result 4"));
  EXPECT_GE(countLines(outcome, "loop at 0 optimized: class hierarchy changed"), 2);
  EXPECT_EQ(countLines(outcome, "^retired jit.Tiers::awaitSignal .* loop at 0"), 1);
}

TEST(Deoptimization, LeadsToAVersionWithoutTheFailedGuess) {
  const Outcome outcome = run({"jit.Tiers", "phases"});
  EXPECT_THAT(outcome.output, HasSubstr("result 11000000"));
  EXPECT_EQ(countLines(outcome, "unreached code in jit.Tiers::pick"), 1);
  EXPECT_EQ(countLines(outcome, "^compiled jit.Tiers::phases .* optimized version 2"), 1);
}

TEST(Deoptimization, ReachesAHandlerWhenTheHeapIsFull) {
  const Outcome outcome = run({"-Xmx16m", "-XX:-UseOnStackReplacement", "jit.Tiers", "fullHeap"});
  EXPECT_THAT(outcome.output, HasSubstr("result -1"));
  EXPECT_EQ(countLines(outcome, "optimized: unreached code in jit.Tiers::grow"), 1);
  EXPECT_GE(outcome.statistic("objects restored"), 1);
}

// The methods that the experiment is about stay apart from the handlers of their callers.
Outcome runLateFailure(const std::string& experiment) {
  std::vector<std::string> arguments{"-Xmx16m", "-XX:CompileCommand=quiet"};
  for (const char* method : {"catchBothWays", "add*", "lock", "pause"}) {
    arguments.push_back(fmt::format("-XX:CompileCommand=dontinline,jit.LateFailures::{}", method));
  }
  arguments.insert(arguments.end(), {"jit.LateFailures", experiment});
  return run(arguments);
}

TEST(DelayedAllocation, DoesNotDivertAnException) {
  const Outcome outcome = runLateFailure("throwing");
  EXPECT_EQ(countLines(outcome, "^compiled jit.LateFailures::catchBothWays .* optimized"), 1);
  EXPECT_THAT(outcome.output, HasSubstr("missed handlers: 0\n"));
}

TEST(DelayedAllocation, LeavesNoLockHeldWhenItFails) {
  for (const char* experiment : {"monitor", "lock"}) {
    const Outcome outcome = runLateFailure(experiment);
    EXPECT_GE(countLines(outcome, "^compiled jit.LateFailures::addUnder.* optimized"), 1);
    EXPECT_THAT(outcome.output, HasSubstr("still locked: false"));
  }
}

TEST(OnStackReplacement, SkipsNoHandlerOnAFullStack) {
  const Outcome outcome = runLateFailure("loop");
  EXPECT_GE(outcome.statistic("on-stack replacements"), 1);
  EXPECT_THAT(outcome.output, HasSubstr("missed handlers: 0\n"));
}

TEST(Deoptimization, RunsALoopBeyondTheStacksLimit) {
  const Outcome outcome = run({"-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,jit.FullStack::descend",
                               "-XX:CompileCommand=exclude,jit.FullStack::main", "jit.FullStack"});
  EXPECT_EQ(countLines(outcome, "^deoptimized jit.FullStack::outer "), 1);
  EXPECT_THAT(outcome.output, HasSubstr("sum: 45\n"));
}

TEST(Deoptimization, LetsALateExceptionEndALoopThatAHandlerCovers) {
  for (const char* level : {"-XX:TieredStopAtLevel=1", "-XX:TieredStopAtLevel=4"}) {
    const Outcome outcome = run({level, "-XX:+VerifyIR", "jit.Requests"});
    EXPECT_EQ(withoutCompilerLines(outcome.output),
              "caught by the caller\nstill locked: false\nobject intact: true\npage lost\n");
    EXPECT_GE(countLines(outcome, "request to the thread in jit.Requests::underLock"), 1);
    EXPECT_EQ(countLines(outcome, "^retired jit.Requests::underLock"), 0);
  }
}

TEST(StressDeopt, ComesBackToOptimizedCodeWithoutDeepeningTheStack) {
  const Outcome outcome =
      run({"-XX:-PrintCompilation", "-Xss256k", "-XX:+StressDeopt", "-XX:StressInterval=3", "jit.Tiers", "oneLoop"});
  EXPECT_THAT(outcome.output, HasSubstr("result 1000000"));
  EXPECT_GT(outcome.statistic("deoptimizations"), 1000);
  EXPECT_GT(outcome.statistic("on-stack replacements"), 1000);
}

TEST(Promotion, MovesALongLoop) {
  const Outcome outcome = run({"jit.Tiers", "oneLoop"});
  EXPECT_THAT(outcome.output, HasSubstr("result 1000000"));
  EXPECT_EQ(countLines(outcome, "move to optimized code in jit.Tiers::oneLoop"), 1);
}

TEST(Promotion, PrefersTheOuterLoop) {
  const Outcome outcome = run({"jit.Tiers", "nestedLoops"});
  EXPECT_THAT(outcome.output, HasSubstr("result 1000000"));
  EXPECT_EQ(countLines(outcome, "^compiled jit.Tiers::nestedLoops .* optimized"), 1);
  EXPECT_EQ(countLines(outcome, "move to optimized code in jit.Tiers::nestedLoops at 8"), 1);
}

TEST(Promotion, MovesAnInlinedLoop) {
  const Outcome outcome = run({"jit.Tiers", "inlinedLoop"});
  EXPECT_THAT(outcome.output, HasSubstr("result 1000000"));
  EXPECT_EQ(countLines(outcome, "inlinedLoop .* move to optimized code in jit.Tiers::count"), 1);
}

TEST(Promotion, OptimizesTheWholeMethodAroundShortLoops) {
  const Outcome outcome = run({"jit.Tiers", "busyMethod"});
  EXPECT_THAT(outcome.output, HasSubstr("result 1000000"));
  EXPECT_EQ(countLines(outcome, "^compiled jit.Tiers::count .*bytes. optimized"), 1);
  EXPECT_EQ(countLines(outcome, "jit.Tiers::count .* loop at"), 0);
}

TEST(Promotion, NeedsLevelFour) {
  const Outcome outcome = run({"-XX:TieredStopAtLevel=3", "-XX:+PrintAssembly", "jit.Tiers", "oneLoop"});
  EXPECT_GT(outcome.statistic("baseline compilations"), 0);
  EXPECT_EQ(outcome.statistic("optimizing compilations"), 0);
  EXPECT_THAT(outcome.output, Not(HasSubstr("; promote")));
}

TEST(PrintAssembly, NamesWhatCallsLeadTo) {
  const std::string output = run({"-XX:+PrintAssembly", "jit.Tiers", "oneLoop"}).output;
  EXPECT_THAT(output, HasSubstr("; promoteLoop in jit.Tiers::oneLoop"));
  EXPECT_THAT(output, ContainsRegex("(call|bl) [^\n]*; deoptimize: [a-z ]* in jit.Tiers::oneLoop"));
}

TEST(CodeCache, ReusesTheRoomOfDeadCode) {
  const Outcome outcome = run(
      {"-XX:-PrintCompilation", "-XX:CodeCacheKiB=64", "-XX:+StressDeopt", "-XX:StressInterval=10", "Deoptimization"});
  EXPECT_EQ(outcome.output, harness::readFile(SHUNT_SOURCE_DIR "/tests/programs/Deoptimization.expected"));
  EXPECT_GT(outcome.statistic("machine code bytes reclaimed"), 0);
  EXPECT_GT(outcome.statistic("machine code bytes"), 64 * 1024);
}

TEST(CodeSpace, TakesTheSmallestGapAndJoinsNeighbours) {
  CodeSpace space(100);
  EXPECT_EQ(space.allocate(40), 0);
  EXPECT_EQ(space.allocate(30), 40);
  EXPECT_EQ(space.allocate(31), std::nullopt);
  space.free(0, 40);
  EXPECT_EQ(space.allocate(20), 70);
  space.free(40, 30);
  space.free(70, 20);
  EXPECT_EQ(space.allocate(100), 0);
}

TEST(ExitValues, ComeBackAsTheyWereWritten) {
  constexpr auto kNumbers = std::to_array<uint64_t>({0, 127, 128, 16'384, UINT32_MAX, UINT64_MAX});
  NumberWriter writer;
  writer.write(ValueTag::InFrame, 15);
  EXPECT_EQ(writer.bytes().size(), 1);
  for (const uint64_t number : kNumbers) {
    writer.write(number);
  }
  NumberReader reader(writer.bytes().data());
  const auto [tag, first] = reader.readTagged();
  EXPECT_EQ(tag, ValueTag::InFrame);
  EXPECT_EQ(first, 15);
  for (const uint64_t number : kNumbers) {
    EXPECT_EQ(reader.read(), number);
  }
}

}  // namespace
}  // namespace shunt::jit
