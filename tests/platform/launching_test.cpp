#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "tests/harness/child_process.h"
#include "tests/harness/scratch_folder.h"

namespace shunt {
namespace {

namespace fs = std::filesystem;
using harness::Outcome;
using harness::runCommand;
using harness::runShunt;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kResources = "natives.Resources";
constexpr const char* kLaunched = "natives.Launched";

// Its name has a space and letters outside ASCII.
class InFolder : public testing::Test {
 protected:
  void runShell(const std::string& script) const {
    const std::string prelude = R"(set -e; cd "$1"; CLASSES=$2; )";
    const Outcome outcome = runCommand({"sh", "-c", prelude + script, "sh", folder.path(), SHUNT_TEST_CLASSES});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
  }

  const harness::ScratchFolder folder{"größe 大"};
};

using Launching = InFolder;
using Installation = InFolder;

TEST(HotSpotOptions, ACommonScriptStillRunsOnShuntInSilence) {
  const Outcome outcome = runShunt({"-server", "-XX:+UseG1GC", "-XX:MaxGCPauseMillis=20", "-Xmn64m",
                                    "-XX:MaxMetaspaceSize=256m", "-XX:+TieredCompilation", "-XX:+AlwaysPreTouch",
                                    "-XX:-OmitStackTraceInFastThrow", kLaunched, "java.vm.name"});
  EXPECT_THAT(outcome.output, StartsWith("Shunt"));
  EXPECT_EQ(outcome.errors, "");
}

TEST(HotSpotOptions, OneThatWouldChangeCompilationSaysSo) {
  EXPECT_EQ(runShunt({"-XX:TypeProfileWidth=4", kLaunched, "halt"}).errors,
            "Shunt: ignoring -XX:TypeProfileWidth=4, which changes compilation or dispatch on HotSpot\n");
  EXPECT_EQ(runShunt({"-XX:TypeProfileWidth=4", "-XX:-PrintWarnings", kLaunched, "halt"}).errors, "");
  EXPECT_THAT(runShunt({"-XX:+PrintIgnoredOptions", kLaunched, "halt"}).output, HasSubstr("  -XX:TypeProfileWidth\n"));
}

TEST(HotSpotOptions, SetWhatTheProgramSeesOfTheMachine) {
  EXPECT_EQ(runShunt({"-XX:ActiveProcessorCount=7", kResources, "processors"}).output, "7\n");
  EXPECT_EQ(runShunt({"-XX:MaxRAM=1g", "-XX:MaxRAMPercentage=37.5", kResources, "heap"}).output, "384\n");
  EXPECT_EQ(runShunt({"-XX:MaxRAM=100m", kResources, "heap"}).output, "50\n");
  EXPECT_EQ(runShunt({"-XX:MaxDirectMemorySize=3m", kResources, "direct"}).output, "caught after 3\n");
  EXPECT_EQ(runShunt({kResources, "collection"}).output, "true\n");
  EXPECT_EQ(runShunt({"-XX:+DisableExplicitGC", kResources, "collection"}).output, "false\n");
}

TEST(HotSpotOptions, ActWhenMemoryRunsOut) {
  const Outcome exited = runShunt({"-Xmx16m", "-XX:+ExitOnOutOfMemoryError", kResources, "exhaust"});
  EXPECT_EQ(exited.output, "Terminating due to java.lang.OutOfMemoryError: Java heap space\n");
  EXPECT_EQ(exited.status, 3);
  const Outcome told = runShunt(
      {"-Xmx16m", "-XX:OnOutOfMemoryError=echo told %p >&2", "-XX:+HeapDumpOnOutOfMemoryError", kResources, "exhaust"});
  EXPECT_THAT(told.errors, ContainsRegex("no heap dump\ntold [0-9]+\n"));
  EXPECT_THAT(told.output, HasSubstr("caught after"));
}

TEST_F(Launching, LogsCollectionsToAFile) {
  const std::string log = folder / "gc.log";
  const Outcome outcome = runShunt({"-Xlog:gc*:file=" + log + ":time:filecount=5", kResources, "collection"});
  EXPECT_EQ(outcome.output + outcome.errors, "true\n");
  EXPECT_THAT(harness::readFile(log), HasSubstr("Pause Full (System.gc())"));
  EXPECT_THAT(runShunt({"-Xloggc:" + log + "/a", kLaunched}).errors, HasSubstr("Cannot write the log " + log));
}

TEST_F(Launching, ReadsFilesOfOptionsAsWindowsSavesThem) {
  const std::string text = "\xEF\xBB\xBF# A comment\r\n\r\n\"-Dkey=a b\"\r\n";
  const std::string file = folder.write("options", text);
  EXPECT_EQ(runShunt({"@" + file, kLaunched, "key"}).output, "a b\nhook\n");
  EXPECT_EQ(runShunt({"-XX:VMOptionsFile=" + file, kLaunched, "key"}).output, "a b\nhook\n");
  const std::string flags = folder.write("flags", "ActiveProcessorCount=5\r\n+UseG1GC\r\n");
  EXPECT_EQ(runShunt({"-XX:Flags=" + flags, kResources, "processors"}).output, "5\n");
  const std::string wide = folder.write("wide", std::string("\xFF\xFE-\0D\0a\0", 8));
  EXPECT_THAT(runShunt({"@" + wide, kLaunched}).errors, HasSubstr("UTF-16"));
  EXPECT_THAT(runShunt({"-XX:VMOptionsFile=" + wide, kLaunched}).errors, HasSubstr("UTF-16"));
}

TEST_F(Launching, FindsClassesOutsideAsciiInEveryLocale) {
  fs::copy(SHUNT_TEST_CLASSES "/natives", folder / "natives");
  for (const auto& [locale, charset] : {std::pair("LC_ALL=C", "ANSI_X3.4-1968"), {"LC_ALL=C.UTF-8", "UTF-8"}}) {
    const std::string expected = std::string(charset) + "\nhook\n";
    EXPECT_EQ(runCommand({"env", locale, SHUNT_LAUNCHER, "-cp", folder.path(), kLaunched, "file.encoding"}).output,
              expected);
    EXPECT_EQ(runCommand({"env", "--chdir", folder.path(), locale, SHUNT_LAUNCHER, kLaunched, "file.encoding"}).output,
              expected);
  }
}

TEST_F(Launching, RunsPrefixedZip64AndMultiReleaseJars) {
  runShell(R"(mkdir -p META-INF/versions/17 natives
    printf 'Main-Class: natives.Launched\nMulti-Release: true\n' >META-INF/MANIFEST.MF
    cp -r "$CLASSES/natives" META-INF/versions/17
    echo 'no class' >natives/Launched.class
    zip -qr release.jar META-INF natives
    cp "$CLASSES"/natives/Launched* natives
    zip -qr --force-zip64 wide.jar META-INF/MANIFEST.MF natives
    { echo '#!/bin/sh'; cat release.jar; } >prefixed.jar)");
  for (const char* jar : {"release.jar", "wide.jar", "prefixed.jar"}) {
    EXPECT_EQ(runShunt({"-jar", folder / jar, "exit"}).status, 3) << jar;
  }
  const std::string append = "-Xbootclasspath/a:" + (folder / "wide.jar").string();
  EXPECT_EQ(runShunt({append, "-cp", folder / "absent", kLaunched, "exit"}).status, 3);
}

TEST_F(Installation, RunsFromAnyPrefixAndFollowsItsJdk) {
  if (std::string_view(SHUNT_LAUNCHER) != SHUNT_BUILD_DIR "/bin/shunt") {
    GTEST_SKIP() << "the kernel cannot start an installed program of another CPU";
  }
  const Outcome installed = runCommand({SHUNT_CMAKE, "--install", SHUNT_BUILD_DIR, "--prefix", folder / "first"});
  ASSERT_EQ(installed.status, 0) << installed.errors;
  fs::rename(folder / "first", folder / "moved");
  const fs::path root = folder / "moved/lib/shunt";
  const auto run = [&](const fs::path& program, const char* property) {
    return runCommand({"env", "LC_ALL=C", program, "-cp", SHUNT_TEST_CLASSES, kLaunched, property});
  };
  EXPECT_THAT(run(folder / "moved/bin/shunt", "java.home").output, EndsWith("/moved/lib/shunt/jdk\nhook\n"));
  // Only the build folder's copies of the JDK's launchers load the sanitizers' runtime.
  if (!__has_feature(address_sanitizer)) {
    EXPECT_THAT(run(root / "jdk/bin/java", "java.vm.name").output, StartsWith("Shunt"));
  }
  EXPECT_EQ(runCommand({folder / "moved/bin/shunt-lab", "--version"}).status, 0);

  fs::remove(root / "jdk/lib/modules");
  fs::create_symlink("/an/old/jdk/lib/modules", root / "jdk/lib/modules");
  EXPECT_THAT(run(root / "bin/shunt", "java.vm.name").errors, HasSubstr("lib/shunt/use-jdk"));
  ASSERT_EQ(runCommand({root / "use-jdk", SHUNT_HOST_JDK}).status, 0);
  EXPECT_THAT(run(root / "bin/shunt", "java.vm.name").output, StartsWith("Shunt"));
}

}  // namespace
}  // namespace shunt
