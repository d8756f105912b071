#include "bench/race.h"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "tests/harness/child_process.h"

namespace shunt::bench {
namespace {

using Nanoseconds = std::chrono::duration<double, std::nano>;

constexpr int kStartsPerRace = 20;

bool failed = false;

struct Sample {
  Nanoseconds time;
  std::string checksum;
};

Sample runOn(const std::string& launcher, const Words& vmOptions, const Race& race) {
  Words command{launcher, "-cp", SHUNT_BENCH_CLASSES};
  command.insert(command.end(), vmOptions.begin(), vmOptions.end());
  command.insert(command.end(), race.program.begin(), race.program.end());

  const auto start = std::chrono::steady_clock::now();
  const harness::Outcome outcome = harness::runCommand(command);
  const Nanoseconds elapsed = std::chrono::steady_clock::now() - start;
  if (outcome.status != 0) {
    throw std::runtime_error(fmt::format("{} exited with {}: {}", launcher, outcome.status, outcome.errors));
  }
  if (race.timing == Timing::WholeProcess) {
    return {.time = elapsed, .checksum = outcome.output};
  }
  size_t timeLength = 0;
  const Nanoseconds reported(std::stod(outcome.output, &timeLength));
  return {.time = reported, .checksum = outcome.output.substr(timeLength)};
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
