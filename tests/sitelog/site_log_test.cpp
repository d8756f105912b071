#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/file.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "runtime/sitelog/json_line.h"
#include "tests/harness/child_process.h"

namespace shunt {
namespace {

using harness::Outcome;
using harness::runShunt;
using nlohmann::json;
using testing::Contains;
using testing::HasSubstr;
using Words = std::vector<std::string>;

// As in Counted.java.
constexpr uint64_t kRounds = 6000;
constexpr uint64_t kEarly = 5000;
constexpr uint64_t kLate = kRounds - kEarly;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words earlyTiers() {
  return {"-Xbatch", "-XX:BaselineCallThreshold=50", "-XX:OptimizeCallThreshold=500", "-XX:BaselineLoopThreshold=500",
          "-XX:OptimizeLoopThreshold=10000"};
}

class Folder {
 public:
  Folder() { std::filesystem::create_directories(path_); }
  ~Folder() { std::filesystem::remove_all(path_); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_ = testing::TempDir() + "shunt-site-log-" + std::to_string(getpid());
};

// One run with the log on. Unoptimized JSON parsing is slow, so a line is parsed only when it is asked for.
class Logged {
 public:
  explicit Logged(const Words& arguments) {
    const Folder folder;
    const std::string path = folder.path() / "log.jsonl";
    outcome = runShunt(Words{"-XX:SiteLog=" + path} + arguments);
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
      lines.push_back(line);
    }
  }

  std::vector<json> events(const std::string& name, const std::string& mentioning = "") const {
    const std::string start = R"({"event":")" + name + '"';
    std::vector<json> found;
    for (const std::string& line : lines) {
      if (line.starts_with(start) && line.find(mentioning) != std::string::npos) {
        found.push_back(json::parse(line));
      }
    }
    return found;
  }

  std::vector<json> usersSites() const { return events("site", R"("user":true)"); }

  // The only site in a method of this name whose target has this text.
  json site(const std::string& method, const std::string& target) const {
    std::vector<json> found = events("site", R"("method":")" + method + '"');
    std::erase_if(found, [&](const json& each) {
      return !each["user"] || each["target"].get<std::string>().find(target) == std::string::npos;
    });
    EXPECT_EQ(found.size(), 1U) << method << ' ' << target;
    return found.empty() ? json::object() : found.front();
  }

