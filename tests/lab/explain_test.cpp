// `shunt-lab explain` on programs of a user's own. The tutorial's test has the full text of the common cases.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/lab/lab_harness.h"
#include "tools/lab/common/text.h"

namespace shunt::lab {
namespace {

using harness::Outcome;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kSource = SHUNT_SOURCE_DIR "/tests/java/explain/Lecture.java";

class Explain : public testing::Test {
 protected:
  void SetUp() override { SKIP_UNDER_EMULATION(); }

  // The line of Lecture.java whose comment is this word.
  static std::string at(const std::string& word) {
    const std::string source = readFile(kSource);
    const std::string before = source.substr(0, source.find("// @" + word + '\n'));
    return std::string(kSource) + ':' + std::to_string(std::ranges::count(before, '\n') + 1);
  }

  static Outcome explain(const Words& request, const Words& vmOptions = {}, const Words& arguments = {}) {
    return harness::runLab(Words{"explain"} + request + Words{"--"} + vmOptions +
                           Words{"-cp", SHUNT_TEST_CLASSES, "explain.Lecture"} + arguments);
  }

  // Each of these must be in the output, in this order. A row's stack is one space away from its bytecode.
  static void expectText(const Outcome& outcome, const Words& parts) {
    std::string text = outcome.output;
    const auto areSpaces = [](char first, char second) { return first == ' ' && second == ' '; };
    text.erase(std::ranges::unique(text, areSpaces).begin(), text.end());
    size_t position = 0;
    for (const std::string& part : parts) {
      position = text.find(part, position);
      ASSERT_NE(position, std::string::npos) << "lacks " << part << ":\n" << text << outcome.errors;
      position += part.size();
    }
  }

  static void expectSteps(const std::string& word, const Words& parts, const Words& options = {}) {
    const Outcome outcome = explain(Words{"--at", at(word)} + options);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    expectText(outcome, parts);
  }

