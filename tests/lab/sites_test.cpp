// The subcommands sites, record and replay, on running programs.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "tests/lab/lab_harness.h"
#include "tools/lab/common/assets.h"
#include "tools/lab/common/installation.h"
#include "tools/lab/common/text.h"
#include "tools/lab/measure/kernel.h"
#include "tools/lab/sites/log_files.h"
#include "tools/lab/sites/names.h"
#include "tools/lab/sites/ranking.h"

namespace shunt::lab::sites {
namespace {

using harness::Outcome;
using harness::runLab;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

Words phases(int classes, int threads = 1) {
  return {"-cp", SHUNT_TEST_CLASSES, "study.Phases", std::to_string(classes), std::to_string(threads)};
}

TEST(Sites, RunsAProgramAndComparesItWithASavedRun) {
  SKIP_UNDER_EMULATION();
  const TemporaryFolder folder;
  const std::string saved = folder / "100%p.jsonl";
  const Outcome first = runLab(Words{"sites", "--save", saved, "--"} + phases(4));
  EXPECT_THAT(first.output,
              AllOf(ContainsRegex("Your code[^\n]*\n[^\n]*\n *60,000 +polymorphic +megamorphic +Phases.sum:18 -> "),
                    HasSubstr("25% lambda at Phases.java:26"), HasSubstr("25% Phases::seven at Phases.java:")))
      << first.errors;
  const Outcome second = runLab(Words{"sites", "--diff", saved, "--package", "study", "--"} + phases(2));
  EXPECT_THAT(second.output, ContainsRegex("60,000 +4 -> 2 +polymorphic +megamorphic -> two classes +Phases.sum:18"));
}

TEST(Sites, AClosedPipeCostsNoPageAndLeavesNoLogBehind) {
  SKIP_UNDER_EMULATION();
  const TemporaryFolder folder;
  create_directory(folder / "tmp");
  const Outcome outcome = harness::runCommand(Words{"env", "TMPDIR=" + (folder / "tmp").string(), "sh", "-c",
                                                    R"("$@" | true)", "sh", Path(SHUNT_BUILD_DIR) / "bin/shunt-lab",
                                                    "sites", "--top", "500", "--html", folder / "page.html", "--"} +
                                              phases(2));
  EXPECT_EQ(outcome.errors, "");
  EXPECT_TRUE(exists(folder / "page.html"));
  EXPECT_TRUE(is_empty(folder / "tmp"));
}

TEST(Sites, FailsIfItsReportCannotBeWritten) {
  SKIP_UNDER_EMULATION();
  const Outcome outcome =
      harness::runCommand({"sh", "-c", R"("$@" > /dev/full)", "sh", Path(SHUNT_BUILD_DIR) / "bin/shunt-lab", "sites",
                           Path(SHUNT_SOURCE_DIR) / "tests/lab/data/site-log-v1.jsonl"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("No space left"));
}

// Only the build's copy of the launcher can load a sanitized VM.
Path stockLauncher() {
  return (__has_feature(address_sanitizer) ? Path(SHUNT_JDK) : stockJdk()) / "bin/java";
}

TEST(Record, LogsEveryVmHoweverItIsStarted) {
  SKIP_UNDER_EMULATION();
  const TemporaryFolder folder;
  const std::string logs = folder / "it's \"50%p\" done";
  const std::string script = R"(cd /; java "$@" && "$JAVA_HOME/bin/java" "$@" && "$0" "$@"; exit 3)";
  const Outcome outcome = runLab(Words{"record", "--out", logs, "--", "sh", "-c", script, stockLauncher()} + phases(3));
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("in 3 VMs"), ContainsRegex("180,000 +180,000 .* Phases.sum:18"),
                                    HasSubstr("33% lambda at Phases.java:26")))
      << outcome.errors;
  EXPECT_THAT(runLab({"record", "--out", logs, "--", "true"}).errors, HasSubstr("is in use"));