  Outcome outcome;
  Words lines;
};

uint64_t sumOf(const json& counts) {
  uint64_t sum = 0;
  for (const json& count : counts) {
    sum += count.get<uint64_t>();
  }
  return sum;
}

uint64_t sumOfHistory(const json& history) {
  uint64_t sum = 0;
  for (const json& pairs : history) {
    for (size_t i = 1; i < pairs.size(); i += 2) {
      sum += pairs[i].get<uint64_t>();
    }
  }
  return sum;
}

struct Expected {
  const char* method;
  const char* target;
  uint64_t calls;
  std::map<std::string, uint64_t> receivers{};
};

void expectKnownCounts(const Logged& log, uint64_t threads) {
  constexpr uint64_t kCircleAreas = (kRounds * 3 / 5) + kRounds + kEarly;
  const std::vector<Expected> table{
      {"polymorphic", "area", kRounds, {{"Circle", kRounds * 3 / 5}, {"Square", kRounds * 2 / 5}}},
      {"megamorphic", "area", kRounds},
      {"selected", "area", 2 * kRounds, {{"Circle", kRounds}, {"Square", kRounds}}},
      {"area", "triple", kCircleAreas},
      {"lateClass", "area", kRounds, {{"Circle", kEarly}, {"Line", kLate}}},
      {"lateOverride", "legs", kRounds, {{"Animal", kEarly}, {"Bird", kLate}}},
      {"guardAfterCall", "triple", kRounds},
      {"scalar", "<init>", kRounds, {{"Pair", kRounds}}},
      {"scalar", "sum", kRounds, {{"Pair", kRounds}}},
      {"search", "at", 43 * kRounds},
      {"sumOfMagnitudes", "at", 64 * kRounds},
      {"countInHeader", "hasMore", 6 * kRounds, {{"Cursor", 6 * kRounds}}},
      {"nullable", "area", kEarly, {{"Square", kEarly}}},
      {"cast", "Shape", kRounds, {{"Circle", kEarly}}},
      {"test", "Circle", kRounds, {{"Circle", kRounds / 3}, {"Square", kRounds / 3}}},
      {"intrinsic", "arraycopy", kRounds},
      {"shortLoop", "at", 4 * kRounds},
      {"cloned", "clone", kRounds},
      {"isEarly", "triple", kRounds},
      {"oneLongLoop", "area", 20 * kRounds, {{"Square", 20 * kRounds}}},
      {"lambda", "applyAsInt()", kRounds},
      {"lambda", "applyAsInt(I)", kRounds},
  };
  for (const Expected& expected : table) {
    SCOPED_TRACE(expected.method);
    json site = log.site(expected.method, expected.target);
    EXPECT_EQ(site["calls"], threads * expected.calls);
    for (const auto& [name, calls] : expected.receivers) {
      EXPECT_EQ(site["receivers"]["sitelog.Counted$" + name], threads * calls) << name;
    }
  }
  const json megamorphic = log.site("megamorphic", "area")["receivers"];
  EXPECT_EQ(std::vector<uint64_t>(megamorphic.begin(), megamorphic.end()), std::vector(12, threads * kRounds / 12));
  EXPECT_EQ(log.site("cast", "Shape")["outcomes"],
            json({{"passed", threads * kEarly}, {"failed", threads * kLate / 2}, {"null", threads * kLate / 2}}));
}

void expectSumsToAgree(const json& site) {
  SCOPED_TRACE(site.dump());
  EXPECT_EQ(sumOf(site["outcomes"]), site["calls"]);
  EXPECT_EQ(sumOf(site["tiers"]), site["calls"]);
  EXPECT_EQ(sumOfHistory(site["history"]), site["calls"]);
  for (const json& outcome : site["outcomes"]) {
    EXPECT_LE(outcome, site["calls"]);
  }
}

// The VM's policy, for one site.
struct Replay {
  void call(const std::string& receiver, size_t cacheSize) {
    if (cache.contains(receiver)) {
      hits++;
    } else if (misses++ < cacheSize) {
      cache.insert(receiver);
    }
    misses = std::min(misses, cacheSize + 1);
  }

