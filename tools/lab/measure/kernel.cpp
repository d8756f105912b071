#include "tools/lab/measure/kernel.h"

#include <iterator>
#include <sstream>
#include <stdexcept>

#include "tools/lab/common/text.h"

namespace shunt::lab::measure {

Words CallSite::program(int64_t seed) const {
  return {kMainClass,
          instruction,
          std::to_string(classes),
          order,
          std::to_string(position),
          std::to_string(pollution),
          std::to_string(seed)};
}

int warmUpMillisOf(const std::string& tier) {
  constexpr int kInterpreter = 20;
  constexpr int kBaseline = 60;
  // Two compilers in a row take longer to settle than one.
  constexpr int kOptimized = 200;
  if (tier == "interpreter") {
    return kInterpreter;
  }
  return tier == "baseline" ? kBaseline : kOptimized;
}

KernelReport KernelReport::parse(const std::string& output) {
  const std::vector<std::string_view> lines = splitLines(output);
  std::istringstream times(lines.size() < 2 ? "" : std::string(lines[lines.size() - 2]));
  const Values windows{std::istream_iterator<double>(times), std::istream_iterator<double>()};
  if (windows.empty() || !times.eof()) {
    throw std::runtime_error("did not end its output with the kernel's times");
  }
  return {.windows = windows, .checksum = std::string(lines.back())};
}

}  // namespace shunt::lab::measure
