// Each test runs a program with one pass on and off. The program must print the same, and the graph must differ.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <sstream>

#include "jit/codegen/assembler.h"
#include "tests/harness/child_process.h"

namespace shunt {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> linesOf(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line);
  }
  return lines;
}

size_t countLines(const std::string& text, std::string_view part) {
  return std::ranges::count_if(linesOf(text), [&](const std::string& line) { return line.find(part) != line.npos; });
}

std::vector<std::string> eagerFlags() {
  return {"-Xbatch", "-XX:+VerifyIR", "-XX:BaselineCallThreshold=20", "-XX:OptimizeCallThreshold=300"};
}

// A run of one of the programs whose output is known, in which each method is compiled by itself.
class Compiled {
 public:
  explicit Compiled(const std::string& program, const std::string& flag = "-XX:+VerifyIR")
      : Compiled(program, std::vector{flag}) {}

  Compiled(const std::string& program, const std::vector<std::string>& flags) {
    std::vector<std::string> arguments = eagerFlags();
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    arguments.insert(arguments.end(), {"-XX:+PrintIR", "-XX:-UseOnStackReplacement", "-XX:MaxInlineSize=12", program});
    const harness::Outcome outcome = harness::runShunt(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_EQ(split(outcome.output), harness::readFile(SHUNT_SOURCE_DIR "/tests/programs/" + program + ".expected"));
  }

  // The first optimized graph.
  const std::string& operator[](const std::string& method) const { return graphs_.at(method); }

 private:
  // Returns what the program has printed.
  std::string split(const std::string& output) {
    std::string printed;
    std::string ignored;
    std::string* graph = &ignored;
    for (const std::string& line : linesOf(output)) {
      if (const size_t colons = line.find("::"); colons != line.npos && !line.starts_with(' ')) {
        const std::string name = line.substr(colons + 2, line.find(' ') - colons - 2);
        graph = line.ends_with("optimized") && !graphs_.contains(name) ? &graphs_[name] : &ignored;
      } else {
        (line.starts_with(' ') || line.starts_with('B') ? *graph : printed) += line + "\n";
      }
    }
    return printed;
  }

  std::map<std::string, std::string> graphs_;
};

const Compiled& shapes() {
  static const Compiled run("LoopShapes");
  return run;
}

Compiled shapesWithout(const std::string& pass) {
  return Compiled("LoopShapes", "-XX:-" + pass);
}

std::string fromFirstLoopOn(const std::string& graph) {
  return graph.substr(graph.find(" loop "));
}

TEST(SimplifyArithmetic, GathersConstantsAndFindsRotations) {
  const Compiled without = shapesWithout("SimplifyArithmetic");
  EXPECT_THAT(shapes()["identities"], ContainsRegex("Add i[0-9]+ 5555"));
  EXPECT_THAT(without["identities"], Not(HasSubstr("5555")));
  EXPECT_THAT(shapes()["identities"], Not(HasSubstr("Divide")));
  EXPECT_THAT(without["identities"], HasSubstr("Divide"));
  EXPECT_EQ(countLines(shapes()["rotated"], "RotateRight"), 4);
  EXPECT_EQ(countLines(without["rotated"], "RotateRight"), 0);
}

TEST(ApplyRanges, ProvesIndicesByMasksRemaindersAndInduction) {
  const Compiled without = shapesWithout("ApplyRanges");
  for (const char* method : {"masked", "whole"}) {
    EXPECT_THAT(shapes()[method], Not(ContainsRegex("RangeCheck|LoopBounds")));
    EXPECT_THAT(without[method], ContainsRegex("RangeCheck|LoopBounds"));
  }
}

TEST(EliminateRedundancy, KnowsThatANewArrayIsZero) {
  EXPECT_EQ(countLines(shapes()["fresh"], "Load"), 2);
  EXPECT_GT(countLines(shapesWithout("EliminateRedundancy")["fresh"], "Load"), 2);
}

TEST(ConvertBranches, SelectsWhereEitherWayIsLikely) {
  EXPECT_THAT(shapes()["choosing"], HasSubstr("Select"));
  EXPECT_THAT(shapesWithout("ConvertBranches")["choosing"], Not(HasSubstr("Select")));
}

TEST(HoistInvariants, LeavesOnlyTheElementInTheLoop) {
  EXPECT_THAT(fromFirstLoopOn(shapes()["invariants"]), Not(ContainsRegex("Guard|Load \\[8\\]")));
  EXPECT_THAT(fromFirstLoopOn(shapesWithout("HoistInvariants")["invariants"]), HasSubstr("NullCheck"));
}

TEST(HoistInvariants, KeepsALoadBelowTheTypeTestThatAllowsIt) {
  const std::string& graph = shapes()["ofSubclass"];
  EXPECT_THAT(graph, HasSubstr("Load"));
  EXPECT_GT(graph.find("Load"), graph.find("BranchOnType"));
}

TEST(HoistRangeChecks, HandlesEveryDirectionStrideAndScale) {
  const Compiled without = shapesWithout("HoistRangeChecks");
  for (const char* method : {"up", "down", "pairs", "scaled", "strided", "untilEqual", "bottomTested", "search"}) {
    EXPECT_THAT(shapes()[method], Not(HasSubstr("RangeCheck"))) << method;
    EXPECT_THAT(without[method], HasSubstr("RangeCheck")) << method;
  }
}

TEST(RemovePolls, SparesOnlyShortLoops) {
  EXPECT_THAT(shapes()["fixedLength"], Not(HasSubstr("[Poll]")));
  EXPECT_THAT(shapesWithout("RemovePolls")["fixedLength"], HasSubstr("[Poll]"));
  EXPECT_EQ(countLines(shapes()["up"], "[Poll]"), 1);
  // Its stride may step over the limit and wrap around, also in the loop that does the last iterations.
  EXPECT_EQ(countLines(shapes()["noArray"], "[Poll]"), 2);
}

TEST(UnrollLoops, FoldsTheIndicesIntoOffsets) {
  EXPECT_THAT(shapes()["up"], HasSubstr("Load [40]"));
  EXPECT_EQ(countLines(shapes()["search"], " loop "), 2);
  EXPECT_EQ(countLines(shapesWithout("UnrollLoops")["up"], " loop "), 1);
}

TEST(MarkRareBlocks, MovesThemOutOfTheLoop) {
  EXPECT_THAT(shapes()["seldom"], HasSubstr("0.015 cold"));
  EXPECT_THAT(shapesWithout("MarkRareBlocks")["seldom"], Not(HasSubstr("0.015 cold")));
}

TEST(VectorizeLoops, TakesEveryElementType) {
  const Compiled with("VectorLoops");
  const Compiled without("VectorLoops", "-XX:-VectorizeLoops");
  if (jit::Assembler::vectorSize() == 0) {
    GTEST_SKIP() << "this CPU has no vectors";
  }
  for (const char* method :
       {"fill", "bytes", "chars", "halved", "ints", "shifted", "swapped", "longs", "floats", "doubles"}) {
    EXPECT_THAT(with[method], HasSubstr(" VectorLoop ")) << method;
    EXPECT_THAT(without[method], Not(HasSubstr(" VectorLoop "))) << method;
  }
  // It reads what it has just written.
  EXPECT_THAT(shapes()["neighbours"], Not(HasSubstr(" VectorLoop ")));
}

TEST(VectorizeLoops, TakesReductionsAndChangesOfSign) {
  if (jit::Assembler::vectorSize() == 0) {
    GTEST_SKIP() << "this CPU has no vectors";
  }
  const Compiled compiled("Reductions");
  for (const char* method : {"dot", "longSum", "storingToo"}) {
    EXPECT_EQ(countLines(compiled[method], " VectorLoop "), 1) << method;
  }
  EXPECT_EQ(countLines(compiled["eachKind"], " VectorLoop "), 5);
  EXPECT_EQ(countLines(compiled["signs"], " VectorLoop "), 2);
}

// AVX2 and NEON lack some operations on longs, and composing others would not pay.
TEST(VectorizeLoops, TakesEveryOperation) {
  if (jit::Assembler::vectorSize() == 0) {
    GTEST_SKIP() << "this CPU has no vectors";
  }
  const Compiled compiled("LaneOperations", "-XX:OptimizeCallThreshold=5");
  for (const char* method : {"byteLanes", "byteShifts", "shortLanes", "shortShifts", "charLanes", "intShifts",
                             "intChoices", "longShifts", "floatLanes", "floatChoices", "doubleChoices", "wholeDoubles",
                             "roundedFloats", "doublesToFloats", "intsToFloats", "intsToBytes", "bytesToInts"}) {
    EXPECT_EQ(countLines(compiled[method], " VectorLoop "), 1) << method;
  }
  EXPECT_EQ(countLines(compiled["longProducts"], " VectorLoop "),
            jit::Assembler::supportsVector(jit::Opcode::Multiply, BasicType::Long) ? 1 : 0);
}

TEST(VectorizeLoops, TakesLoopsThatGoDownOverlapOrKeepSeveralTotals) {
  if (jit::Assembler::vectorSize() == 0) {
    GTEST_SKIP() << "this CPU has no vectors";
  }
  const Compiled compiled("LaneOrder", "-XX:OptimizeCallThreshold=20");
  for (const char* method : {"down", "mirroredIndex", "slide", "slideDown", "farBehind", "testLast", "moveUp",
                             "moveDown", "storeThenLoad"}) {
    EXPECT_EQ(countLines(compiled[method], " VectorLoop "), 1) << method;
  }
  for (const char* method : {"longExtremes", "floatingExtremes", "sumsInOrder"}) {
    EXPECT_EQ(countLines(compiled[method], " VectorLoop "), 2) << method;
  }
  EXPECT_EQ(countLines(compiled["narrowSums"], " VectorLoop "), 3);
  EXPECT_EQ(countLines(compiled["conditionalTotals"], " VectorLoop "), 3);
}

#ifdef __x86_64__
TEST(VectorizeLoops, KeepsToTheInstructionsThatUseAvxAllows) {
  if (jit::Assembler::vectorSize() == 0) {
    GTEST_SKIP() << "this CPU has no vectors";
  }
  const Compiled operations("LaneOperations", std::vector<std::string>{"-XX:UseAVX=2", "-XX:OptimizeCallThreshold=5"});
  EXPECT_THAT(operations["longShifts"], HasSubstr(" VectorLoop "));
  EXPECT_THAT(operations["longProducts"], Not(HasSubstr(" VectorLoop ")));
  const Compiled order("LaneOrder", std::vector<std::string>{"-XX:UseAVX=2", "-XX:OptimizeCallThreshold=20"});
  EXPECT_THAT(order["longExtremes"], HasSubstr(" VectorLoop "));
  EXPECT_THAT(Compiled("Reductions", "-XX:UseAVX=2")["dot"], HasSubstr(" VectorLoop "));
  EXPECT_THAT(Compiled("VectorLoops", "-XX:UseAVX=1")["ints"], Not(HasSubstr(" VectorLoop ")));
}
#endif

size_t countFailedHoists(const std::string& flag) {
  std::vector<std::string> arguments = eagerFlags();
  arguments.insert(arguments.end(), {"-XX:+PrintCompilation", flag, "loops.SkippedLoop"});
  const harness::Outcome outcome = harness::runShunt(arguments);
  EXPECT_THAT(linesOf(outcome.output), testing::Contains("200000"));
  return countLines(outcome.output, "guard hoisted from a loop") + countLines(outcome.output, "loop bounds");
}

TEST(TestBeforeLoops, KeepsASkippedLoopFromFailingItsGuards) {
  EXPECT_EQ(countFailedHoists("-XX:+TestBeforeLoops"), 0);
  EXPECT_THAT(countFailedHoists("-XX:-TestBeforeLoops"), testing::AllOf(testing::Gt(0), testing::Lt(10)));
}

TEST(NestLoops, SeparatesLoopsThatShareAHeader) {
  const auto countHeaders = [](const std::string& flag) {
    const std::string output =
        harness::runShunt({"-Xbatch", "-XX:+PrintIR", "-XX:-UnrollLoops", flag, "loops.Nest"}).output;
    EXPECT_THAT(output, testing::EndsWith("\n249500\n"));
    return countLines(output.substr(output.rfind("loops.Nest::main")), " loop <-");
  };
  EXPECT_EQ(countHeaders("-XX:+NestLoops"), 2);
  EXPECT_EQ(countHeaders("-XX:-NestLoops"), 1);
}

#ifdef __x86_64__
TEST(FuseOperations, ShortensTheCode) {
  const auto codeSize = [](const std::string& flag) {
    return harness::runShunt({"-Xbatch", "-XX:+PrintStatistics", flag, "LoopShapes"}).statistic("machine code bytes");
  };
  EXPECT_LT(codeSize("-XX:+FuseOperations"), codeSize("-XX:-FuseOperations"));
}
#endif

}  // namespace
}  // namespace shunt
