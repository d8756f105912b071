#include "bench/race.h"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "tools/lab/common/process.h"
#include "tools/lab/measure/kernel.h"

namespace shunt::bench {
namespace {

using Nanoseconds = std::chrono::duration<double, std::nano>;

constexpr int kStartsPerRace = 20;
constexpr lab::Seconds kTimeAllowed(120);

bool failed = false;

struct Sample {
  Nanoseconds time;
  std::string checksum;
};

Sample runOn(const std::string& launcher, const Words& vmOptions, const Race& race) {
  const Words command = Words{launcher, "-cp", SHUNT_BENCH_CLASSES} + vmOptions + race.program;
  const lab::ProcessResult result = lab::runProcess(command, {.timeout = kTimeAllowed});
  if (!result.succeeded()) {
    throw std::runtime_error(fmt::format("{} {}: {}", launcher, result.describeEnding(), result.errors));
  }
  if (race.timing == Timing::WholeProcess) {
    return {.time = result.elapsed, .checksum = result.output};
  }
  const auto report = lab::measure::KernelReport::parse(result.output);
  return {.time = Nanoseconds(lab::measure::median(report.windows)), .checksum = report.checksum};
}

void measure(benchmark::State& state, const Race& race, const Words& hotSpots) {
  Nanoseconds shuntTotal{};
  std::vector<Nanoseconds> hotSpotTotals(hotSpots.size());
  while (state.KeepRunning()) {
    const Sample ours = runOn(SHUNT_LAUNCHER, race.shuntOptions, race);
    state.SetIterationTime(std::chrono::duration<double>(ours.time).count());
    shuntTotal += ours.time;
    for (size_t i = 0; i < hotSpots.size(); i++) {
      const Sample theirs = runOn(hotSpots[i], race.hotSpotOptions, race);
      if (theirs.checksum != ours.checksum) {
        throw std::runtime_error(fmt::format("Shunt and {} computed different results", hotSpots[i]));
      }
      hotSpotTotals[i] += theirs.time;
    }
  }
  const Nanoseconds fastest = std::ranges::min(hotSpotTotals);
  const Nanoseconds unit = race.timing == Timing::Reported ? Nanoseconds(1) : std::chrono::milliseconds(1);
  state.counters["HotSpot"] = benchmark::Counter(fastest / unit, benchmark::Counter::kAvgIterations);
  state.counters["speed-up"] = fastest / shuntTotal;
}

}  // namespace

void registerRace(const Race& race, const Words& hotSpots) {
  const auto run = [=](benchmark::State& state) {
    try {
      measure(state, race, hotSpots);
    } catch (const std::exception& error) {
      failed = true;
      state.SkipWithError(error.what());
    }
  };
  const bool isReported = race.timing == Timing::Reported;
  benchmark::RegisterBenchmark(race.name.c_str(), run)
      ->UseManualTime()
      ->Iterations(isReported ? 1 : kStartsPerRace)
      ->Unit(isReported ? benchmark::kNanosecond : benchmark::kMillisecond);
}

bool anyRaceFailed() {
  return failed;
}

}  // namespace shunt::bench
