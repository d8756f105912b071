#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "tools/lab/commands.h"
#include "tools/lab/common/text.h"
#include "tools/lab/measure/lists.h"
#include "tools/lab/measure/outputs.h"
#include "tools/lab/measure/program_timer.h"
#include "tools/lab/measure/rounds.h"
#include "tools/lab/measure/vms.h"

namespace shunt::lab::measure {
namespace {

constexpr const char* kDetails = R"(What follows `--` is a `shunt` command line, and its VM options go to every VM.

Examples:
  shunt-lab compare -- examples/Shapes.java
  shunt-lab compare --html shapes.html --json shapes.json -- examples/Shapes.java
  shunt-lab compare --tier optimized --policy tables,mono,full -- -Xmx1g -jar app.jar input.txt
  shunt-lab compare --options "-XX:InlineCacheSize=2 -XX:-Inline" --no-hotspot -- -cp classes p.Main
  shunt-lab compare --hotspot "$JDK25" --no-warm-up --runs 30 -- Hello.java

The exit status is 1 if a run failed or the outputs differ. docs/measuring.md has the method.)";

constexpr double kMostSeconds = 1e6;
constexpr int kLeastCalls = 2;
constexpr int kMostCalls = 1'000'000;
constexpr int kMostStatus = 255;

// A way to set up one VM, with the words that tell it from the others.
struct Variant {
  std::string name;
  Words options;
};

class CompareCommand final : public Command {
 public:
  Help help() const override {
    return {.name = "compare",
            .summary = "Time a program in the interpreter and in each JIT tier, beside HotSpot",
            .details = kDetails};
  }

  void declare(Options& options) override {
    options.add("--tier", tiers_, "Tiers").valueName("LIST").commaSeparated().oneOf(allTiers);
    options.add("--policy", policies_, "Dispatch policies").valueName("LIST").commaSeparated().oneOf(allPolicies);
    options.add("--options", shuntVariants_, "Also run Shunt with these options; may be repeated").valueName("WORDS");
    options.add("--hotspot-options", hotSpotVariants_, "The same for HotSpot").valueName("WORDS");
    vms_.declare(options);
    options.add("-n,--runs", rounds_, "Runs of each, in a new process").valueName("N").range(1, kMostRounds);
    options.add("--calls", settings_.leastCalls, "For the warm-up, call main at least this often in one VM")
        .valueName("N")
        .range(kLeastCalls, kMostCalls);
    options.add("--seconds", settings_.leastSeconds, "... and go on for this long, up to 2000 calls")
        .valueName("S")
        .range(0, kMostSeconds);
    options.add("--no-warm-up", settings_.skipsWarmUp, "Do not repeat main: time only whole runs and start-up");
    options.add("--input", settings_.input, "The program's standard input").valueName("FILE");
    options.add("--status", settings_.expectedStatus, "The program's exit status, if it is not 0")
        .valueName("N")
        .range(0, kMostStatus);
    options.add("--ignore-output", settings_.ignoresOutput, "Do not check that all runs print the same");
    options.add("--timeout", settings_.timeoutSeconds, "Seconds after which a run is taken to hang")
        .valueName("S")
        .range(0, kMostSeconds);
    options.add("--seed", seed_, "Seed of the runs' order and of the bootstrap").valueName("N");
    outputs_.declare(options);
  }

  int run(const Words& rest) override {
    const JavaProgram program = JavaProgram::parse(rest);
    refuseTierOptions(program.vmOptions);
    outputs_.checkWritable();
    checkInput();
    const std::vector<Vm> vms = vms_.find();
    Results results{.experiment = "compare",
                    .seed = seed_,
                    .rounds = rounds_,
                    .facts = describeSetting(vms),
                    .subjects = subjectsOn(vms)};
    results.facts.push_back({"Method", describeMethod()});

    ProgramTimer timer(program, settings_);
    runRounds(results, [&](size_t index) { return timer.measure(results.subjects[index]); });
    results.disagreement = timer.disagreement();
    if (outputs_.wantsTraces()) {
      traceAll(timer, results);
    }
    return outputs_.publish(results);
  }

 private:
  void checkInput() {
    if (settings_.input.empty()) {
      settings_.input = "/dev/null";
    } else if (!std::filesystem::is_regular_file(settings_.input)) {
      throw std::runtime_error(fmt::format("--input {} is not a file that every run can read", settings_.input));
    }
  }

  std::vector<Variant> variantsOf(const Vm& vm) const {
    std::vector<Variant> plain;
    if (vm.isHotSpot) {
      // The program's command line may have options that only Shunt knows.
      plain.push_back({vm.name, {"-XX:+IgnoreUnrecognizedVMOptions"}});
    } else if (policies_.empty()) {
      plain.push_back({vm.name, {}});
    }
    for (const std::string& policy : vm.isHotSpot ? Words{} : withoutRepeats(policies_)) {
      plain.push_back({vm.name + " " + policy, {"-XX:Dispatch=" + policy}});
    }
    std::vector<Variant> variants = plain;
    for (const std::string& text : withoutRepeats(vm.isHotSpot ? hotSpotVariants_ : shuntVariants_)) {
      const Words options = splitArguments(text);
      refuseTierOptions(options);
      for (const Variant& base : plain) {
        variants.push_back({fmt::format("{} {}", base.name, text), base.options + options});
      }
    }
    return variants;
  }

  std::vector<Subject> subjectsOn(const std::vector<Vm>& vms) const {
    std::vector<Subject> subjects;
    for (const std::string& tier : inOrderOf(allTiers, tiers_)) {
      for (const Vm& vm : vms) {
        for (const Variant& variant : variantsOf(vm)) {
          subjects.push_back({.labels = {{"vm", variant.name}, {"tier", tier}},
                              .isHotSpot = vm.isHotSpot,
                              .command = Words{vm.launcher, tierOption(tier)} + variant.options});
        }
      }
    }
    return subjects;
  }

  std::string describeMethod() const {
    const std::string repeats =
        fmt::format("main repeated at least {} times and for {} s", settings_.leastCalls, settings_.leastSeconds);
    return fmt::format("{} interleaved runs; {}; outputs {}", rounds_,
                       settings_.skipsWarmUp ? "main not repeated" : repeats,
                       settings_.ignoresOutput ? "ignored" : "compared");
  }

  static void traceAll(ProgramTimer& timer, Results& results) {
    try {
      for (Subject& subject : results.subjects) {
        if (subject.failure.empty()) {
          timer.trace(subject);
        }
      }
    } catch (const Interrupted&) {
      results.wasInterrupted = true;
    }
  }

  Words tiers_ = allTiers;
  Words policies_;
  Words shuntVariants_;
  Words hotSpotVariants_;
  VmChoice vms_;
  int rounds_ = 10;
  int64_t seed_ = 1;
  ProgramTimer::Settings settings_;
  Outputs outputs_;
};

}  // namespace
}  // namespace shunt::lab::measure

std::unique_ptr<shunt::lab::Command> shunt::lab::makeCompareCommand() {
  return std::make_unique<measure::CompareCommand>();
}
