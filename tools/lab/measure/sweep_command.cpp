#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "tools/lab/commands.h"
#include "tools/lab/common/assets.h"
#include "tools/lab/common/java_program.h"
#include "tools/lab/measure/kernel.h"
#include "tools/lab/measure/lists.h"
#include "tools/lab/measure/outputs.h"
#include "tools/lab/measure/rounds.h"
#include "tools/lab/measure/vms.h"

namespace shunt::lab::measure {
namespace {

constexpr const char* kDetails =
    R"(Every combination of the lists is measured, and the default takes about three minutes.
A list of numbers may hold ranges, as in 1-10,16. Options after `--` go to Shunt alone.

Examples:
  shunt-lab sweep --html sweep.html
  shunt-lab sweep --tier optimized --instruction virtual,interface --classes 1-10 --order skewed
  shunt-lab sweep --tier baseline --policy poly --cache-size 2,4,8,16 --order cyclic
  shunt-lab sweep --policy tables,full --classes 16 --order cyclic --position 1,2,4,8,16,32
  shunt-lab sweep --tier optimized --classes 1 --order cyclic --pollute 0,1,2,8,16
  shunt-lab sweep --instruction static,special,virtual,interface,dynamic,handle --classes 1 --order cyclic
  shunt-lab sweep --policy tables --position 32 -- -XX:ItableSearch=binary

The exit status is 1 if a run failed or two checksums differ. docs/measuring.md has the method.)";

constexpr int kMostClasses = 64;
constexpr int kMostMillis = 600'000;
constexpr size_t kMostPoints = 20'000;
constexpr int kMeasureMillis = 60;
constexpr int kRounds = 6;  // the fewest that give a median's interval 95% confidence
constexpr int kTimeoutSeconds = 60;

const Words allInstructions{"static", "special", "virtual", "interface", "dynamic", "handle"};
const Words allOrders{"cyclic", "skewed", "random"};

// Expands ranges like 1-4, and sorts.
std::vector<int> toNumbers(const std::string& option, const Words& items, int least) {
  std::vector<int> numbers;
  for (const std::string& item : items) {
    const auto parse = [&](const std::string& digits) {
      const bool isNumber = !digits.empty() && digits.size() <= 2 && std::ranges::all_of(digits, ::isdigit);
      return isNumber ? std::stoi(digits) : -1;
    };
    const int first = parse(item.substr(0, item.find('-')));
    const int last = parse(item.substr(item.find('-') + 1));
    if (first < least || last < first || last > kMostClasses) {
      throw std::runtime_error(
          fmt::format("{}: \"{}\" is not a number or a range from {} to {}", option, item, least, kMostClasses));
    }
    for (int number = first; number <= last; number++) {
      indexIn(numbers, number);
    }
  }
  std::ranges::sort(numbers);
  return numbers;
}

bool hasReceivers(const std::string& instruction) {
  return instruction == "virtual" || instruction == "interface" || instruction == "handle";
}

// A VM as one line of the chart has it.
struct Contender {
  Subject::Labels labels;
  const Vm* vm;
  Words options;
};

class SweepCommand final : public Command {
 public:
  Help help() const override {
    return {.name = "sweep",
            .summary = "Time one call site over receiver counts, dispatch policies and tiers, beside HotSpot",
            .details = kDetails};
  }

  void declare(Options& options) override {
    const auto addList = [&](const std::string& name, Words& target, const std::string& help) {
      return options.add(name, target, help).valueName("LIST").commaSeparated();
    };
    addList("--instruction", instructions_, "Ways to call").oneOf(allInstructions);
    addList("--classes", classes_, "Receiver classes at the site, up to 64");
    addList("--order", orders_, "Orders of the receivers").oneOf(allOrders);
    addList("--position", positions_, "Places of the called interface among its class's, up to 64");
    addList("--pollute", pollutions_, "Other classes that make the site hot first, and never come again");
    addList("--policy", policies_, "Dispatch policies").oneOf(allPolicies);
    addList("--cache-size", cacheSizes_, "Inline cache sizes for poly and full, up to 64; the VM's own is 8");
    addList("--tier", tiers_, "Tiers").oneOf(allTiers);
    vms_.declare(options);
    options.add("-n,--runs", rounds_, "Processes for each point").valueName("N").range(1, kMostRounds);
    options.add("--warm-up-ms", warmUpMillis_, "Warm-up of each process; by default 20, 60 or 200, by tier")
        .valueName("MS")
        .range(1, kMostMillis);
    options.add("--measure-ms", measureMillis_, "Measuring time of each process").valueName("MS").range(1, kMostMillis);
    options.add("--timeout", timeoutSeconds_, "Further seconds after which a process is taken to hang")
        .valueName("S")
        .range(0, kMostMillis);
    options.add("--seed", seed_, "Seed of the receivers' order, the runs' order and the bootstrap").valueName("N");
    outputs_.declare(options);
  }

