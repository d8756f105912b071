#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/lab/common/files.h"
#include "tools/lab/measure/results.h"

// How to ask each VM what its compilers and its collector did, and how to read the answer.
namespace shunt::lab::measure {

struct VmTimes {
  double compilerMillis = 0;   // summed over the compiler's threads
  double collectorMillis = 0;  // with the program stopped
};

// Both VMs keep these counters anyway. The options have them written at exit: by HotSpot to the file, and by Shunt to
// standard error.
Words counterOptions(bool isHotSpot, const Path& file);
std::optional<VmTimes> readHotSpotCounters(std::string_view perfData);

// Also removes the statistics from the text.
std::optional<VmTimes> takeShuntCounters(std::string& errors);

std::string tierLogOption(bool isHotSpot, const Path& file);

// Times are counted from the System.nanoTime `origin`, and earlier changes are left out.
std::vector<TierChange> readTierLog(bool isHotSpot, std::string_view log, int64_t origin);

}  // namespace shunt::lab::measure