  static void expectRefusal(const Outcome& outcome, const std::string& reason) {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, HasSubstr(reason));
  }
};

TEST_F(Explain, ShowsTheSpecificationsStackAndLocals) {
  expectSteps("mixed", {"locals 0-1 count = 3L, 2-3 share = 0.5", "l2d [3.0]", "dmul [1.5]", "4-5 mixed = 3.0"});
  expectSteps("array", {"dup2 [long[2]#1, 1, long[2]#1, 1]", "dup2_x2 [40L, long[2]#1, 1, 40L]", "lastore [40L]",
                        "index 1 of long[2]#1 becomes 41L"});
  expectSteps("concat", {"bootstrap method StringConcatFactory", "returns \"n=40 \xF0\x9F\x98\x80\\n\""});
  expectSteps("letters", {"index 0 of char[1]#2 becomes 'a'"});
  expectSteps("switch", {"its class is final", "returns 8", "lookupswitch", "bipush 80 [80]", "code = 80"});
}

TEST_F(Explain, AStatementOverTwoLinesIsOneRun) {
  expectSteps("first", {"run 1", "invokestatic Lecture.zero()", "Math.max(int, int) with", "counter becomes 80"});
  expectSteps("second", {"stack [80]", "returns 0 [80, 0]\nnext"});
}

TEST_F(Explain, CountsRuns) {
  expectSteps("body", {"run 3", "0 sum = 1, 1 i = 2", "run 5", "0 sum = 10", "ran 5 times"}, {"--run", "3,5"});
  expectSteps("while", {"sum = 11", "sum = 12", "beyond the 9 steps"}, {"--steps", "9"});
  expectSteps("recursive", {"0 n = 4", "| locals 0 n = 3", "with 0 n = 2", "caller gets 3", "ran 9 times", ": run 2"},
              {"--run", "1-2", "--depth", "1"});
  expectSteps("thread", {"run 1 in worker", "counter becomes 7"});
}

TEST_F(Explain, FollowsExceptions) {
  expectSteps("divide", {"| 2 idiv", "| throws ArithmeticException#1: \"/ by zero\"", "| unwind",
                         "for java.lang.ArithmeticException [ArithmeticException#1]", "next"});
  expectSteps("escape", {"idiv", "the frame is popped"});
  expectSteps("finally", {"getstatic Lecture.counter [-1]", "counter becomes 0"});
  expectSteps("null", {"receiver null", "throws NullPointerException"});
  const Outcome broken = explain({"--at", at("broken")});
  expectText(broken, {"Broken.<clinit>()", "throws ArithmeticException", "throws ExceptionInInitializerError"});
  EXPECT_THAT(broken.output, Not(ContainsRegex("frame +Lecture.Broken.touch")));
}

TEST_F(Explain, FollowsCallsThroughTheLibraryAndLambdas) {
  expectSteps("lambda", {"itable Lecture$$Lambda$", "callback", "| locals 0 n = 21", "returns 42"});
  expectSteps("callback", {"callback from Iterable.forEach -> ", "| frame Lecture$Square.area()", "dmul [9.0]"});
  expectSteps("instanceof", {"Lecture$Shape is not in String's table of supertypes", "isShape = 0"});
  expectSteps("hash", {"is not bytecode", "locked, age 0, identity hash "});
}

TEST_F(Explain, TellsWhatTheDispatchPolicyDid) {
  const Outcome search = explain({"--at", at("interface")}, {"-XX:Dispatch=search"});
  expectText(search, {"search by name and descriptor, from Lecture$Square upwards", "returns 9.0"});
  EXPECT_THAT(search.output, Not(HasSubstr("cache")));
  expectText(explain({"--at", at("interface")}, {"-XX:Dispatch=mono"}), {"miss", "found in row 1 of 1", "monomorphic"});
}

TEST_F(Explain, ObjectsKeepTheirNumbersWhenTheyMove) {
  expectSteps("moving",
              {"index 0 of Object[3]#2 becomes Object#1", "System.gc()", "index 2 of Object[3]#2 becomes Object#1"});
  expectSteps("kept", {"Object#1 is in eden, age 0", "(full): promoted from eden"}, {"--follow"});
}

TEST_F(Explain, AnExitInsideTheLineKeepsItsStatus) {
  const Outcome outcome = explain({"--at", at("exit")}, {}, {"exit"});
  EXPECT_EQ(outcome.status, 3);
  expectText(outcome, {"System.exit(int)", "the program ends"});
}

TEST_F(Explain, SaysWhyThereIsNothingToShow) {
  expectRefusal(explain({"--at", at("exit")}), "in Lecture.main(String[]), never ran");
  expectRefusal(explain({"--at", at("comment")}), "has no bytecode");
  expectRefusal(explain({"--at", at("body"), "--run", "6"}), "ran 5 times, so there is no run 6");
  expectRefusal(explain({"--at", at("body"), "--run", "2-1"}), "is not a list of runs");
  expectRefusal(explain({"--at", at("body"), "--follow"}), "object to follow");
  expectRefusal(explain({"--at", "Lectrue.java:5"}), "Did you mean Lecture.java?");
  expectRefusal(explain({"--at", "String.java:5"}), "part of the JDK");
  expectRefusal(explain({"--at", "Lecture.java"}), "takes a file and a line");
  expectRefusal(explain({"Sqare"}), "Did you mean Square?");
  expectRefusal(explain({"Unused"}), "--no-run");
}

TEST_F(Explain, FindsAClassByAnyOfItsNames) {
  for (const char* name : {"Square", "Lecture.Square", "explain.Lecture$Square", "explain/Lecture$Square.class"}) {
    expectText(explain({name}),
               {"final class explain.Lecture$Square", "8 8 double", "implements Lecture$Shape.area()"});
  }
  expectText(explain({"explain.Lecture.Unused", "--no-run"}), {"not yet initialised", "8 1 boolean", "9 7 (padding)"});
  expectText(explain({"Lecture"}), {"int Lecture.counter = 7"});
  expectText(explain({"Broken"}), {"failed to initialise"});
  expectText(harness::runLab({"explain", "String[]"}), {"array class java.lang.String[]", "8 4 int length"});
  expectText(harness::runLab({"explain", "ClassLoader"}), {"vmLoader added by the VM"});
}

TEST_F(Explain, TakesSourceFilesAndClassesWithLittleDebugInformation) {
  const TemporaryFolder folder;
  const std::string source = folder / "Main.java";
  writeFile(source,
            "package p;\r\nclass Main {\r\n  public static void main(String[] args) {\r\n"
            "    int n = args.length;\r\n  }\r\n}\r\n");
  const Words request{"explain", "--at", source + ":4", "--"};
  expectText(harness::runLab(request + Words{source, "a"}), {"Main.java:4 int n = args.length;\n", "local 1 n = 1"});

  const auto explainCompiledWith = [&](const char* option) {
    EXPECT_EQ(harness::runCommand({Path(SHUNT_HOST_JDK) / "bin/javac", option, "-d", folder.path(), source}).status, 0);
    return harness::runLab(request + Words{"-cp", folder.path(), "p.Main"});
  };
  expectText(explainCompiledWith("-g:source,lines"), {"locals 0 = String[0]#1", "local 1 = 0"});
  expectRefusal(explainCompiledWith("-g:none"), "Compile with javac -g");
}

TEST_F(Explain, ShowsNoFrameForACallThatOverflowsTheStack) {
  const Outcome outcome =
      harness::runLab({"explain", "--at", "explain.Overflow:13", "--", "-cp", SHUNT_TEST_CLASSES, "explain.Overflow"});
  expectText(outcome, {"invokestatic Overflow.leaf", "throws StackOverflowError"});
  EXPECT_THAT(outcome.output, Not(ContainsRegex("frame +Overflow.leaf")));
}

TEST_F(Explain, FinishesTheSiteLogHoweverItEnds) {
  const TemporaryFolder folder;
  const std::string log = folder / "log.jsonl";
  for (const Words& request : {Words{"NoSuchClass"}, Words{"--no-run", "explain.Lecture"}, Words{"--no-run", "Nil"}}) {
    explain(request, {"-XX:SiteLog=" + log});
    EXPECT_TRUE(readFile(log).find(R"({"event":"end")") != std::string::npos) << request.back();
  }
}

TEST_F(Explain, SaysWhereASourceFileGoes) {
  expectRefusal(harness::runLab({"explain", kSource}), "explain Lecture -- ");
}

// Every method of the program is observed, even though the line is in none.
TEST_F(Explain, ObservingChangesNoResult) {
  for (const std::string program : {"Arithmetic", "Exceptions", "Switches", "StackTraces"}) {
    const Outcome outcome = harness::runShunt({"-XX:ExplainFile=" + program + ".java", "-XX:ExplainLine=1", program});
    EXPECT_EQ(outcome.output, readFile(SHUNT_SOURCE_DIR "/tests/programs/" + program + ".expected")) << program;
  }
}

}  // namespace
}  // namespace shunt::lab