  int run(const Words& rest) override {
    checkShuntOptions(rest);
    outputs_.checkWritable();
    const std::vector<CallSite> sites = allSites();
    const std::vector<Vm> vms = vms_.find();
    Results results{.experiment = "sweep",
                    .seed = seed_,
                    .rounds = rounds_,
                    .facts = describeSetting(vms),
                    .subjects = subjectsOf(sites, contendersOn(vms, rest))};
    results.facts.push_back(
        {"Method", fmt::format("{} interleaved processes for each point, each measured for {} ms after its warm-up",
                               rounds_, measureMillis_)});

    const TemporaryFolder folder;
    const Path jar = unpackLabJar(folder);
    runRounds(results, [&](size_t index) { return measure(results.subjects[index], jar, results.disagreement); });
    return outputs_.publish(results);
  }

 private:
  static void checkShuntOptions(const Words& options) {
    refuseTierOptions(options);
    for (const std::string& option : options) {
      if (!option.starts_with('-')) {
        throw std::runtime_error(option + " is not a VM option. sweep runs its own kernel, and compare your program");
      }
      if (option.starts_with("-XX:Dispatch=") || option.starts_with("-XX:InlineCacheSize=")) {
        throw std::runtime_error(option + " would override an axis: use --policy or --cache-size");
      }
    }
  }

  // The receivers' axes do not apply to a call without receivers.
  std::vector<CallSite> allSites() const {
    std::vector<CallSite> sites;
    for (const std::string& instruction : withoutRepeats(instructions_)) {
      std::vector<CallSite> variants{{.instruction = instruction}};
      if (hasReceivers(instruction)) {
        vary(variants, &CallSite::order, withoutRepeats(orders_));
        vary(variants, &CallSite::pollution, toNumbers("--pollute", pollutions_, 0));
        vary(variants, &CallSite::position, toNumbers("--position", positions_, 1));
        vary(variants, &CallSite::classes, toNumbers("--classes", classes_, 1));
      }
      sites.insert(sites.end(), variants.begin(), variants.end());
    }
    return sites;
  }

  template <typename Value>
  static void vary(std::vector<CallSite>& sites, Value CallSite::* axis, const std::vector<Value>& values) {
    std::vector<CallSite> varied;
    for (CallSite site : sites) {
      for (const Value& value : values) {
        site.*axis = value;
        varied.push_back(site);
      }
    }
    sites = std::move(varied);
  }

  std::vector<Contender> contendersOn(const std::vector<Vm>& vms, const Words& shuntOptions) const {
    std::vector<Contender> contenders;
    const auto add = [&](const Vm& vm, const std::string& name, const std::string& policy, const std::string& size,
                         const Words& options) {
      contenders.push_back({{{"vm", name}, {"policy", policy}, {"cache_size", size}}, &vm, options});
    };
    const std::vector<int> sizes = toNumbers("--cache-size", cacheSizes_, 1);
    const Words policiesWithSize = inOrderOf(Words{"poly", "full"}, policies_);
    if (!sizes.empty() && policiesWithSize.empty()) {
      throw std::runtime_error("--cache-size applies to the policies poly and full, and --policy names neither");
    }
    for (const std::string& policy : inOrderOf(allPolicies, policies_)) {
      const Words options = Words{"-XX:Dispatch=" + policy} + shuntOptions;
      if (sizes.empty() || std::ranges::count(policiesWithSize, policy) == 0) {
        add(vms.front(), "Shunt " + policy, policy, "", options);
        continue;
      }
      for (const int size : sizes) {
        add(vms.front(), fmt::format("Shunt {} {}", policy, size), policy, std::to_string(size),
            options + Words{fmt::format("-XX:InlineCacheSize={}", size)});
      }
    }
    for (const Vm& vm : std::span(vms).subspan(1)) {
      add(vm, vm.name, "", "", {});
    }
    return contenders;
  }

