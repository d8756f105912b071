#pragma once

#include <cstdint>
#include <optional>
#include <vector>

// Times are skewed and may have several peaks, so nothing here assumes a distribution. docs/measuring.md has the
// method.
namespace shunt::lab::measure {

// Positive, and at least one.
using Values = std::vector<double>;

constexpr double kWantedConfidence = 0.95;

struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

double median(Values values);

// The median, between the narrowest pair of order statistics that has the wanted confidence. With fewer than six values
// none has, and the pair is the least and the greatest.
Estimate estimateMedian(Values values);

// The exact chance that this pair holds the true median.
double medianConfidence(size_t count);

// The ratio of the medians, with the percentile bootstrap's interval.
Estimate estimateRatio(const Values& numerators, const Values& denominators, uint64_t seed);

struct Peaks {
  Values lower;
  Values upper;
};

// Two groups of at least two values each, whose medians differ by a tenth and by far more than their own spread.
std::optional<Peaks> findTwoPeaks(Values values);

// What one process's successive times say about it.
struct Phases {
  double steady = 0;    // the median of the later half
  double warmUp = 0;    // the sum of the times before the first that is within a tenth of `steady`
  bool settled = true;  // the medians of the last two quarters are within a tenth of each other
};
Phases findPhases(const Values& series);

}  // namespace shunt::lab::measure
