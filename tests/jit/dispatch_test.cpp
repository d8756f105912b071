// Each dispatch technique of the optimizing level: it fires, its option turns it off, and the result stays the same.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <sstream>
#include <string>

#include "tests/harness/child_process.h"

namespace shunt {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string checksumOf(const std::string& output) {
  const size_t start = output.find("checksum ");
  return start == std::string::npos ? "none" : output.substr(start, output.find('\n', start) - start);
}

// The last optimized graph of the method.
std::string optimizedGraph(const std::string& shape, const std::string& method, const char* option = "-Xmixed") {
  const harness::Outcome outcome =
      harness::runShunt({"-Xbatch", "-XX:+VerifyIR", "-XX:+PrintIR", "-XX:+PrintCompilation",
                         "-XX:OptimizeCallThreshold=100", option, "jit.Dispatching", shape});
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(checksumOf(outcome.output), checksumOf(harness::runShunt({"-Xint", "jit.Dispatching", shape}).output));

  std::string graph;
  const std::string& text = outcome.output;
  const std::string heading = "\njit.Dispatching::" + method + " ";
  for (size_t start = text.find(heading); start != std::string::npos; start = text.find(heading, start + 1)) {
    if (text.substr(start, text.find('\n', start + 1) - start).ends_with("optimized")) {
      graph = text.substr(start, text.find("\ncompiled ", start) - start);
    }
  }
  EXPECT_THAT(graph, Not(testing::IsEmpty())) << method << " was not optimized";
  return graph;
}

TEST(OptimizedDispatch, InlinesThreeClassesBehindBranches) {
  const std::string graph = optimizedGraph("cyclic", "site");
  EXPECT_THAT(graph, Not(HasSubstr("Call")));
  EXPECT_THAT(graph, Not(HasSubstr("Select")));
  EXPECT_THAT(optimizedGraph("cyclic", "site", "-XX:Dispatch=poly"), HasSubstr("CallCached"));
}

TEST(OptimizedDispatch, SelectsWithoutBranchesInRandomOrder) {
  EXPECT_THAT(optimizedGraph("random", "site"), HasSubstr("Select"));
  const harness::Outcome without =
      harness::runShunt({"-Xbatch", "-XX:+PrintInlining", "-XX:-UseSelectDispatch", "jit.Dispatching", "random"});
  EXPECT_THAT(without.output, Not(HasSubstr("selected without a branch")));
}

TEST(OptimizedDispatch, NeverRunsABodyThatCanThrowForAnotherClass) {
  const harness::Outcome outcome = harness::runShunt({"-Xbatch", "-XX:+PrintInlining", "jit.Dispatching", "throwing"});
  EXPECT_THAT(outcome.output, HasSubstr("Quotient.applyAsInt (7 bytes): inlined\n"));
  EXPECT_THAT(outcome.output, Not(HasSubstr("Quotient.applyAsInt (7 bytes): inlined, and selected")));
  EXPECT_THAT(optimizedGraph("throwing", "site"), HasSubstr("Divide"));
}

TEST(OptimizedDispatch, JumpsThroughATableBeyondEightTargets) {
  const std::string graph = optimizedGraph("many", "site");
  EXPECT_THAT(graph, HasSubstr("Switch"));
  EXPECT_THAT(graph, Not(HasSubstr("Call")));
  EXPECT_THAT(optimizedGraph("many", "site", "-XX:-UseJumpTableDispatch"), HasSubstr("CallByTable"));
}

TEST(OptimizedDispatch, BindsAMethodThatNoClassOverrides) {
  EXPECT_THAT(optimizedGraph("hierarchy", "hierarchy"), HasSubstr("GuardHierarchy"));
  EXPECT_THAT(optimizedGraph("hierarchy", "hierarchy", "-XX:-UseHierarchyAnalysis"), Not(HasSubstr("GuardHierarchy")));
}

// Only another caller passes a Masked, which is the one class that needs an And.
TEST(OptimizedDispatch, JudgesASharedHelperByItsCaller) {
  EXPECT_THAT(optimizedGraph("shared", "shared"), Not(HasSubstr("= And")));
  EXPECT_THAT(optimizedGraph("shared", "shared", "-XX:-UseCallerProfiles"), HasSubstr("= And"));
}

TEST(OptimizedDispatch, SelectsNoMethodFromAClassThatLacksIt) {
  const harness::Outcome outcome = harness::runShunt({"-Xbatch", "-XX:+PrintInlining", "jit.FailingCast"});
  EXPECT_THAT(outcome.output, HasSubstr("FailingCast.call (8 bytes): inlined"));
  EXPECT_THAT(outcome.output, Not(HasSubstr("Stranger.unrelated")));
}

TEST(OptimizedDispatch, FoldsAConstantMethodHandleAway) {
  EXPECT_THAT(optimizedGraph("handle", "handle"), Not(HasSubstr("Call")));
}

TEST(OptimizedDispatch, FoldsThePlainReadOfAConstantVarHandleAway) {
  EXPECT_THAT(optimizedGraph("variable", "variable"), Not(HasSubstr("Call")));
}

TEST(OptimizedDispatch, InlinesThePresentTargetOfAMutableCallSite) {
  const std::string graph = optimizedGraph("linked", "linked");
  EXPECT_THAT(graph, HasSubstr("Retargeted"));
  EXPECT_THAT(graph, Not(HasSubstr("Call")));
}

TEST(OptimizedDispatch, StopsGuessingATargetThatKeepsChangingUnderARecursiveHandle) {
  constexpr int kTolerance = 6;
  const std::string output = harness::runShunt({"-Xbatch", "-XX:+PrintCompilation", "jit.Retargeting"}).output;
  EXPECT_EQ(checksumOf(output), "checksum 0");
  std::istringstream lines(output);
  std::map<std::string, int> failuresByPlace;
  for (std::string line; std::getline(lines, line);) {
    if (const size_t reason = line.find("call site has a new target"); reason != std::string::npos) {
      failuresByPlace[line.substr(reason)]++;
    }
  }
  EXPECT_THAT(failuresByPlace, testing::Contains(testing::Pair(testing::_, kTolerance)));
  EXPECT_THAT(failuresByPlace, testing::Each(testing::Pair(testing::_, testing::Le(kTolerance))));
}

TEST(OptimizedDispatch, MakesNoArrayForVariableArgumentsThatAShortLoopReads) {
  EXPECT_THAT(optimizedGraph("varargs", "varargs"), Not(HasSubstr("NewArray")));
  EXPECT_THAT(optimizedGraph("varargs", "varargs", "-XX:-UnrollLoops"), HasSubstr("NewArray"));
}

TEST(OptimizedDispatch, DecidesAnInterfaceTestByTheOnlyClassSeen) {
  EXPECT_THAT(optimizedGraph("cast", "cast"), Not(HasSubstr("BranchOnType")));
  EXPECT_THAT(optimizedGraph("cast", "cast", "-XX:-UseTypeTestProfiles"), HasSubstr("BranchOnType"));
}

}  // namespace
}  // namespace shunt
