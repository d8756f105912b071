#include "tools/lab/measure/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>
#include <span>

namespace shunt::lab::measure {
namespace {

constexpr size_t kResamples = 2000;
constexpr double kNotableRatio = 1.1;
constexpr size_t kLeastPeakSize = 2;
constexpr size_t kLeastPeakShare = 10;  // one value in ten
// Ashman's D. Cutting one normal distribution in the middle gives 2.6, and a uniform one 3.5.
constexpr double kLeastSeparation = 7;

// The chance that exactly `below` of `count` values fall below the true median.
double binomial(size_t count, size_t below) {
  const auto logFactorial = [](size_t number) { return std::lgamma(static_cast<double>(number) + 1); };
  return std::exp(logFactorial(count) - logFactorial(below) - logFactorial(count - below) -
                  (static_cast<double>(count) * std::numbers::ln2));
}

struct Trimming {
  size_t dropped;  // from each end
  double confidence;
};

Trimming trimmingOf(size_t count) {
  Trimming trimming{.dropped = 0, .confidence = 1 - (2 * binomial(count, 0))};
  while (trimming.confidence - (2 * binomial(count, trimming.dropped + 1)) >= kWantedConfidence) {
    trimming.dropped++;
    trimming.confidence -= 2 * binomial(count, trimming.dropped);
  }
  return trimming;
}

// Not std::uniform_int_distribution, whose numbers differ between libraries.
Values resample(const Values& values, std::mt19937_64& random) {
  Values drawn(values.size());
  std::ranges::generate(drawn, [&] { return values[random() % values.size()]; });
  return drawn;
}

struct Moments {
  double mean;
  double variance;
};

Moments momentsOf(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / count;
  double squares = 0;
  for (const double value : values) {
    squares += (value - mean) * (value - mean);
  }
  return {.mean = mean, .variance = squares / (count - 1)};
}

double separation(std::span<const double> lower, std::span<const double> upper) {
  const Moments low = momentsOf(lower);
  const Moments high = momentsOf(upper);
  return (high.mean - low.mean) / std::sqrt((low.variance + high.variance) / 2);
}

}  // namespace

double median(Values values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

Estimate estimateMedian(Values values) {
  std::ranges::sort(values);
  const size_t dropped = trimmingOf(values.size()).dropped;
  return {.value = median(values), .low = values[dropped], .high = values[values.size() - 1 - dropped]};
}

double medianConfidence(size_t count) {
  return trimmingOf(count).confidence;
}

Estimate estimateRatio(const Values& numerators, const Values& denominators, uint64_t seed) {
  std::mt19937_64 random(seed);
  Values ratios(kResamples);
  for (double& ratio : ratios) {
    ratio = median(resample(numerators, random));
    ratio /= median(resample(denominators, random));
  }
  std::ranges::sort(ratios);
  const auto tail = static_cast<size_t>(kResamples * (1 - kWantedConfidence) / 2);
  return {
      .value = median(numerators) / median(denominators), .low = ratios[tail], .high = ratios[kResamples - 1 - tail]};
}

std::optional<Peaks> findTwoPeaks(Values values) {
  std::ranges::sort(values);
  // Noise grows with the time, so spreads are compared on a logarithmic scale.
  Values logarithms(values.size());
  std::ranges::transform(values, logarithms.begin(), [](double value) { return std::log(value); });
  const size_t leastSize = std::max(kLeastPeakSize, values.size() / kLeastPeakShare);
  std::optional<Peaks> best;
  double bestSeparation = kLeastSeparation;
  for (size_t cut = leastSize; cut + leastSize <= values.size(); cut++) {
    Peaks peaks{.lower = {values.begin(), values.begin() + cut}, .upper = {values.begin() + cut, values.end()}};
    const double found = separation(std::span(logarithms).first(cut), std::span(logarithms).subspan(cut));
    if (found >= bestSeparation && median(peaks.upper) >= kNotableRatio * median(peaks.lower)) {
      best = std::move(peaks);
      bestSeparation = found;
    }
  }
  return best;
}

Phases findPhases(const Values& series) {
  const auto half = series.begin() + (series.size() / 2);
  const auto lastQuarter = half + ((series.end() - half) / 2);
  Phases phases;
  phases.steady = median({half, series.end()});
  const auto warm = std::ranges::find_if(series, [&](double time) { return time <= kNotableRatio * phases.steady; });
  phases.warmUp = std::reduce(series.begin(), warm);
  if (half != lastQuarter) {
    const double drift = median({half, lastQuarter}) / median({lastQuarter, series.end()});
    phases.settled = std::max(drift, 1 / drift) <= kNotableRatio;
  }
  return phases;
}

}  // namespace shunt::lab::measure
