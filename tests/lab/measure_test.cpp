#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/lab/lab_harness.h"
#include "tools/lab/common/text.h"
#include "tools/lab/measure/report.h"
#include "tools/lab/measure/rounds.h"
#include "tools/lab/measure/vm_logs.h"

namespace shunt::lab::measure {
namespace {

using harness::Outcome;
using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::Gt;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using testing::ThrowsMessage;

const Path storedFolder = SHUNT_SOURCE_DIR "/tests/lab/data";

Subject subjectWith(const std::string& vm, const Values& wholeTimes) {
  Subject subject{.labels = {{"vm", vm}, {"tier", "optimized"}}, .isHotSpot = vm.starts_with("HotSpot"), .command = {}};
  for (const double time : wholeTimes) {
    subject.samples.push_back({.values = {{measures::kWhole, time}}});
  }
  return subject;
}

Results resultsOf(const std::vector<Subject>& subjects) {
  return {.experiment = "compare", .seed = 1, .rounds = 6, .facts = {}, .subjects = subjects};
}

TEST(Rounds, InterleaveAndKeepWhatFinished) {
  Results results = resultsOf({subjectWith("a", {}), subjectWith("b", {}), subjectWith("c", {})});
  std::vector<size_t> order;
  runRounds(results, [&](size_t index) {
    order.push_back(index);
    if (index == 1 && results.subjects[index].samples.size() == 2) {
      throw std::runtime_error("broke");
    }
    if (order.size() == 12) {
      throw Interrupted{};
    }
    return Sample{};
  });
  for (const size_t start : {0, 3, 6}) {
    EXPECT_THAT(std::span(order).subspan(start, 3), testing::UnorderedElementsAre(0, 1, 2));
  }
  EXPECT_THAT(results.subjects[0].samples, SizeIs(4));
  EXPECT_THAT(results.subjects[1].samples, SizeIs(2));
  EXPECT_EQ(results.subjects[1].failure, "broke");
  EXPECT_TRUE(results.wasInterrupted);
}

TEST(Report, HasSpeedUpsOverTheFastestHotSpotAndShowsTwoPeaks) {
  const Results results =
      resultsOf({subjectWith("Shunt", {10, 10, 10, 10, 20, 20}), subjectWith("HotSpot 17", Values(6, 50)),
                 subjectWith("HotSpot 25", Values(6, 30))});
  const Report report = compareReport(results);
  EXPECT_THAT(report.toText(results), AllOf(ContainsRegex(R"(Shunt +\*10.0 \[10.0, 20.0] +3.00x \[1.50, 3.00])"),
                                            HasSubstr("10.0 10.0 10.0 10.0 | 20.0 20.0")));
  EXPECT_THAT(report.figures.front().svg, HasSubstr("two-peaks"));
}

TEST(Report, OwnsUpToFewRunsAndABusyMachine) {
  Results results = resultsOf({subjectWith("Shunt", {1, 2, 3})});
  results.otherLoad = 0.5;
  EXPECT_THAT(compareReport(results).toText(results), AllOf(HasSubstr("only 75% confidence"), HasSubstr("took 50%")));
}

TEST(Report, KeepsTheUsersTextText) {
  const Results results = resultsOf({subjectWith("=<script>\"a,b\"\x1b", {1.5})});
  const Report report = compareReport(results);
  EXPECT_THAT(report.toHtml(results), Not(HasSubstr("<script>")));
  EXPECT_THAT(report.toText(results), Not(HasSubstr("\x1b")));
  EXPECT_EQ(toCsv(results),
            "tier,vm,round,measure,value,failure,format_version,seed\r\n"
            "optimized,\"'=<script>\"\"a,b\"\"\x1b\",0,whole_ms,1.5,,1,1\r\n");
}

TEST(Results, OfVersion1OpenWhole) {
  for (const char* name : {"compare-v1.json", "sweep-v1.json"}) {
    const std::string stored = readFile(storedFolder / name);
    EXPECT_EQ(nlohmann::json::parse(toJson(resultsFromJson(stored))), nlohmann::json::parse(stored)) << name;
    EXPECT_EQ(toJson(resultsFromJson("\xEF\xBB\xBF" + replaceAll(stored, "\n", "\r\n"))),
              toJson(resultsFromJson(stored)));
  }
}

TEST(Results, ThatCannotBeUsedAreRefusedWithTheCause) {
  const std::string stored = readFile(storedFolder / "sweep-v1.json");
  const auto refusal = [](const std::string& text, const char* cause) {
    EXPECT_THAT([&] { resultsFromJson(text); }, ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  };
  refusal(replaceAll(stored, "\"version\": 1", "\"version\": 99"), "version 99");
  refusal(replaceAll(stored, "\"order\"", "\"other\""), "labels");
  refusal(replaceAll(stored, "\"ns_per_call\": ", "\"ns_per_call\": -"), "out of range");
  refusal(stored.substr(0, stored.size() / 2), "not whole JSON in the format of --json: parse error at line");
  refusal("[]", "not from the --json");
}

TEST(TierLogs, OfBothVmsGiveTheSameKinds) {
  const auto expected = ElementsAre(FieldsAre(1, "baseline", "p.A::f"), FieldsAre(2, "optimized", "p.A::f"),
                                    FieldsAre(4, "discarded", "p.A::f"));
  EXPECT_THAT(
      readTierLog(false,
                  "[5ns] compiled p.Early::f (3 bytes) baseline\n"
                  "[2000000ns] compiled p.A::f (31 bytes) baseline\n"
                  "[3000000ns] compiled p.A::f (31 bytes) loop at 7 optimized\n"
                  "[4000000ns] deoptimized p.A::f (31 bytes) loop at 7 optimized: unreached code in p.A::f at 7\n"
                  "[5000000ns] retired p.A::f (31 bytes) loop at 7 optimized\n",
                  1'000'000),
      expected);
  EXPECT_THAT(readTierLog(true,
                          "[1500000ns]   14     n 0       java.lang.Object::hashCode (native)\n"
                          "[2000000ns]   15  s!   3       p.A::f (32 bytes)\n"
                          "[3000000ns]   17 %     4       p.A::f @ 4 (32 bytes)\n"
                          "[4000000ns]   15  s!   3       p.A::f (32 bytes)   made not entrant\n"
                          "[5000000ns]   17 %     4       p.A::f @ 4 (32 bytes)   made not entrant: uncommon trap\n",
                          1'000'000),
              expected);
}

class Lab : public testing::Test {
 protected:
  void SetUp() override { SKIP_UNDER_EMULATION(); }

  Outcome run(const std::string& command, const Words& arguments) const {
    return harness::runLab(Words{command, "--json", folder / "results.json"} + arguments);
  }

  // One short run of tests/java/Measured.java in the default tier.
  Outcome compare(const Words& options, const std::string& behaviour) const {
    return run("compare", Words{"-n", "1", "--calls", "2", "--seconds", "0", "--tier", "optimized"} + options +
                              Words{"--", "-cp", SHUNT_TEST_CLASSES, "Measured", behaviour});
  }

  Results saved() const { return resultsFromJson(readFile(folder / "results.json")); }

  const TemporaryFolder folder;
};

TEST_F(Lab, ComparesASourceFileAndDrawsItsWarmUp) {
  writeFile(folder / "any name.java", readFile(SHUNT_SOURCE_DIR "/tests/java/Measured.java"));
  const Outcome outcome =
      run("compare", {"-n", "1", "--calls", "3", "--seconds", "0", "--tier", "Optimized, interpreter", "--html",
                      folder / "page.html", "--", "-Xbatch", folder / "any name.java", "work"});
  ASSERT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("vs interpreter"), HasSubstr("Steady state"), HasSubstr("Start-up")));
  const Results results = saved();
  ASSERT_THAT(results.subjects, SizeIs(4));
  for (const Subject& subject : results.subjects) {
    SCOPED_TRACE(subject.title());
    const bool compiles = subject.labels.at("tier") == "optimized";
    EXPECT_THAT(subject.warnings, IsEmpty());
    EXPECT_THAT(subject.samples.at(0).series, SizeIs(3));
    EXPECT_THAT(subject.valuesOf(measures::kCollector), ElementsAre(Gt(0)));
    EXPECT_EQ(subject.valuesOf(measures::kCompiler).at(0) > 0, compiles);
    EXPECT_THAT(subject.trace.changes,
                testing::Conditional(compiles, Contains(FieldsAre(Gt(0), "optimized", "Measured::work")), IsEmpty()));
  }
  EXPECT_THAT(harness::loadInBrowser(folder / "page.html"),
              AllOf(HasSubstr("class=\"tier-change\""), HasSubstr("optimized: Measured::work</title>")));
}

TEST_F(Lab, RepeatsAJarWithItsInputAndItsThreads) {
  const Outcome packed = harness::runCommand({Path(SHUNT_HOST_JDK) / "bin/jar", "--create", "--main-class=Measured",
                                              "--file", folder / "a.jar", "-C", SHUNT_TEST_CLASSES, "Measured.class"});
  ASSERT_EQ(packed.status, 0) << packed.errors;
  writeFile(folder / "input", "text");
  const Outcome outcome =
      run("compare", {"-n", "1", "--calls", "2", "--seconds", "0", "--tier", "baseline", "--no-hotspot", "--input",
                      folder / "input", "--", "-jar", folder / "a.jar", "echo-later"});
  ASSERT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
  const Subject subject = saved().subjects.at(0);
  EXPECT_THAT(subject.warnings, IsEmpty());
  EXPECT_THAT(subject.samples.at(0).series, ElementsAre(Gt(50), Gt(50)));
}

TEST_F(Lab, ReportsOutputsThatDiffer) {
  const Outcome outcome = compare({"--no-warm-up"}, "name-vm");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("differ at line 2"), HasSubstr("HotSpot 17, optimized: OpenJDK")));
  EXPECT_EQ(compare({"--no-warm-up", "--ignore-output"}, "name-vm").status, 0);
}