  std::set<std::string> cache;
  size_t hits = 0;
  size_t misses = 0;
  size_t calls = 0;
};

void expectReplayToAgree(const Logged& log) {
  struct Key {
    Replay* replay;
    std::string receiver;
    bool isCached;
  };
  const size_t cacheSize = log.events("log").at(0)["cacheSize"];
  std::map<uint32_t, Replay> replays;
  std::vector<Key> keys;
  for (const json& key : log.events("key")) {
    keys.push_back({.replay = &replays[key["site"]], .receiver = key["receiver"], .isCached = key["cached"]});
  }
  for (const json& line : log.events("order")) {
    int64_t key = 0;
    for (const int64_t entry : line["keys"]) {
      key = entry < 0 ? key : entry;
      const auto& [replay, receiver, isCached] = keys.at(key);
      for (int64_t left = entry < 0 ? -entry : 1; left > 0; left--) {
        replay->calls++;
        if (isCached) {
          replay->call(receiver, cacheSize);
        }
      }
    }
  }
  EXPECT_EQ(replays.size(), 2U);
  for (const char* method : {"megamorphic", "lateClass"}) {
    const json site = log.site(method, "area");
    const Replay& replay = replays[site["id"]];
    EXPECT_EQ(site["calls"], replay.calls) << method;
    EXPECT_EQ(site["outcomes"]["miss"], replay.misses) << method;
    EXPECT_EQ(site["outcomes"]["hit"], replay.hits + site.value("direct", 0U)) << method;
  }
}

struct Mode {
  const char* name;
  Words options;
  uint64_t threads;
  const char* tier;  // in which some of the calls must be
};

class Counts : public testing::TestWithParam<Mode> {};

TEST_P(Counts, AreExact) {
  const Mode& mode = GetParam();
  const Logged log(mode.options + Words{"-XX:SiteOrder=*.megamorphic, sitelog/Counted::lateClass", "sitelog.Counted",
                                        std::to_string(mode.threads)});
  ASSERT_EQ(log.outcome.status, 0) << log.outcome.errors;
  expectKnownCounts(log, mode.threads);
  EXPECT_TRUE(log.site("search", "at")["tiers"].contains(mode.tier));
  std::ranges::for_each(log.usersSites(), expectSumsToAgree);
  expectReplayToAgree(log);
}

Words stress() {
  return {"-XX:+StressDeopt", "-XX:StressInterval=37"};
}

INSTANTIATE_TEST_SUITE_P(SiteLog, Counts,
                         testing::Values(Mode{"Interpreter", {"-Xint"}, 1, "interpreter"},
                                         Mode{"InterpreterOnThreads", {"-Xint"}, 4, "interpreter"},
                                         Mode{"Baseline", {"-Xbatch", "-XX:TieredStopAtLevel=1"}, 1, "baseline"},
                                         Mode{"Optimized", earlyTiers() + Words{"-XX:+VerifyIR"}, 1, "optimized"},
                                         Mode{"InTheBackgroundOnThreads", {}, 6, "interpreter"},
                                         Mode{"StressDeopt", earlyTiers() + stress(), 1, "optimized"},
                                         Mode{"StressDeoptOnThreads", earlyTiers() + stress(), 4, "optimized"},
                                         Mode{"Search", earlyTiers() + Words{"-XX:Dispatch=search"}, 1, "optimized"},
                                         Mode{"Tables", earlyTiers() + Words{"-XX:Dispatch=tables"}, 1, "optimized"},
                                         Mode{"Mono", earlyTiers() + Words{"-XX:Dispatch=mono"}, 3, "optimized"},
                                         Mode{"Poly", earlyTiers() + Words{"-XX:Dispatch=poly"}, 3, "optimized"}),
                         [](const auto& mode) { return mode.param.name; });

TEST(SiteLog, TellsWhatTheCacheDid) {
  const Logged log({"-Xint", "-XX:Dispatch=poly", "sitelog.Counted", "1"});
  const json site = log.site("polymorphic", "area");
  EXPECT_EQ(site["class"], "sitelog.Counted");
  EXPECT_EQ(site["descriptor"], "(Lsitelog/Counted$Shape;)I");
  EXPECT_EQ(site["bci"], 1);
  EXPECT_EQ(site["loader"], "app");
  EXPECT_EQ(site["kind"], "invokeinterface");
  EXPECT_EQ(site["state"], "polymorphic");
  EXPECT_EQ(site["outcomes"], json({{"hit", kRounds - 2}, {"miss", 2}, {"table", 0}, {"inlined", 0}}));
  EXPECT_EQ(site["probes"], 2);

  // The interpreter alone gives up a cache that has overflowed.
  const json megamorphic = log.site("megamorphic", "area");
  EXPECT_EQ(megamorphic["outcomes"], json({{"hit", 0}, {"miss", 9}, {"table", kRounds - 9}, {"inlined", 0}}));
  const std::vector<json> changes = log.events("state", R"("site":)" + megamorphic["id"].dump() + ',');
  ASSERT_EQ(changes.size(), 9U);
  EXPECT_EQ(changes.front()["to"], "monomorphic");
  EXPECT_EQ(changes.back()["to"], "megamorphic");
  const json ninthLambda = log.events("linked", changes.back()["receiver"].dump()).at(0);
  EXPECT_THAT(ninthLambda["implementation"].get<std::string>(), HasSubstr("sitelog.Counted.lambda$static$"));
  EXPECT_EQ(ninthLambda["bodyLine"], ninthLambda["line"].get<int>() + 1);
}

TEST(SiteLog, TellsTheLifeOfAClass) {
  const Logged log({"-Xint", "sitelog.Counted", "1"});
  uint64_t time = 0;
  for (const char* step : {"loaded", "verified", "prepared", "initialized"}) {
    const json event = log.events(step, R"("class":"sitelog.Counted$Bird")").at(0);
    EXPECT_GE(event["time"], std::exchange(time, event["time"].get<uint64_t>())) << step;
    EXPECT_EQ(event["tier"], "interpreter");
  }
  const json bird = log.events("loaded", R"("class":"sitelog.Counted$Bird")").at(0);
  EXPECT_EQ(bird["super"], "sitelog.Counted$Animal");
  EXPECT_EQ(bird["file"], "Counted.java");
  EXPECT_EQ(bird["user"], true);
  EXPECT_EQ(log.events("loaded", R"("class":"java.lang.String")").at(0)["user"], false);
  EXPECT_EQ(log.events("resolved", "sitelog.Counted$Animal.legs()I").size(), 1U);
  EXPECT_EQ(log.events("log").at(0)["version"], 1);
  EXPECT_EQ(json::parse(log.lines.back())["event"], "end");
}

TEST(SiteLog, TellsWhatTheCompilerDid) {
  const Logged log(earlyTiers() + Words{"sitelog.Counted", "1"});
  const auto optimizedOf = [&](const std::string& method) {
    const std::vector<json> all = log.events("compiled", R"("name":"sitelog.Counted.)" + method + '"');
    return *std::ranges::find_if(all, [](const json& each) { return each["tier"] == "optimized"; });
  };
  const json selected = optimizedOf("selected");
  EXPECT_THAT(selected["inlining"].dump(), HasSubstr("selected without a branch"));

  // The call of triple hangs under that of Circle.area.
  const json late = optimizedOf("lateClass");
  const json circleArea = log.site("lateClass", "area")["targets"]["sitelog.Counted$Circle"];
  EXPECT_EQ(late["inlining"][0], json({0, 1, circleArea, "inlined"}));
  EXPECT_EQ(late["inlining"][1][0], 1);
  const std::string compilation = R"("compilation":)" + late["id"].dump() + ',';
  EXPECT_EQ(log.events("deoptimized", compilation).at(0)["reason"], "unseen class");
  EXPECT_EQ(log.events("retired", compilation).size(), 1U);
  const json code = log.events("code", compilation).at(0);
  EXPECT_THAT(code["notes"], Contains("deoptimize: unseen class"));
  EXPECT_FALSE(code["positions"].empty());
  const json bytecode = log.events("bytecode", R"("methodId":)" + late["methodId"].dump() + ',').at(0);
  EXPECT_EQ(bytecode["instructions"][1][2], "invokeinterface sitelog.Counted$Shape.area()I");

  const json callers = log.site("polymorphic", "area")["callers"];
  ASSERT_EQ(callers.size(), 2U);
  EXPECT_EQ(callers[0]["receivers"].size(), 1U);
  EXPECT_EQ(callers[1]["receivers"].size(), 1U);
  EXPECT_TRUE(log.events("site", R"("class":"java.lang.Math","method":"sqrt")").empty());
}

TEST(SiteLog, ChangesNoDecision) {
  const Words arguments = earlyTiers() + Words{"-XX:+PrintInlining", "-XX:+PrintCompilation", "sitelog.Counted", "1"};
  const std::string decisions = runShunt(arguments).output;
  EXPECT_THAT(decisions, HasSubstr("deoptimized sitelog.Counted::sumOfMagnitudes"));
  EXPECT_TRUE(runShunt(arguments).output == decisions);
  EXPECT_TRUE(Logged(arguments).outcome.output == decisions);
}

TEST(SiteLog, IsWrittenHoweverTheVmEnds) {
  constexpr int kSignalled = 128;
  const std::map<std::string, int> statuses{{"return", 0},
                                            {"exit", 3},
                                            {"halt", 4},
                                            {"throw", 1},
                                            {"TERM", kSignalled + SIGTERM},
                                            {"fault", kSignalled + SIGSEGV}};
  for (const auto& [ending, status] : statuses) {
    SCOPED_TRACE(ending);
    const Logged log({"-XX:ErrorFile=/dev/null", "sitelog.Endings", ending});
    EXPECT_EQ(log.outcome.status, status);
    EXPECT_EQ(log.site("work", "nothing")["calls"], 2000);
    EXPECT_EQ(log.events("end").size(), 1U);
  }
}

TEST(SiteLog, KeepsTheCountsOfUnloadedAndOddlyNamedClasses) {
  const Logged log({"-Xbatch", "sitelog.Loaded"});
  EXPECT_EQ(log.outcome.output, "unloaded\nunloaded\nunloaded\n") << log.outcome.errors;
  const std::string plugin = "sitelog.Loaded$Plugin";
  const json receivers{
      {plugin, 1000}, {plugin + "#2", 2000}, {plugin + "#3", 3000}, {"sitelog.Loaded$\"\\\n\uFFFD", 7}};
  EXPECT_EQ(log.site("use", "Runnable.run")["receivers"], receivers);
  json inside;
  for (const json& site : log.events("site", "nothing()V")) {
    inside[site["class"]] = site["calls"];
  }
  EXPECT_EQ(inside, receivers);
  EXPECT_EQ(log.events("unloaded", plugin).size(), 3U);
}

TEST(SiteLog, StopsTheOrderAtItsLimit) {
  const Logged log({"-Xint", "-XX:SiteOrder=*.oneLongLoop", "-XX:SiteOrderLimit=100", "sitelog.Counted", "1"});
  EXPECT_EQ(log.events("order").at(0)["keys"], json({0, -99}));
  EXPECT_EQ(log.events("order-limit").size(), 1U);
  EXPECT_EQ(log.site("oneLongLoop", "area")["calls"], 20 * kRounds);
}

TEST(SiteLog, TellsWhetherAVirtualTargetIsOverridden) {
  const Logged log({"sitelog.Counted", "1"});
  const auto isOverridden = [&](const std::string& target) {
    return log.events("site", R"("target":")" + target).at(0).value("overridden", false);
  };
  EXPECT_TRUE(isOverridden("java.lang.Object.hashCode"));
  EXPECT_TRUE(isOverridden("java.io.FileSystem.normalize")) << "an abstract method";
  EXPECT_FALSE(isOverridden("java.io.File.getPath"));
}

TEST(SiteLog, GivesEachProcessItsOwnFile) {
  const Folder folder;
  const std::string pattern = folder.path() / "%%-%p.jsonl";
  EXPECT_EQ(runShunt({"-XX:SiteLog=" + pattern, "-version"}).status, 0);
  const std::filesystem::path path = *std::filesystem::directory_iterator(folder.path());
  json first;
  std::ifstream(path) >> first;
  EXPECT_EQ(path.filename(), "%-" + first["pid"].dump() + ".jsonl");
}

TEST(SiteLog, RefusesAFileThatItCannotHave) {
  const auto expectRefusal = [](const std::string& option, const char* cause) {
    const Outcome outcome = runShunt({option, "-version"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  };
  const Folder folder;
  const std::string path = folder.path() / "taken";
  expectRefusal("-XX:SiteLog=" + path + "/log", "taken/log: No such file or directory");
  expectRefusal("-XX:SiteOrder=*", "needs -XX:SiteLog");
  std::ofstream(path) << "another's";
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  ASSERT_EQ(flock(descriptor, LOCK_EX), 0);
  expectRefusal("-XX:SiteLog=" + path, "another VM is writing it");
  close(descriptor);
  EXPECT_EQ(harness::readFile(path), "another's");
}

TEST(SiteLog, LetsTheProgramRunOnWhenTheDiskIsFull) {
  const Outcome outcome = runShunt({"-XX:SiteLog=/dev/full", "sitelog.Endings", "exit"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.errors, HasSubstr("/dev/full: No space left on device"));
}

TEST(SiteLog, QuotesAnyBytes) {
  const auto readBack = [](std::string_view text) { return json::parse(sitelog::quote(text)).get<std::string>(); };
  EXPECT_EQ(readBack("caf\u00e9 \U0001F600 </script>\t"), "caf\u00e9 \U0001F600 </script>\t");
  EXPECT_EQ(readBack("\xED\xA0\xBD\xED\xB8\x80"), "\U0001F600");
  EXPECT_EQ(readBack("\xC0\x80"), std::string(1, '\0'));
  EXPECT_EQ(readBack("\xED\xB8\x80|\x80|\xE2\x82|\xFF|\xF7\xBF\xBF\xBF"), "\uFFFD|\uFFFD|\uFFFD|\uFFFD|\uFFFD");
}

}  // namespace
}  // namespace shunt
