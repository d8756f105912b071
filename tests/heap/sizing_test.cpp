#include "runtime/heap/sizing.h"

#include <gmock/gmock.h>

#include "tests/harness/child_process.h"

namespace shunt {
namespace {

using harness::Outcome;
using harness::runShunt;
using testing::HasSubstr;
using testing::ThrowsMessage;

void noteYoungCollections(HeapSizing& sizing, int count, double timeShare, size_t oldUsed = 0) {
  for (int index = 0; index < count; index++) {
    sizing.noteYoungCollection(timeShare, oldUsed);
  }
}

TEST(Sizing, EdenFollowsTheCostOfCollecting) {
  HeapSizing sizing(0, kGiB, 256 * kMiB);
  noteYoungCollections(sizing, 1, 0.9);
  noteYoungCollections(sizing, 100, 0.01);
  EXPECT_EQ(sizing.edenSize(), 4 * kMiB);
  noteYoungCollections(sizing, 100, 0.2);
  EXPECT_EQ(sizing.edenSize(), 32 * kMiB);
  noteYoungCollections(sizing, 100, 0.2, 600 * kMiB);
  EXPECT_EQ(sizing.edenSize(), 256 * kMiB);
  noteYoungCollections(sizing, 100, 0.001);
  EXPECT_EQ(sizing.edenSize(), 4 * kMiB);
}

TEST(Sizing, WhereMuchSurvivesTheOldSpaceGrowsInPlaceOfEden) {
  HeapSizing sizing(0, 2 * kGiB, 512 * kMiB);
  sizing.noteSurvival(0.9, 1);
  noteYoungCollections(sizing, 100, 0.2, 600 * kMiB);
  sizing.setLiveSize(400 * kMiB);
  EXPECT_EQ(sizing.edenSize(), 64 * kMiB);
  EXPECT_EQ(sizing.oldLimit(), 800 * kMiB);

  sizing.noteSurvival(0.1, 0.4);
  noteYoungCollections(sizing, 100, 0.2, 600 * kMiB);
  sizing.setLiveSize(400 * kMiB);
  EXPECT_EQ(sizing.edenSize(), 512 * kMiB);
  EXPECT_EQ(sizing.oldLimit(), 700 * kMiB);
}

TEST(Sizing, OldLimitFollowsWhatLivesBetweenXmsAndXmx) {
  HeapSizing sizing(100 * kMiB, kGiB, 256 * kMiB);
  EXPECT_EQ(sizing.oldLimit(), 100 * kMiB);
  sizing.setLiveSize(400 * kMiB);
  EXPECT_EQ(sizing.oldLimit(), 700 * kMiB);
  sizing.setLiveSize(1020 * kMiB);
  EXPECT_EQ(sizing.oldLimit(), 1023 * kMiB);
}

TEST(Sizing, RefusesImpossibleHeaps) {
  EXPECT_THAT([] { chooseMaxHeapSize(kMiB, 0); }, ThrowsMessage<std::runtime_error>(HasSubstr("Too small")));
  EXPECT_THAT([] { chooseMaxHeapSize(64 * kGiB, 0); }, ThrowsMessage<std::runtime_error>(HasSubstr("Too large")));
  EXPECT_THAT([] { chooseMaxHeapSize(8 * kMiB, kGiB); }, ThrowsMessage<std::runtime_error>(HasSubstr("Initial")));
}

TEST(Sizing, TheLargestHeapThatTheManualNamesWorks) {
#if __has_feature(address_sanitizer)
  GTEST_SKIP() << "the sanitizer's shadow memory takes those addresses";
#endif
  EXPECT_EQ(runShunt({"-Xmx30g", "Garbage"}).status, 0);
}

TEST(Sizing, LiveDataCanFillNearlyAllOfTheHeap) {
  for (const char* elements : {"4", "10000", "600000"}) {
    const Outcome outcome = runShunt({"-Xmx64m", "heap.Occupancy", elements});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(std::stoi(outcome.output), testing::AllOf(testing::Ge(92), testing::Le(100))) << elements;
  }
}

TEST(Sizing, SoftReferencesGiveWayEvenBeforeTheFirstCollection) {
  const Outcome outcome = runShunt({"-Xmx16m", "heap.EarlySoftReference"});
  EXPECT_EQ(outcome.output, "cleared\n") << outcome.errors;
}

TEST(Sizing, VerboseGcPrintsEachCollection) {
  const Outcome outcome = runShunt({"-Xmx16m", "-verbose:gc", "heap.Occupancy", "100"});
  EXPECT_THAT(outcome.output, testing::ContainsRegex(R"(GC\(0\) Pause Young \(Allocation Failure\) [0-9]+M->)"));
  EXPECT_THAT(outcome.output, HasSubstr("Pause Full"));
}

}  // namespace
}  // namespace shunt
