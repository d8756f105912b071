#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <string>
#include <vector>

#include "runtime/jdk/snapshot/snapshot_file.h"
#include "tests/harness/child_process.h"
#include "tests/harness/scratch_folder.h"

namespace shunt {
namespace {

namespace fs = std::filesystem;
using harness::Outcome;
using harness::runShunt;
using harness::ScratchFolder;
using testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr const char* kWorld = "snapshot.World";
constexpr const char* kSnapshot = SHUNT_JDK "/lib/server/startup.snapshot";

// `setting` is what `env` takes: a directory and variables.
Outcome runIn(const Words& setting, const Words& arguments) {
  Words command{"env"};
  command.insert(command.end(), setting.begin(), setting.end());
  command.insert(command.end(), {SHUNT_LAUNCHER, "-cp", SHUNT_TEST_CLASSES});
  command.insert(command.end(), arguments.begin(), arguments.end());
  return harness::runCommand(command);
}

Outcome seeWorld(const Words& setting, Words options, const char* sharing) {
  options.insert(options.end(), {sharing, kWorld});
  return runIn(setting, options);
}

struct Scene {
  const char* name;
  Words setting;
  Words options;
  const char* mark;  // what the scene must leave in the output
  bool fits = true;
};

class Worlds : public testing::TestWithParam<Scene> {};

TEST_P(Worlds, AreTheSameWithAndWithoutTheSnapshot) {
  const Scene& scene = GetParam();
  const Outcome plain = seeWorld(scene.setting, scene.options, "-Xshare:off");
  const Outcome shared = seeWorld(scene.setting, scene.options, scene.fits ? "-Xshare:on" : "-Xshare:auto");
  EXPECT_THAT(plain.output + plain.errors, HasSubstr(scene.mark));
  EXPECT_EQ(shared.output, plain.output);
  EXPECT_EQ(shared.errors, plain.errors);
  EXPECT_EQ(shared.status, plain.status);
  if (!scene.fits) {
    EXPECT_THAT(seeWorld(scene.setting, scene.options, "-Xshare:on").errors, HasSubstr("snapshot cannot be used"));
  }
}

const std::vector<Scene> kScenes = {
    {"Plain", {}, {}, "jrt:/jdk.compiler"},
    {"Directory", {"-C", "/usr/lib"}, {}, "/usr/lib/a /usr/lib/a"},
    {"UserDirectory", {}, {"-Duser.dir=/usr", "-Duser.home=/x", "-Djava.io.tmpdir=/y"}, "/usr/a /usr/a"},
    {"AsciiLocale", {"LC_ALL=C"}, {}, "US-ASCII ??"},
    {"Utf8Locale", {"LC_ALL=C.UTF-8", "TZ=Asia/Tokyo"}, {}, "Asia/Tokyo"},
    {"German", {}, {"-Duser.language=de", "-Duser.country=DE", "-Dfile.encoding=ISO-8859-1"}, "1.234,5"},
    {"ClassPath", {}, {"-cp", "/nowhere:" SHUNT_TEST_CLASSES}, "java.class.path=/nowhere:"},
    {"Properties", {}, {"-Dmy.key=1", "-Dname=2"}, "my.key=1"},
    {"Environment", {"MARK=telltale"}, {}, "telltale"},
    {"Sizes", {}, {"-Xmx40m", "-XX:MaxDirectMemorySize=1m", "-XX:ActiveProcessorCount=5"}, "5 41943040\nfalse"},
    {"Opens", {}, {"--add-opens=java.base/java.lang=ALL-UNNAMED", "--add-modules=java.sql"}, "true false"},
    {"Exports",
     {},
     {"--add-exports=java.base/sun.nio.ch=ALL-UNNAMED", "--add-reads=no.such=java.sql"},
     "Unknown module"},
    {"BadExports", {}, {"--add-exports=java.base=ALL-UNNAMED"}, "initialization of boot layer"},
    {"SecurityManager", {}, {"-Djava.security.manager"}, "AccessControlException"},
    {"SystemLoader", {}, {"-Djava.system.class.loader=snapshot.World$SystemLoader"}, "no context yet\n"},
    {"Batch", {}, {"-Xbatch"}, "Thread[Signal Dispatcher,9,system] 4 false"},
    {"FewerModules", {}, {"--limit-modules=java.se"}, "java.sql", false},
    {"MoreModules", {}, {"--add-modules=jdk.incubator.vector"}, "incubator", false},
    {"BootClassPath", {}, {"-Xbootclasspath/a:/nowhere"}, "main", false},
    {"BootProperty", {}, {"-Djava.lang.Integer.IntegerCache.high=1000"}, "main", false},
    {"SystemAssertions", {}, {"-ea:java.lang..."}, "true true", false},
    {"SmallHeap", {}, {"-Xmx2m"}, "2097152", false},
};
INSTANTIATE_TEST_SUITE_P(Snapshot, Worlds, testing::ValuesIn(kScenes),
                         [](const auto& test) { return test.param.name; });

TEST(Snapshot, LeavesPropertiesForTheProgramToSet) {
  EXPECT_EQ(runShunt({"-Xshare:on", kWorld, "late"}).output, "7 Asia/Tokyo\n");
}

TEST(Snapshot, DoesNotFixTheOrderOfImmutableSets) {
  constexpr int kRuns = 8;
  std::set<std::string> orders;
  for (int run = 0; run < kRuns; run++) {
    orders.insert(runShunt({"-Xshare:on", kWorld, "order"}).output);
  }
  EXPECT_GT(orders.size(), 1U);
}

TEST(Snapshot, GivesZeroedMemoryAfterACollection) {
  EXPECT_EQ(runShunt({"-Xshare:on", kWorld, "collect"}).output, "0\n");
}

TEST(Snapshot, StartsWithEmptyCaches) {
  const auto filledSites = [](const Words& options) {
    Words arguments = options;
    arguments.insert(arguments.end(), {"-XX:+PrintStatistics", "Hello"});
    const Outcome outcome = runShunt(arguments);
    return outcome.statistic("monomorphic sites") + outcome.statistic("polymorphic sites");
  };
  EXPECT_EQ(filledSites({"-Xshare:on", "-XX:Dispatch=tables"}), 0U);
  EXPECT_LT(filledSites({"-Xshare:on"}), filledSites({"-Xshare:off"}));
}

TEST(Snapshot, LoadsDormantClassesOnlyOnDemand) {
  const auto woken = [](const char* program) {
    return runShunt({"-Xshare:on", "-XX:+PrintStatistics", program}).statistic("classes taken from the snapshot");
  };
  EXPECT_GT(woken(kWorld), 2 * woken("Hello"));
}

TEST(Snapshot, ServesBatchModeOnlyIfAskedTo) {
  const auto woken = [](const char* sharing) {
    return runShunt({sharing, "-Xbatch", "-XX:+PrintStatistics", "Hello"}).statistic("classes taken from the snapshot");
  };
  EXPECT_EQ(woken("-Xshare:auto"), 0U);
  EXPECT_GT(woken("-Xshare:on"), 0U);
}

std::string objectsIn(const std::string& file) {
  snapshot::Header header{};
  std::memcpy(&header, file.data(), sizeof(header));
  const auto [offset, size] = header.sections.of(snapshot::Section::Objects);
  return file.substr(offset, size);
}

TEST(Snapshot, KeepsNothingOfTheRunThatMadeIt) {
  const ScratchFolder folder("größe");
  const std::string file = folder / "made.snapshot";
  const Words setting{
      "-C",          folder.path(),
      "LC_ALL=C",    "LD_LIBRARY_PATH=/telltale",
      "TZ=telltale", "JAVA_TOOL_OPTIONS=-Dtelltale=1 -Xmx8m",
  };
  ASSERT_EQ(runIn(setting, {"-Xshare:dump", "-XX:SnapshotFile=made.snapshot"}).status, 0);
  const std::string bytes = harness::readFile(file);
  for (const std::string& trace : Words{"telltale", fs::canonical(SHUNT_BUILD_DIR)}) {
    EXPECT_EQ(bytes.find(trace), std::string::npos) << trace;
  }
  EXPECT_TRUE(objectsIn(bytes) == objectsIn(harness::readFile(kSnapshot))) << "the heaps of two dumps differ";
  EXPECT_EQ(seeWorld({}, {"-XX:SnapshotFile=" + file}, "-Xshare:on").output, seeWorld({}, {}, "-Xshare:off").output);
}

TEST(Snapshot, ReplacesOnlyARegularFile) {
  const ScratchFolder folder;
  const std::string pipe = folder / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), S_IRUSR | S_IWUSR), 0);
  EXPECT_THAT(runShunt({"-Xshare:dump", "-XX:SnapshotFile=" + pipe}).errors, HasSubstr("not a regular file"));
  EXPECT_TRUE(fs::is_fifo(pipe));
  EXPECT_EQ(runShunt({"-XX:SnapshotFile=" + pipe, "Hello"}).status, 0);
}

