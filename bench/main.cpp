#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <span>
#include <string_view>

#include "bench/race.h"
#include "bench/width.h"
#include "tools/lab/measure/kernel.h"
#include "tools/lab/measure/vms.h"

namespace shunt::bench {
namespace {

using namespace lab::measure;

constexpr const char* kInterpreter = "-Xint";
constexpr const char* kBaseline = "-XX:TieredStopAtLevel=1";
constexpr int64_t kSeed = 1;

constexpr std::array kPatterns{"Areas", "Commands",    "Composition", "Digests",        "Iterators", "MixedKeys",
                               "Moves", "PhaseChange", "Relinked",    "TemplateMethod", "Tokens"};

// On both sides of each cliff: one class, the two that HotSpot's caches know, the size of Shunt's, and far beyond.
std::vector<CallSite> dispatchingSites() {
  std::vector<CallSite> sites;
  for (const char* instruction : {"virtual", "interface"}) {
    for (const int classes : {1, 2, 3, 8, 32}) {
      sites.push_back({.instruction = instruction, .classes = classes});
    }
    for (const int classes : {3, 8, 32}) {
      sites.push_back({.instruction = instruction, .classes = classes, .order = "random"});
    }
  }
  return sites;
}

Race invokeRace(const CallSite& site, const std::string& tier, std::string_view policy) {
  const Words options{tierOption(tier), fmt::format("-DwarmUpMillis={}", warmUpMillisOf(tier))};
  return {.name = fmt::format("invoke/{}/{}/{}/{}/{}", tier, site.instruction, site.classes, site.order, policy),
          .program = site.program(kSeed),
          .shuntOptions = options + Words{fmt::format("-XX:Dispatch={}", policy)},
          .hotSpotOptions = options};
}

void addInvokeRaces(std::vector<Race>& races, const std::string& tier) {
  for (const CallSite& site :
       {CallSite{"static"}, CallSite{"special"}, CallSite{"dynamic"}, CallSite{"handle"}, CallSite{"handle", 8}}) {
    races.push_back(invokeRace(site, tier, "full"));
  }
  for (const CallSite& site : dispatchingSites()) {
    for (const std::string& policy : allPolicies) {
      races.push_back(invokeRace(site, tier, policy));
    }
  }
}

// A crossing costs what the two mixed rows take beyond the two plain ones.
void addCrossingRaces(std::vector<Race>& races) {
  const auto add = [&](std::string_view name, const Words& shuntOptions, const Words& hotSpotOptions) {
    races.push_back({.name = fmt::format("crossing/{}", name),
                     .program = {"CrossingKernel"},
                     .shuntOptions = shuntOptions,
                     .hotSpotOptions = hotSpotOptions});
  };
  const Words interpretedCaller{kBaseline, "-XX:-UseOnStackReplacement"};
  const Words notInlined{kBaseline, "-XX:-Inline"};
  add("interpreted-to-interpreted", {kInterpreter}, {kInterpreter});
  add("interpreted-to-compiled", interpretedCaller, interpretedCaller);
  add("compiled-to-interpreted", {kBaseline, "-XX:-Inline", "-XX:BaselineCallThreshold=1000000000"},
      {kBaseline, "-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,CrossingKernel::callee"});
  add("compiled-to-compiled", notInlined, notInlined);
}

// Each JDK's own javac compiles the kernels.
Words compilerProgram() {
  Words program{"com.sun.tools.javac.Main", "-d", SHUNT_BENCH_CLASSES "-recompiled"};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(SHUNT_SOURCE_DIR "/bench/java")) {
    if (entry.path().extension() == ".java") {
      program.push_back(entry.path());
    }
  }
  return program;
}

Race startRace(std::string_view name, const Words& program) {
  return {.name = fmt::format("start/{}", name),
          .program = program,
          .shuntOptions = {},
          .hotSpotOptions = {},
          .timing = Timing::WholeProcess};
}

std::vector<Race> allRaces() {
  std::vector<Race> races{startRace("hello", {"StartHello"}), startRace("lambda", {"StartLambda"}),
                          startRace("source", {SHUNT_SOURCE_DIR "/examples/tutorial/Hiding.java"}),
                          startRace("javac", compilerProgram())};
  addCrossingRaces(races);
  for (const std::string& tier : allTiers) {
    addInvokeRaces(races, tier);
  }
  // While HotSpot's heap still grows, a pattern that allocates times the kernel's page faults.
  const Words settledHeap{"-Xmx256m", "-DwarmUpMillis=1200"};
  for (const char* pattern : kPatterns) {
    races.push_back({.name = fmt::format("pattern/{}", pattern),
                     .program = {"PatternKernel", pattern},
                     .shuntOptions = settledHeap,
                     .hotSpotOptions = settledHeap});
  }
  addWidthRaces(races);
  return races;
}

}  // namespace
}  // namespace shunt::bench

// Google Benchmark takes its own options. The other arguments are `java` launchers to race, besides JDK 17's.
int main(int argc, char** argv) {
  using namespace shunt::bench;
  benchmark::Initialize(&argc, argv);
  Words hotSpots{SHUNT_HOST_JDK "/bin/java"};
  for (const std::string_view argument : std::span(argv + 1, argv + argc)) {
    if (argument.starts_with('-')) {
      fmt::print(stderr, "Unknown option {}: see --help\n", argument);
      return 2;
    }
    hotSpots.emplace_back(argument);
  }
  for (const Race& race : allRaces()) {
    registerRace(race, hotSpots);
  }
  const size_t count = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return count == 0 || anyRaceFailed() ? 1 : 0;
}
