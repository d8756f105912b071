#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tools/lab/common/words.h"
#include "tools/lab/measure/statistics.h"

// The raw samples of an experiment. Every table and chart is made from these alone, so a saved file gives them again.
namespace shunt::lab::measure {

// The names of what is measured, as the files have them.
namespace measures {
constexpr const char* kNanosPerCall = "ns_per_call";
constexpr const char* kWhole = "whole_ms";
constexpr const char* kCpu = "cpu_ms";
constexpr const char* kCompiler = "compiler_ms";
constexpr const char* kCollector = "collector_ms";
constexpr const char* kPeakMemory = "peak_mib";
constexpr const char* kStartUp = "start_up_ms";
constexpr const char* kFirstCall = "first_call_ms";
constexpr const char* kWarmUp = "warm_up_ms";
constexpr const char* kSteady = "steady_ms";
}  // namespace measures

// What one round measured of one subject.
struct Sample {
  int round = 0;
  std::map<std::string, double> values{};
  Values series{};  // compare: the milliseconds of each call of main. sweep: nanoseconds per call in each window
};

// Times are in milliseconds from the first call of main.
struct TierChange {
  double time = 0;
  std::string kind;  // baseline, optimized or discarded
  std::string method;
};

struct Call {
  double start = 0;
  double end = 0;
};

// One more process, which logged its compilations and so counts in no figure.
struct Trace {
  std::vector<Call> calls;
  std::vector<TierChange> changes;
};

// One thing that is measured: a VM with its options, and for a sweep a call site.
struct Subject {
  using Labels = std::map<std::string, std::string>;

  Labels labels;  // "vm" and "tier" always
  bool isHotSpot = false;
  Words command;
  std::vector<Sample> samples{};
  std::string failure{};  // why it has no further samples
  Words warnings{};
  Trace trace{};

  // One for each sample that has this measure; there may be none.
  Values valuesOf(const std::string& measure) const;

  // Whether the label has the value that goes without saying.
  bool isPlainIn(const std::string& label) const;

  // Its labels, for a message.
  std::string title() const;

  // Unless it has this warning already.
  void warn(const std::string& warning);
};

struct Fact {
  std::string name;
  std::string value;
};

struct Results {
  std::string experiment;  // compare or sweep
  int64_t seed = 0;
  int rounds = 0;
  std::vector<Fact> facts;  // the machine, the VMs and the settings
  std::vector<Subject> subjects{};
  double otherLoad = 0;  // the share of all processors' time that went to other work during the rounds
  bool wasInterrupted = false;
  std::string disagreement{};  // empty if all outputs were the same
};

std::string toJson(const Results& results);

// Throws std::runtime_error if the text is not results that this release knows.
Results resultsFromJson(std::string_view text);

// A row for each value of each sample.
std::string toCsv(const Results& results);

}  // namespace shunt::lab::measure