class SnapshotCopy : public testing::Test {
 protected:
  SnapshotCopy() { fs::copy_file(kSnapshot, file_); }

  void flipByte(uint64_t offset) const {
    std::fstream stream(file_, std::ios::in | std::ios::out | std::ios::binary);
    stream.seekg(static_cast<std::streamoff>(offset));
    const auto flipped = static_cast<char>(~stream.peek());
    stream.seekp(static_cast<std::streamoff>(offset)).put(flipped);
  }

  Outcome run(const char* sharing) const { return runShunt({sharing, "-XX:SnapshotFile=" + file_.string(), "Hello"}); }

  void expectUnused(const char* cause) const {
    EXPECT_THAT(run("-Xshare:on").errors, HasSubstr(cause));
    const Outcome outcome = run("-Xshare:auto");
    EXPECT_EQ(outcome.output, run("-Xshare:off").output);
    EXPECT_EQ(outcome.errors, "");
  }

  const fs::path& file() const { return file_; }

 private:
  ScratchFolder folder_;
  fs::path file_ = folder_ / "copy.snapshot";
};

TEST_F(SnapshotCopy, IsUsedIfItIsWhole) {
  EXPECT_EQ(run("-Xshare:on").status, 0);
}

TEST_F(SnapshotCopy, IsNotUsedIfAByteHasChanged) {
  flipByte(fs::file_size(file()) / 2);
  expectUnused("damaged");
}

TEST_F(SnapshotCopy, IsNotUsedIfItIsCutShort) {
  fs::resize_file(file(), fs::file_size(file()) / 2);
  fs::last_write_time(file(), fs::last_write_time(kSnapshot));
  expectUnused("damaged");
  fs::resize_file(file(), 0);
  expectUnused("truncated");
}

TEST_F(SnapshotCopy, IsNotUsedIfItIsMissing) {
  fs::remove(file());
  expectUnused("No such file");
}

TEST_F(SnapshotCopy, IsNotUsedByAnotherBuild) {
  flipByte(offsetof(snapshot::Header, provenance));
  fs::last_write_time(file(), fs::last_write_time(kSnapshot));
  expectUnused("another build");
}

}  // namespace
}  // namespace shunt