TEST_F(Lab, ReportsAFailureAndKeepsTheOtherSamples) {
  const Outcome outcome = compare({"--no-warm-up", "--no-hotspot", "--options", "-Dfail=true"}, "work");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("FAILED: the program exited with status 1"), HasSubstr("as asked"),
                                    Not(HasSubstr("Shunt statistics"))));
  EXPECT_THAT(saved().subjects.at(0).samples, SizeIs(1));
  EXPECT_THAT(saved().subjects.at(1).samples, IsEmpty());
}

TEST_F(Lab, ReportsAHang) {
  const Outcome outcome = compare({"--no-hotspot", "--timeout", "0.3"}, "hang");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, HasSubstr("FAILED: the program did not end"));
}

TEST_F(Lab, WritesItsResultsAndCleansUpWhenInterrupted) {
  create_directory(folder / "tmp");
  // The temporary folder appears when the runs are about to begin.
  const char* script = R"sh("$@" & until [ -n "$(ls "$TMPDIR")" ]; do sleep 0.05; done; sleep 0.2; kill $!; wait $!)sh";
  const ProcessResult result =
      runProcess({"sh", "-c", script, "sh", Path(SHUNT_BUILD_DIR) / "bin/shunt-lab", "compare", "--no-hotspot",
                  "--json", folder / "results.json", "--", "-cp", SHUNT_TEST_CLASSES, "Measured", "hang"},
                 {.timeout = Seconds(60), .environment = {"TMPDIR=" + (folder / "tmp").string()}});
  EXPECT_EQ(result.status, 130) << result.errors;
  EXPECT_TRUE(saved().wasInterrupted);
  EXPECT_TRUE(is_empty(folder / "tmp"));
}

