#include "tools/lab/measure/statistics.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

namespace shunt::lab::measure {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

// In descending order, so that each value is its own rank.
Values ranks(size_t count) {
  Values values(count);
  std::iota(values.rbegin(), values.rend(), 1);
  return values;
}

// Skewed, as times are. Their true median is `scale`.
Values draw(std::mt19937_64& random, size_t count, double scale) {
  std::lognormal_distribution<double> distribution(std::log(scale), 0.1);
  Values values(count);
  std::ranges::generate(values, [&] { return distribution(random); });
  return values;
}

TEST(Statistics, Median) {
  EXPECT_EQ(median({7}), 7);
  EXPECT_EQ(median({9, 1, 1000}), 9);
  EXPECT_EQ(median({4, 1, 3, 2}), 2.5);
}

// The ranks are those of the sign test's tables.
TEST(Statistics, TheMediansIntervalHasTheKnownRanks) {
  EXPECT_THAT(estimateMedian(ranks(1)), FieldsAre(1, 1, 1));
  EXPECT_THAT(estimateMedian(ranks(6)), FieldsAre(3.5, 1, 6));
  EXPECT_THAT(estimateMedian(ranks(8)), FieldsAre(4.5, 1, 8));
  EXPECT_THAT(estimateMedian(ranks(9)), FieldsAre(5, 2, 8));
  EXPECT_THAT(estimateMedian(ranks(20)), FieldsAre(10.5, 6, 15));
  EXPECT_THAT(estimateMedian(ranks(100)), FieldsAre(50.5, 40, 61));
  EXPECT_THAT(estimateMedian(ranks(1000)), FieldsAre(500.5, 469, 532));
}

TEST(Statistics, ItsConfidenceIsABinomialSum) {
  constexpr double kRounding = 1e-9;
  EXPECT_NEAR(medianConfidence(1), 0, kRounding);
  EXPECT_NEAR(medianConfidence(3), 1 - (2.0 / 8), kRounding);
  EXPECT_NEAR(medianConfidence(5), 1 - (2.0 / 32), kRounding);
  EXPECT_NEAR(medianConfidence(6), 1 - (2.0 / 64), kRounding);
  EXPECT_NEAR(medianConfidence(10), 1 - (2.0 * (1 + 10) / 1024), kRounding);
}

TEST(Statistics, RatiosWithKnownIntervals) {
  EXPECT_THAT(estimateRatio({6, 6, 6}, {2, 2}, 1), FieldsAre(3, 3, 3));
  // A resample of three has its least or its greatest value as its median 7 times in 27, and so both 49 times in 729.
  EXPECT_THAT(estimateRatio({4, 8, 16}, {1, 2, 4}, 1), FieldsAre(4, 1, 16));
  // One of nine has its least as its median 0.14% of the time, and one of its two least 3.04%.
  const Estimate nine = estimateRatio(ranks(9), {1}, 1);
  EXPECT_THAT(nine, FieldsAre(5, 2, 8));
}

TEST(Statistics, ARatiosIntervalUsuallyHoldsTheTruth) {
  std::mt19937_64 random(1);
  int hits = 0;
  for (int trial = 0; trial < 200; trial++) {
    const Values slow = draw(random, 6, 30);
    const Estimate ratio = estimateRatio(slow, draw(random, 6, 10), trial);
    hits += ratio.low <= 3 && 3 <= ratio.high ? 1 : 0;
  }
  EXPECT_GE(hits, 180);
  EXPECT_LT(hits, 200);
}

TEST(Statistics, FindsTwoPeaks) {
  const std::optional<Peaks> peaks = findTwoPeaks({2.1, 1.0, 1.02, 2.0, 0.99, 1.05});
  ASSERT_TRUE(peaks);
  EXPECT_THAT(peaks->lower, ElementsAre(0.99, 1.0, 1.02, 1.05));
  EXPECT_THAT(peaks->upper, ElementsAre(2.0, 2.1));
  EXPECT_TRUE(findTwoPeaks({1, 1, 2, 2}));
}

TEST(Statistics, OneOutlierATinyGapOrAWideSpreadIsOnePeak) {
  EXPECT_FALSE(findTwoPeaks({1.0, 1.01, 1.02, 1.03, 1.04, 5}));
  EXPECT_FALSE(findTwoPeaks({1.0, 1.0, 1.0, 1.05, 1.05, 1.05}));
  EXPECT_FALSE(findTwoPeaks({1, 2, 3, 4, 5, 6}));
  EXPECT_FALSE(findTwoPeaks({3, 3, 3, 3}));
  EXPECT_FALSE(findTwoPeaks({1, 9}));
}

TEST(Statistics, NoiseIsSeldomTakenForTwoPeaks) {
  std::mt19937_64 random(1);
  for (const size_t count : {6, 10, 30}) {
    int flagged = 0;
    for (int trial = 0; trial < 1000; trial++) {
      flagged += findTwoPeaks(draw(random, count, 1)) ? 1 : 0;
    }
    EXPECT_LT(flagged, count == 6 ? 100 : 20) << count;
  }
}

TEST(Statistics, TellsWarmUpFromSteadyState) {
  EXPECT_THAT(findPhases({50, 20, 12, 10.5, 10, 10, 10, 10}), FieldsAre(10, 82, true));
  EXPECT_THAT(findPhases({10, 10}), FieldsAre(10, 0, true));
  EXPECT_FALSE(findPhases({80, 70, 60, 50, 40, 30, 20, 10}).settled);
  EXPECT_FALSE(findPhases({10, 10, 10, 10, 10, 10, 20, 20}).settled);
}

}  // namespace
}  // namespace shunt::lab::measure
