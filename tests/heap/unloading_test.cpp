// tests/programs/Unloading.java checks which classes die. These check what comes back, and the limits.

#include <gmock/gmock.h>

#include <random>

#include "runtime/support/block_map.h"
#include "tests/harness/child_process.h"

namespace shunt {
namespace {

using harness::Outcome;
using harness::runShunt;
using testing::HasSubstr;

TEST(BlockMap, RunsNeverOverlapAndFreedOnesJoin) {
  constexpr uint32_t kCapacity = 1000;
  BlockMap<kCapacity> map{};
  std::vector<uint32_t> model(kCapacity);
  std::mt19937 random(1);
  for (uint32_t owner = 1; owner < 5000; owner++) {
    const uint32_t count = 1 + (random() % 20);
    if (const std::optional<uint32_t> first = map.findGap(count)) {
      map.assign(*first, count, owner);
      for (uint32_t block = *first; block < *first + count; block++) {
        ASSERT_EQ(std::exchange(model.at(block), owner), 0U);
      }
    } else {
      const uint32_t dying = random() % 3;
      map.sweep([&](uint32_t other) { return other % 3 == dying; },
                [&](uint32_t begin, uint32_t freed) { std::fill_n(&model[begin], freed, 0); });
      ASSERT_EQ(map.used(), kCapacity - std::ranges::count(model, 0U));
    }
  }
  map.sweep([](uint32_t) { return true; }, [](uint32_t, uint32_t) {});
  EXPECT_EQ(map.findGap(kCapacity), 0U);
  EXPECT_EQ(map.findGap(kCapacity + 1), std::nullopt);
}

TEST(Unloading, MetadataAloneTriggersACollection) {
  const Outcome outcome =
      runShunt({"-Xms512m", "-verbose:gc", "-XX:+PrintStatistics", "endurance.Limits", "drop", "4000"});
  EXPECT_THAT(outcome.output, HasSubstr("Pause Full (Metadata GC Threshold)"));
  EXPECT_GT(outcome.statistic("classes unloaded"), 1000U);
}

TEST(Unloading, CanBeSwitchedOff) {
  const Outcome outcome = runShunt({"-Xnoclassgc", "-XX:+PrintStatistics", "Unloading"});
  EXPECT_THAT(outcome.output, HasSubstr("nothing: loaded, then loaded"));
  EXPECT_EQ(outcome.statistic("classes unloaded"), 0U);
}

TEST(Unloading, VerboseClassNamesTheClasses) {
  EXPECT_THAT(runShunt({"-verbose:class", "Unloading"}).output,
              HasSubstr("[class,unload] unloading class Unloading$Plugin\n"));
}

TEST(Unloading, ACacheThatLosesItsClassesLearnsAgain) {
  for (const char* mode : {"-Xint", "-XX:TieredStopAtLevel=1"}) {
    const auto missesWith = [&](const char* option) {
      return runShunt(
                 {mode, "-Xbatch", "-XX:Dispatch=poly", "-XX:+PrintStatistics", option, "endurance.Limits", "relearn"})
          .statistic("inline cache misses");
    };
    // A hundred generations of classes, each of which overflows the cache.
    EXPECT_GE(missesWith("-XX:+ClassUnloading"), missesWith("-XX:-ClassUnloading") + (90 * 8)) << mode;
  }
}

TEST(Unloading, AShortSoakIsRightWithinTightLimits) {
  const Outcome outcome = runShunt({"-Xmx64m", "-XX:MaxMetaspaceSize=12m", "-XX:InterpreterCodeKiB=4096",
                                    "-XX:CodeCacheKiB=2048", "-XX:+PrintStatistics", "endurance.Soak", "3"});
  EXPECT_THAT(outcome.output, HasSubstr("all right")) << outcome.errors;
  EXPECT_EQ(outcome.status, 0);
}

TEST(Limits, FullMetadataIsAnErrorUntilClassesAreDropped) {
  EXPECT_EQ(runShunt({"-XX:MaxMetaspaceSize=4m", "endurance.Limits", "hoard"}).output,
            "java.lang.OutOfMemoryError: Metaspace\n"
            "java.lang.OutOfMemoryError: Metaspace\n"
            "room came back\n");
}

TEST(Limits, SoIsAFullInterpreterCodeSpace) {
  EXPECT_EQ(runShunt({"-XX:InterpreterCodeKiB=4096", "endurance.Limits", "hoard"}).output,
            "java.lang.OutOfMemoryError: Interpreter code space\n"
            "java.lang.OutOfMemoryError: Interpreter code space\n"
            "room came back\n");
}

TEST(Limits, TooDeepAHierarchyIsRefused) {
  EXPECT_EQ(runShunt({"endurance.Limits", "deepen"}).output,
            "java.lang.LinkageError: class endurance.Link00004096 has more than 4096 superclasses\n"
            "endurance.Link00004095 true\n");
}

TEST(Limits, ADeoptimizationWithNoRoomForItsObjectsThrowsToTheCaller) {
  EXPECT_EQ(runShunt({"-Xmx8m", "-Xbatch", "-XX:-UseOnStackReplacement", "endurance.Limits", "deoptimize"}).output,
            "needs no room: 1\n"
            "caller got the error: true\n"
            "lock is held: false\n"
            "afterwards: 3 3\n");
}

}  // namespace
}  // namespace shunt