  std::vector<Subject> subjectsOf(const std::vector<CallSite>& sites, const std::vector<Contender>& contenders) const {
    const Words tiers = inOrderOf(allTiers, tiers_);
    if (const size_t points = sites.size() * contenders.size() * tiers.size(); points > kMostPoints) {
      throw std::runtime_error(fmt::format("the lists make {} points, and the limit is {}", points, kMostPoints));
    }
    std::vector<Subject> subjects;
    for (const CallSite& site : sites) {
      for (const std::string& tier : tiers) {
        for (const Contender& contender : contenders) {
          subjects.push_back(subjectOf(site, tier, contender));
        }
      }
    }
    return subjects;
  }

  Subject subjectOf(const CallSite& site, const std::string& tier, const Contender& contender) const {
    Subject::Labels labels = contender.labels;
    labels.insert({{"tier", tier},
                   {"instruction", site.instruction},
                   {"order", site.order},
                   {"classes", std::to_string(site.classes)},
                   {"position", std::to_string(site.position)},
                   {"pollution", std::to_string(site.pollution)}});
    const Words launch{contender.vm->launcher, tierOption(tier), fmt::format("-DwarmUpMillis={}", warmUpMillis(tier)),
                       fmt::format("-DmeasureMillis={}", measureMillis_)};
    return {.labels = labels,
            .isHotSpot = contender.vm->isHotSpot,
            .command = launch + contender.options + site.program(seed_)};
  }

  int warmUpMillis(const std::string& tier) const { return warmUpMillis_ > 0 ? warmUpMillis_ : warmUpMillisOf(tier); }

  Sample measure(const Subject& subject, const Path& jar, std::string& disagreement) {
    const std::chrono::milliseconds planned(warmUpMillis(subject.labels.at("tier")) + measureMillis_);
    const ProcessResult result = runProcess(
        subject.command, {.timeout = planned + Seconds(timeoutSeconds_), .environment = {"CLASSPATH=" + jar.string()}});
    if (!result.succeeded()) {
      throw std::runtime_error(describeFailure(result));
    }
    const KernelReport report = KernelReport::parse(result.output);
    const Words site(std::ranges::find(subject.command, CallSite::kMainClass), subject.command.end());
    const auto& [firstTitle, firstChecksum] =
        checksums_.try_emplace(site, subject.title(), report.checksum).first->second;
    if (report.checksum != firstChecksum && disagreement.empty()) {
      disagreement = fmt::format("The checksums differ.\n    {}: {}\n    {}: {}", firstTitle, firstChecksum,
                                 subject.title(), report.checksum);
    }
    return {.values = {{measures::kNanosPerCall, median(report.windows)}}, .series = report.windows};
  }

  Words instructions_{"interface"};
  Words classes_{"1", "2", "3", "8", "9", "16", "64"};
  Words orders_{"cyclic", "random"};
  Words positions_{"1"};
  Words pollutions_{"0"};
  Words policies_{"tables", "mono", "full"};
  Words cacheSizes_;
  Words tiers_ = allTiers;
  VmChoice vms_;
  int rounds_ = kRounds;
  int warmUpMillis_ = 0;
  int measureMillis_ = kMeasureMillis;
  double timeoutSeconds_ = kTimeoutSeconds;
  int64_t seed_ = 1;
  Outputs outputs_;
  // For each site, who computed its checksum first, and what that was.
  std::map<Words, std::pair<std::string, std::string>> checksums_;
};

}  // namespace
}  // namespace shunt::lab::measure

std::unique_ptr<shunt::lab::Command> shunt::lab::makeSweepCommand() {
  return std::make_unique<measure::SweepCommand>();
}
