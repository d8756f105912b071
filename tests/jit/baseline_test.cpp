// The baseline in whole runs of the VM.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "tests/harness/child_process.h"

namespace shunt {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

harness::Outcome runBaseline(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"-XX:TieredStopAtLevel=1", "-Xbatch", "-XX:+PrintCompilation"});
  harness::Outcome outcome = harness::runShunt(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  return outcome;
}

std::string secondVersionOf(std::string_view method) {
  return fmt::format("jit.Phases::{} [^\n]*version 2", method);
}

TEST(Recompilation, FollowsANewReceiverClass) {
  const std::string output = runBaseline({"-XX:-UseOnStackReplacement", "jit.Phases", "receiver"}).output;
  EXPECT_THAT(output, HasSubstr("\n120000\n"));
  EXPECT_THAT(output, ContainsRegex(secondVersionOf("apply")));
  EXPECT_THAT(output, Not(ContainsRegex(secondVersionOf("read"))));
}

TEST(Recompilation, FollowsALateLink) {
  const std::string output = runBaseline({"-XX:-UseOnStackReplacement", "jit.Phases", "class"}).output;
  EXPECT_THAT(output, HasSubstr("\n120000\n"));
  EXPECT_THAT(output, ContainsRegex(secondVersionOf("read")));
  EXPECT_THAT(output, Not(ContainsRegex(secondVersionOf("apply"))));
}

TEST(CodeCache, LeavesMethodsInterpretedWhenItIsFull) {
  const std::string output = runBaseline({"-Xcomp", "-XX:CodeCacheKiB=64", "jit.Phases", "class"}).output;
  EXPECT_THAT(output, HasSubstr("no room"));
  EXPECT_THAT(output, HasSubstr("\n120000\n"));
}

// A method that comes close to the limit of 65,535 bytes. Each part is repeated, with {0} as the count.
struct HugeMethod {
  const char* name;
  int repeats;
  const char* declaration;
  const char* opening;
  const char* statement;
  const char* closing;
};

std::string repeat(const char* pattern, int times) {
  std::string text;
  for (int i = 0; i < times; i++) {
    text += fmt::format(fmt::runtime(pattern), i) + "\n";
  }
  return text;
}

std::string sourceOf(const HugeMethod& method) {
  return fmt::format(R"(class Huge {{
    static int step(int x) {{ return x * 31 + 7; }}
    static long huge(int[] a, int x) {{ long sum = 0; {} {} {} {} return sum + x; }}
    public static void main(String[] args) {{
      System.out.println("result " + huge(new int[] {{3, 5}}, 1) + " " + huge(new int[] {{-7, 2}}, 0));
    }} }})",
                     repeat(method.declaration, method.repeats), method.opening,
                     repeat(method.statement, method.repeats), method.closing);
}

// Returns the folder with its class.
std::string build(const HugeMethod& method) {
  std::string folder = fmt::format("{}/tests/huge/{}", SHUNT_BUILD_DIR, method.name);
  std::filesystem::create_directories(folder);
  std::ofstream(folder + "/Huge.java") << sourceOf(method);
  const harness::Outcome javac = harness::runCommand({"javac", "--release", "17", folder + "/Huge.java"});
  EXPECT_EQ(javac.status, 0) << javac.errors;
  return folder;
}

TEST(HugeMethod, StaysInterpretedIfEachVariableMergesOnEachEdge) {
  const std::string folder = build({"Merges", 1'500, "int v{0} = x;", "for (int i = 0; i < 3; i++) switch (a[1]) {",
                                    "case {0}: x += v{0}++; break;", "}"});
  const std::string output = runBaseline({"-Xcomp", "-cp", folder, "Huge"}).output;
  EXPECT_THAT(output, HasSubstr("too large to compile Huge::huge"));
  EXPECT_THAT(output, HasSubstr("result 7 3"));
}

using HugeMethods = testing::TestWithParam<HugeMethod>;

TEST_P(HugeMethods, CompileAndAgreeWithTheInterpreter) {
  const std::string folder = build(GetParam());
  const std::string expected = harness::runShunt({"-Xint", "-cp", folder, "Huge"}).output;
  ASSERT_THAT(expected, HasSubstr("result"));
  const std::string output = runBaseline({"-Xcomp", "-cp", folder, "Huge"}).output;
  EXPECT_THAT(output, ContainsRegex("compiled Huge::huge \\([4-6][0-9]{4} bytes"));
  // The compiler's lines come between the program's.
  EXPECT_THAT(output, HasSubstr(expected.substr(0, expected.size() - 1)));

  const std::string optimized = harness::runShunt({"-Xcomp", "-XX:+PrintCompilation", "-cp", folder, "Huge"}).output;
  EXPECT_THAT(optimized, ContainsRegex("compiled Huge::huge [^\n]* optimized"));
  EXPECT_THAT(optimized, HasSubstr(expected.substr(0, expected.size() - 1)));
}

INSTANTIATE_TEST_SUITE_P(
    Shapes, HugeMethods,
    testing::Values(HugeMethod{"Calls", 12'000, "", "", "x = step(x);", ""},
                    HugeMethod{"Branches", 3'500, "", "", "if (x % 3 == 0) sum++; x += {0};", ""},
                    HugeMethod{"Loops", 2'300, "", "", "for (int i = 0; i < 2; i++) x += a[i] + {0};", ""},
                    HugeMethod{"Cases", 4'000, "", "switch (a[1]) {", "case {0}: x += {0}; break;", "}"},
                    HugeMethod{"ThrowsToOneHandler", 7'000, "", "try {", "x += a[x & 1];",
                               "} catch (RuntimeException e) { sum++; }"},
                    HugeMethod{"Handlers", 2'800, "", "",
                               "try {{ x += a[x & 3]; }} catch (RuntimeException e) {{ x++; }}", ""},
                    HugeMethod{"LiveValues", 2'000, "int v{0} = a[0] + {0};", "for (int i = 0; i < 3; i++) {",
                               "if (x > 0) x ^= v{0};", "}"},
                    HugeMethod{"ChangingValuesInATry", 1'800, "int v{0} = x;", "for (int i = 0; i < 3; i++) try {",
                               "x += v{0} += a[i];", "} catch (RuntimeException e) { sum++; }"}),
    [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace shunt
