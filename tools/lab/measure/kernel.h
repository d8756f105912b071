#pragma once

#include <cstdint>
#include <string>

#include "tools/lab/common/words.h"
#include "tools/lab/measure/statistics.h"

// How to run the kernels of bench/java, for the sweep and for shunt_bench alike.
namespace shunt::lab::measure {

struct CallSite {
  static constexpr const char* kMainClass = "kernels.CallSite";

  std::string instruction;
  int classes = 1;
  std::string order = "cyclic";
  int position = 1;
  int pollution = 0;

  // The main class and its arguments.
  Words program(int64_t seed) const;
};

// How long a kernel needs to reach its steady state in a tier.
int warmUpMillisOf(const std::string& tier);

// What kernels.Stopwatch prints.
struct KernelReport {
  Values windows;  // nanoseconds per call in each
  std::string checksum;

  // Throws std::runtime_error if the output does not end with a report.
  static KernelReport parse(const std::string& output);
};

}  // namespace shunt::lab::measure
