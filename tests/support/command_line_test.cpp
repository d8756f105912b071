#include "runtime/support/command_line.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <tuple>

#include "runtime/support/address_map.h"

namespace shunt {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using Arguments = std::vector<std::string>;

CommandLine parse(const Arguments& arguments) {
  return parseCommandLine(arguments);
}

std::string refusal(const Arguments& arguments, bool ignoreUnrecognized = false) {
  try {
    parseCommandLine(arguments, ignoreUnrecognized);
  } catch (const CommandLineError& error) {
    return error.what();
  }
  return "accepted";
}

// Tables, caches, cache size, hashed itables, guarded inlining.
auto techniques(const Arguments& arguments) {
  const Options values = parse(arguments).options;
  return std::tuple(values.useDispatchTables, values.useInlineCaches, static_cast<int>(values.inlineCacheSize),
                    values.useHashedItables, values.useGuardedInlining);
}

TEST(CommandLine, DispatchPoliciesArePresets) {
  EXPECT_EQ(techniques({"-XX:Dispatch=search"}), std::tuple(false, false, 8, false, false));
  EXPECT_EQ(techniques({"-XX:Dispatch=tables"}), std::tuple(true, false, 8, false, false));
  EXPECT_EQ(techniques({"-XX:Dispatch=mono"}), std::tuple(true, true, 1, false, false));
  EXPECT_EQ(techniques({"-XX:Dispatch=poly"}), std::tuple(true, true, 8, false, false));
  EXPECT_EQ(techniques({"-XX:Dispatch=mono", "-XX:Dispatch=full"}), std::tuple(true, true, 8, true, true));
  EXPECT_EQ(techniques({}), techniques({"-XX:Dispatch=full"}));
}

TEST(CommandLine, AnOptionBeatsAPresetInEitherOrder) {
  EXPECT_EQ(techniques({"-XX:InlineCacheSize=3", "-XX:Dispatch=mono", "-XX:+UseHashedItables"}),
            std::tuple(true, true, 3, true, false));
}

TEST(CommandLine, TheLastModeWins) {
  EXPECT_EQ(parse({"-Xint", "-XX:TieredStopAtLevel=1"}).options.tieredStopAtLevel, 0U);
  EXPECT_EQ(parse({"-Xint", "-Xmixed"}).options.tieredStopAtLevel, 4U);
  EXPECT_TRUE(parse({"-Xint", "-Xcomp"}).options.compileEverything);
  EXPECT_FALSE(parse({"-Xcomp", "-Xint"}).options.compileEverything);
  EXPECT_FALSE(parse({"-Xcomp", "-XX:TieredStopAtLevel=0"}).options.compileEverything);
  EXPECT_FALSE(parse({"-Xbatch"}).options.backgroundCompilation);
  EXPECT_TRUE(parse({}).options.backgroundCompilation);
}

TEST(CommandLine, ReadsSizes) {
  const Options values = parse({"-Xmx1G", "-Xms64m", "-Xss524288"}).options;
  EXPECT_EQ(values.maxHeapSize, kGiB);
  EXPECT_EQ(values.initialHeapSize, 64 * kMiB);
  EXPECT_EQ(values.stackSize, 512 * kKiB);
}

TEST(CommandLine, ReadsNumbersAsHotSpotDoes) {
  const Options values = parse({"-Xmx0x4000000", "-Xms0X1Fm", "-XX:ThreadStackSize=2k", "-XX:FreqInlineSize=1k",
                                "-XX:MaxInlineSize=0x20", "-XX:MaxInlineLevel=1000", "-XX:ActiveProcessorCount=-1"})
                             .options;
  EXPECT_EQ(values.maxHeapSize, 64 * kMiB);
  EXPECT_EQ(values.initialHeapSize, 31 * kMiB);
  EXPECT_EQ(values.stackSize, 2 * kMiB);
  EXPECT_EQ(values.freqInlineSize, 1024U);
  EXPECT_EQ(values.maxInlineSize, 32U);
  EXPECT_EQ(values.maxInlineLevel, 64U);
  EXPECT_EQ(values.activeProcessorCount, -1);
  for (const char* argument : {"-Xmx0x", "-Xmx1km", "-Xmxg", "-XX:MaxInlineLevel=-1", "-XX:MaxInlineSize=1.5",
                               "-XX:ThreadStackSize=big", "-XX:MaxRAMPercentage=nan"}) {
    EXPECT_THAT(refusal({argument}), HasSubstr(argument));
  }
}

TEST(CommandLine, RefusalsNameTheOption) {
  for (const char* argument :
       {"-Xmx", "-Xmx12q", "-Xmx-1", "-Xmx1k", "-Xmx18014398509481985g", "-Xss1k", "-Xshare:maybe", "-eager", "--bogus",
        "--patch-module=m", "-XX:", "-XX:+Bogus", "-XX:Inline=true", "-XX:+Inline=1", "-XX:+InlineCacheSize",
        "-XX:InlineCacheSize=0", "-XX:InlineCacheSize=65", "-XX:InlineCacheSize=4x", "-XX:Dispatch=fast"}) {
    EXPECT_THAT(refusal({argument}), HasSubstr(argument));
  }
  EXPECT_THAT(refusal({"-XX:ItableSearch"}), HasSubstr("linear|binary"));
  EXPECT_THAT(refusal({"-Xms64m", "-Xmx32m"}), HasSubstr("larger than the maximum"));
}

TEST(CommandLine, IgnoresOnlyUnknownNonStandardOptions) {
  EXPECT_EQ(refusal({"-Xbogus", "_bogus", "-XX:+Bogus"}, true), "accepted");
  EXPECT_EQ(refusal({"-XX:+Bogus", "-XX:+IgnoreUnrecognizedVMOptions"}), "accepted");
  EXPECT_THAT(refusal({"-bogus"}, true), HasSubstr("-bogus"));
  EXPECT_THAT(refusal({"-XX:InlineCacheSize=0"}, true), HasSubstr("from 1 to 64"));
}

TEST(CommandLine, KeepsThePropertiesInOrderWithTheirLastValues) {
  EXPECT_THAT(parse({"-Db=1", "-Da", "-Db=x=y"}).properties,
              ElementsAre(SystemProperty{"b", "x=y"}, SystemProperty{"a", ""}));
}

TEST(CommandLine, TurnsLibraryOptionsIntoProperties) {
  const CommandLine line = parse({"--add-opens=a/b=c", "--module-path=lib", "--add-opens=d/e=f", "--patch-module=m=x:y",
                                  "-Xbootclasspath/a:p", "-Xbootclasspath/a:q", "-XX:MaxDirectMemorySize=2k"});
  EXPECT_THAT(
      line.properties,
      ElementsAre(SystemProperty{"jdk.module.addopens.0", "a/b=c"}, SystemProperty{"jdk.module.path", "lib"},
                  SystemProperty{"jdk.module.addopens.1", "d/e=f"}, SystemProperty{"jdk.module.patch.0", "m=x:y"},
                  SystemProperty{"jdk.boot.class.path.append", "p:q"},
                  SystemProperty{"sun.nio.MaxDirectMemorySize", "2048"}));
  EXPECT_EQ(line.bootClassPathAppend, "p:q");
  EXPECT_THAT(line.modulePatches, ElementsAre(testing::FieldsAre("m", "x:y")));
}

TEST(CommandLine, ReadsAssertionSwitches) {
  const AssertionSwitches switches =
      parse({"-ea", "-esa", "-dsa", "-da:a.b...", "-enableassertions:...", "-ea:a.b.C"}).assertions;
  EXPECT_TRUE(switches.userDefault);
  EXPECT_FALSE(switches.systemDefault);
  EXPECT_THAT(switches.packages, ElementsAre(AssertionSwitch{"a.b", false}, AssertionSwitch{"", true}));
  EXPECT_THAT(switches.classes, ElementsAre(AssertionSwitch{"a.b.C", true}));
}

TEST(CommandLine, InputArgumentsLeaveOutTheLaunchers) {
  EXPECT_THAT(parse({"-Djava.class.path=.", "-Xint", "-Dsun.java.command=A", "-Dsun.java.launcher=X"}).inputArguments,
              ElementsAre("-Xint"));
}

TEST(CommandLine, ToolOptionsComeFirst) {
  setenv("JAVA_TOOL_OPTIONS", " -Xint\t-Da='b \"c' ", 1);
  EXPECT_THAT(withToolOptions(Arguments{"-ea"}), ElementsAre("-Xint", "-Da=b \"c", "-ea"));
  setenv("JAVA_TOOL_OPTIONS", "-Da='b", 1);
  EXPECT_THROW(withToolOptions({}), CommandLineError);
  unsetenv("JAVA_TOOL_OPTIONS");
}

TEST(CommandLine, AFileOfOptionsMayBeAPipe) {
  constexpr std::string_view kText = "-Xint -ea\n";
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  ASSERT_EQ(write(ends[1], kText.data(), kText.size()), std::ssize(kText));
  close(ends[1]);
  EXPECT_THAT(withToolOptions(Arguments{"-XX:VMOptionsFile=/dev/fd/" + std::to_string(ends[0])}),
              ElementsAre("-Xint", "-ea"));
  close(ends[0]);
  EXPECT_THROW(withToolOptions(Arguments{"-XX:VMOptionsFile=/dev/zero"}), CommandLineError);
  EXPECT_THROW(withToolOptions(Arguments{"-XX:VMOptionsFile=/"}), CommandLineError);
}

TEST(CommandLine, TwoPercentSignsStandForOne) {
  EXPECT_EQ(withProcessId("date +%%s %%p %p %"), "date +%s %p " + std::to_string(getpid()) + " %");
}

TEST(CommandLine, TakesHotSpotsOtherNames) {
  const Options values = parse({"-XX:MaxHeapSize=1g", "-XX:ThreadStackSize=512", "-XX:MaxRAMFraction=8", "-Xrs",
                                "-XX:ReservedCodeCacheSize=16m", "-Djava.compiler=NONE"})
                             .options;
  EXPECT_EQ(values.maxHeapSize, kGiB);
  EXPECT_EQ(values.stackSize, 512 * kKiB);
  EXPECT_EQ(values.maxRamPercentage, 12.5);
  EXPECT_TRUE(values.reduceSignalUsage);
  EXPECT_EQ(values.codeCacheKiB, 16 * kKiB);
  EXPECT_EQ(values.tieredStopAtLevel, 0U);
}

TEST(CommandLine, NotesOnlyIgnoredOptionsThatWouldShow) {
  EXPECT_THAT(parse({"-XX:+UseZGC", "-XX:NewRatio=3", "-XX:+DoEscapeAnalysis", "-XX:-PrintGC"}).notes, ElementsAre());
  EXPECT_THAT(parse({"-XX:-TieredCompilation", "-Xcheck:jni", "-Xlog:gc,safepoint"}).notes,
              ElementsAre(HasSubstr("-XX:-TieredCompilation, which changes compilation"),
                          HasSubstr("-Xcheck:jni, which is not supported"), HasSubstr("-Xlog:safepoint")));
  EXPECT_THAT(refusal({"-XX:UseG1GC"}), HasSubstr("expected -XX:+UseG1GC"));
  EXPECT_THAT(refusal({"-XX:+NewRatio"}), HasSubstr("expected -XX:NewRatio=VALUE"));
}

TEST(CommandLine, RefusesMissingServicesByName) {
  EXPECT_THAT(refusal({"-agentlib:jdwp=transport=dt_socket"}), HasSubstr("does not support JDWP"));
  EXPECT_THAT(refusal({"-agentpath:/a.so"}), HasSubstr("does not support native JVMTI agents"));
  EXPECT_THAT(refusal({"-XX:StartFlightRecording"}, true), HasSubstr("Flight Recorder"));
}

TEST(CommandLine, SuggestsTheNearestName) {
  EXPECT_THAT(refusal({"-XX:Dispach=mono"}), HasSubstr("Did you mean -XX:Dispatch?"));
  EXPECT_THAT(refusal({"-XX:+useg1gc"}), HasSubstr("Did you mean -XX:+UseG1GC?"));
  EXPECT_THAT(refusal({"-X:+PrintCompilation"}), HasSubstr("Did you mean -XX:+PrintCompilation?"));
  EXPECT_THAT(refusal({"-xmx512m"}), HasSubstr("Did you mean -Xmx?"));
  EXPECT_THAT(refusal({"-XX:+Zzzzzzzzzzzz"}), testing::Not(HasSubstr("Did you mean")));
}

TEST(CommandLine, ReadsLogSelections) {
  EXPECT_THAT(parse({"-Xlog:gc*=debug,class+load:file=\"a:b\":uptime", "-Xlog:gc:stderr", "-verbose:gc"}).logs,
              ElementsAre(LogRequest{LogTopic::Collections, "a:b"}, LogRequest{LogTopic::ClassLoading, "a:b"},
                          LogRequest{LogTopic::Collections, "stderr"}, LogRequest{LogTopic::Collections, "stdout"}));
  EXPECT_THAT(parse({"-XX:+PrintGCDetails", "-Xloggc:a"}).logs, ElementsAre(LogRequest{LogTopic::Collections, "a"}));
  EXPECT_TRUE(parse({"-XX:+PrintGC"}).options.verboseGC);
  EXPECT_FALSE(parse({"-Xlog:gc", "-Xlog:gc=off"}).options.verboseGC);
  EXPECT_FALSE(parse({"-Xlog", "-Xlog:disable", "-Xlog:all=warning:stderr"}).options.verboseClass);
  EXPECT_THAT(refusal({"-Xlog:gc=loud"}), HasSubstr("Invalid level 'loud'"));
}

TEST(CommandLine, ListsOptionsWithTheirValuesAndHelp) {
  const std::string listing = describeOptions(parse({"-XX:Dispatch=mono"}).options);
  EXPECT_THAT(listing, ContainsRegex("Dispatch += mono"));
  EXPECT_THAT(listing, ContainsRegex("InlineCacheSize += 1 +classes that"));
  EXPECT_THAT(listing, ContainsRegex("UseHashedItables += false"));
}

}  // namespace
}  // namespace shunt