TEST_F(Lab, SaysWhenMainCannotBeRepeated) {
  const Outcome exits = compare({"--no-hotspot", "--status", "3"}, "exit");
  EXPECT_EQ(exits.status, 0);
  EXPECT_THAT(exits.output, AllOf(HasSubstr("calls System.exit"), HasSubstr("Whole run"), Not(HasSubstr("Steady"))));
  EXPECT_THAT(compare({"--no-hotspot"}, "count-calls").output, HasSubstr("may not do the same work"));
}

TEST_F(Lab, SweepsEveryKindOfCallWithAgreeingChecksums) {
  const Outcome outcome =
      run("sweep", {"-n",           "1",    "--warm-up-ms",  "1",
                    "--measure-ms", "1",    "--tier",        "optimized",
                    "--policy",     "poly", "--instruction", "static,special,virtual,interface,dynamic,handle",
                    "--classes",    "64",   "--order",       "skewed",
                    "--position",   "5",    "--pollute",     "2",
                    "--cache-size", "4",    "--csv",         folder / "all.csv"});
  ASSERT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
  const Results results = saved();
  ASSERT_THAT(results.subjects, SizeIs(12));
  for (const Subject& subject : results.subjects) {
    EXPECT_THAT(subject.valuesOf(measures::kNanosPerCall), ElementsAre(Gt(0))) << subject.title();
  }
  EXPECT_THAT(results.subjects[0].command, AllOf(Contains("-XX:Dispatch=poly"), Contains("-XX:InlineCacheSize=4")));
  const std::string csv = readFile(folder / "all.csv");
  EXPECT_THAT(splitLines(csv), SizeIs(1 + 12));
}

TEST_F(Lab, DrawsAStoredSweep) {
  const Outcome outcome = run("report", {storedFolder / "sweep-v1.json", "--html", folder / "page.html"});
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_THAT(harness::loadInBrowser(folder / "page.html"),
              AllOf(HasSubstr(">receiver classes</text>"),
                    HasSubstr("<title>Shunt mono, optimized, interface, cyclic, classes 3: "),
                    HasSubstr("<th class=\"number\">HotSpot 17</th>"), Not(HasSubstr("nan"))));
}

TEST_F(Lab, RefusesBadCommandLinesBeforeItMeasures) {
  const auto refusal = [&](const std::string& command, const Words& arguments, const char* cause) {
    const Outcome outcome = run(command, arguments);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
    EXPECT_THAT(outcome.output, IsEmpty());
  };
  refusal("compare", {}, "lacks a program");
  refusal("compare", {"Main.java"}, "after `--`");
  refusal("compare", {"--", "-Xint", "Main"}, "--tier");
  refusal("compare", {"--html", folder / "no/page.html", "--", "Main"}, "no/page.html");
  refusal("compare", {"--hotspot", SHUNT_JDK, "--no-hotspot", "--", "Main"}, "is not a HotSpot");
  refusal("sweep", {"--classes", "1-65"}, "from 1 to 64");
  refusal("sweep", {"--policy", "mega"}, "not one of search");
  refusal("sweep", {"--csv", folder / "results.json"}, "two outputs");
  refusal("sweep", {"--", "Main"}, "not a VM option");
}

}  // namespace
}  // namespace shunt::lab::measure