  const Outcome withoutVm = runLab({"record", "--out", folder / "none", "--", "true"});
  EXPECT_EQ(withoutVm.status, 1);
  EXPECT_THAT(withoutVm.errors, HasSubstr("no JVM wrote a log"));
}

TEST(Record, ReplacesTheLauncherOfAnotherJdk) {
  SKIP_UNDER_EMULATION();
  const TemporaryFolder other;
  create_directory(other / "bin");
  copy_file(stockLauncher(), other / "bin/java");
  create_directory_symlink(stockJdk() / "lib", other / "lib");
  writeFile(other / "release", "JAVA_VERSION=\"25\"\n");
  const Outcome outcome = runLab(
      Words{"record", "--out", other / "logs", "--", "sh", "-c", R"("$0" "$@")", other / "bin/java"} + phases(3));
  EXPECT_THAT(outcome.errors, HasSubstr("is of another JDK"));
  EXPECT_THAT(outcome.output, ContainsRegex("60,000 +60,000 .* Phases.sum:18"));
}

// Five classes take turns, three calls at a time. A cache of two misses three times, and then holds two in five.
TEST(Replay, ScoresTheVmsOwnPolicyAsTheVmCounted) {
  SKIP_UNDER_EMULATION();
  const Outcome outcome = runLab(
      Words{"replay", "--site", "study.Phases.sum", "--size", "2", "--", "-XX:Dispatch=poly", "-XX:InlineCacheSize=2"} +
      phases(5));
  EXPECT_THAT(
      outcome.output,
      AllOf(ContainsRegex("append +2 +40.00% +23,998 +3 +35,999 "), ContainsRegex("lru +2 +66.67% +40,000 +20,000 "),
            HasSubstr("had 23,998 hits and 3 misses. Replaying the calls that reached them gives the same")))
      << outcome.errors;
}

TEST(Replay, ReproducesTheVmAtEverySiteInEveryTierAndThread) {
  SKIP_UNDER_EMULATION();
  for (const Words& mode :
       {Words{"-Xint"}, Words{"-XX:Dispatch=mono"}, Words{"-XX:Dispatch=poly", "-XX:InlineCacheSize=3"},
        Words{"-XX:TieredStopAtLevel=1"}, Words{"-Xbatch", "-XX:+StressDeopt"}}) {
    const Outcome outcome = runLab(Words{"replay", "--policy", "append", "--size", "1", "--"} + mode + phases(5, 3));
    EXPECT_THAT(outcome.output, HasSubstr("gives the same")) << mode.front() << outcome.errors;
  }
}

TEST(Replay, NoticesCountsThatTheOrderDoesNotExplain) {
  SKIP_UNDER_EMULATION();
  const TemporaryFolder folder;
  const std::string saved = folder / "order.jsonl";
  runLab(Words{"replay", "--site", "study.*", "--save", saved, "--", "-Xint"} + phases(5));
  writeFile(saved, replaceAll(readFile(saved), R"("cacheSize":8)", R"("cacheSize":2)"));
  EXPECT_THAT(runLab({"replay", "--site", "study/Phases::sum:18", saved}).output,
              HasSubstr("had 59,995 hits and 5 misses, but replaying the calls that reached them gives 23,998 and 3"));
}

// What C2 did with the kernel's call, from -XX:+PrintInlining. C1 neither calls a callee hot nor lists a profile.
Prediction decisionOfC2(const std::string& printed, int classes) {
  std::set<std::string_view> guardedClasses;
  for (const std::string_view line : splitLines(printed)) {
    if (line.find("TypeProfile") != std::string_view::npos) {
      guardedClasses.insert(line.substr(line.find('=')));
    }
  }
  if (printed.find("virtual call") != std::string::npos) {
    return Prediction::Megamorphic;
  }
  switch (guardedClasses.size()) {
    case 0:
      return printed.find("inline (hot)") != std::string::npos ? Prediction::Bound : Prediction::None;
    case 1:
      return classes == 1 ? Prediction::OneClass : Prediction::Dominant;
    default:
      return Prediction::TwoClasses;
  }
}

TEST(Prediction, AgreesWithC2OnTheDispatchKernels) {
  SKIP_UNDER_EMULATION();
  const TemporaryFolder folder;
  const std::string jar = unpackLabJar(folder);
  const std::string log = folder / "log.jsonl";
  const std::vector<std::pair<int, std::string>> mixes = {
      {1, "cyclic"}, {2, "random"}, {2, "skewed"}, {3, "cyclic"}, {4, "skewed"}};
  for (const std::string instruction : {"virtual", "interface"}) {
    for (const auto& [classes, order] : mixes) {
      // With no time to fill, the kernel makes a fixed number of passes.
      const Words kernel = Words{"-Xbatch", "-DwarmUpMillis=0", "-DmeasureMillis=0", "-cp", jar} +
                           measure::CallSite{instruction, classes, order}.program(/*seed=*/1);
      const Outcome stock = harness::runCommand(Words{stockJdk() / "bin/java", "-XX:+UnlockDiagnosticVMOptions",
                                                      "-XX:CompileCommand=quiet",
                                                      "-XX:CompileCommand=PrintInlining,kernels.CallLoop$*::run"} +
                                                kernel);
      ASSERT_EQ(harness::runShunt(Words{"-XX:SiteLog=" + log} + kernel).status, 0);
      const SiteLog sites = loadLogs({log}, Detail::Sites);
      const Site& site = *rankSites(sites, {{"kernels.CallLoop"}, {}, SiteKind::Dispatched}, {}).at(0);
      EXPECT_EQ(nameOf(site.prediction), nameOf(decisionOfC2(stock.output, classes)))
          << fmt::format("{} {} {}\n{}", instruction, classes, order, stock.output);
    }
  }
}

}  // namespace
}  // namespace shunt::lab::sites
