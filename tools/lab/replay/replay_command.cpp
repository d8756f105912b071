#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tools/lab/commands.h"
#include "tools/lab/common/csv.h"
#include "tools/lab/common/table.h"
#include "tools/lab/common/text.h"
#include "tools/lab/replay/scoring.h"
#include "tools/lab/sites/log_files.h"
#include "tools/lab/sites/names.h"
#include "tools/lab/sites/recording.h"

namespace shunt::lab::replay {
namespace {

using sites::groupDigits;
using sites::SiteLog;

constexpr int kLargestSize = 1 << 30;
constexpr int kMostSites = 1'000'000'000;
constexpr const char* kNoOrderMessage =
    "the order of receivers was not recorded. Use -XX:SiteOrder=PATTERN, or `shunt-lab record --order PATTERN`";

struct Candidate {
  const PolicyKind* kind;
  size_t size;
};

// A score for each candidate.
using Scores = std::vector<Score>;

std::string perCall(double amount, const Score& score) {
  return fmt::format("{:.2f}", amount / static_cast<double>(std::max<uint64_t>(score.calls(), 1)));
}

// The scores of any number of VMs. Each starts with empty caches.
class Results {
 public:
  explicit Results(std::vector<Candidate> candidates)
      : candidates_(std::move(candidates)), total_(candidates_.size()) {}

  bool isEmpty() const { return bySite_.empty(); }

  void add(const SiteLog& log, const Trace& trace) {
    std::vector<Scores*> sites;
    for (const sites::Site* site : trace.sites()) {
      const sites::LoggedMethod& method = log.methods[site->method];
      const std::string name =
          fmt::format("{}.{}{}@{}", log.holderOf(*site).name, method.name, method.descriptor, site->bci);
      SiteScores& entry = bySite_[name];
      entry.label = sites::siteLabel(log, *site) + " -> " + sites::targetLabel(*site);
      entry.scores.resize(candidates_.size());
      sites.push_back(&entry.scores);
    }
    for (size_t i = 0; i < candidates_.size(); i++) {
      const std::vector<Score> scores = trace.score(*candidates_[i].kind->make(candidates_[i].size));
      for (size_t site = 0; site < scores.size(); site++) {
        (*sites[site])[i] += scores[site];
        total_[i] += scores[site];
      }
    }
  }

  // The total, and the sites with the most calls.
  std::string toText(size_t siteCount) const {
    std::string text =
        fmt::format("{} calls at {} {}\n{}", groupDigits(total_.front().calls()), groupDigits(bySite_.size()),
                    bySite_.size() == 1 ? "site" : "sites", tableOf(total_));
    std::vector<const SiteScores*> sites;
    sites.reserve(bySite_.size());
    for (const auto& [name, site] : bySite_) {
      sites.push_back(&site);
    }
    std::ranges::sort(sites, std::greater(), [](const SiteScores* site) {
      return std::pair(site->scores.front().calls(), std::string_view(site->label));
    });
    sites.resize(std::min(sites.size(), siteCount));
    for (const SiteScores* site : sites) {
      text += fmt::format("\n{} calls at {}\n{}", groupDigits(site->scores.front().calls()), printable(site->label),
                          tableOf(site->scores));
    }
    return text;
  }

  std::string toCsv() const {
    std::string csv = csvRow({"site", "label", "policy", "size", "calls", "hits", "misses", "table", "compares"});
    for (const auto& [name, site] : bySite_) {
      for (size_t i = 0; i < candidates_.size(); i++) {
        const Score& score = site.scores[i];
        csv += csvRow({name, site.label, std::string(candidates_[i].kind->name), std::to_string(candidates_[i].size),
                       std::to_string(score.calls()), std::to_string(score.hits), std::to_string(score.misses),
                       std::to_string(score.tables), std::to_string(score.compares)});
      }
    }
    return csv;
  }

 private:
  struct SiteScores {
    std::string label;
    Scores scores;
  };

  std::string tableOf(const Scores& scores) const {
    Table table{{{"Policy"}}};
    for (const char* title : {"Size", "Hit rate", "Hits", "Misses", "Table", "Compares per call"}) {
      table.columns.push_back({title, Align::Right});
    }
    for (size_t i = 0; i < candidates_.size(); i++) {
      const Score& score = scores[i];
      table.rows.push_back({std::string(candidates_[i].kind->name), std::to_string(candidates_[i].size),
                            perCall(100.0 * score.hits, score) + "%", groupDigits(score.hits),
                            groupDigits(score.misses), groupDigits(score.tables), perCall(score.compares, score)});
    }
    return table.toText();
  }

  std::vector<Candidate> candidates_;
  Scores total_;
  std::map<std::string, SiteScores> bySite_;
};

// Says whether the recording accounts for what the VM's own caches did.
std::string compareWithVm(const SiteLog& log, const Trace& trace) {
  const sites::Vm& vm = log.vms.front();
  if (log.order.reachedLimit) {
    return fmt::format("VM {} stopped recording the order at -XX:SiteOrderLimit, so later calls are not scored.\n",
                       vm.pid);
  }
  if (!vm.isComplete || vm.cacheSize == 0) {
    return "";
  }
  const Trace::Check check = trace.checkAgainstVm();
  const std::string counted =
      fmt::format("The caches of VM {} (append, size {}) had {} hits and {} misses", vm.pid, vm.cacheSize,
                  groupDigits(check.counted.hits), groupDigits(check.counted.misses));
  if (check.differingSites == 0) {
    return counted + ". Replaying the calls that reached them gives the same.\n";
  }
  return fmt::format("{}, but replaying the calls that reached them gives {} and {}; {} sites differ.\n", counted,
                     groupDigits(check.replayed.hits), groupDigits(check.replayed.misses), check.differingSites);
}

class ReplayCommand final : public Command {
 public:
  Help help() const override {
    std::string details = "Policies:\n";
    for (const PolicyKind& kind : policyKinds()) {
      details += fmt::format("  {:<11}{} (sizes {})\n", kind.name, kind.description, fmt::join(kind.usualSizes, ", "));
    }
    return {"replay", "Score inline-cache policies on the order of a program's receivers",
            details +
                "\nExamples:\n"
                "  shunt-lab replay --site 'p.Main.*' --save order.jsonl -- -cp classes p.Main\n"
                "  shunt-lab replay --policy lru,append --size 2,3 --csv scores.csv order.jsonl"};
  }

  void declare(Options& options) override {
    Words names;
    for (const PolicyKind& kind : policyKinds()) {
      names.emplace_back(kind.name);
    }
    options.add("logs", logs_, "Saved logs that hold an order, or folders of them").valueName("LOG");
    options.add("--site", patterns_, "Sites like p.Main.total, p.Main.total:14, p.Main.total@21 or p.*")
        .valueName("PATTERN")
        .commaSeparated();
    options.add("--policy", policies_, "Only these").valueName("NAME").commaSeparated().oneOf(names);
    options.add("--size", sizes_, "Entries in a cache").valueName("N").commaSeparated().range(1, kLargestSize);
    options.add("--top", siteCount_, "Also score this many of the hottest sites alone")
        .valueName("N")
        .range(0, kMostSites);
    options.add("--csv", csv_, "Write the scores of every site").valueName("FILE");
    options.add("--save", keptLog_, "Keep the log of the program that is run").valueName("FILE");
  }

  int run(const Words& rest) override {
    if (!csv_.empty()) {
      sites::checkReportFile("--csv", csv_);
    }
    const sites::LogSource source(logs_, rest, sites::orderOption(patterns_), keptLog_);
    Results results(candidates());
    std::string comparisons;
    bool hasOrder = false;
    for (const Path& file : sites::findLogs(source.logs())) {
      const SiteLog log = sites::loadLog(file, sites::Detail::Order);
      sites::printWarnings(log);
      hasOrder |= !log.order.calls.empty();
      if (const Trace trace(log, patterns_); !trace.sites().empty()) {
        results.add(log, trace);
        comparisons += compareWithVm(log, trace);
      }
    }
    if (results.isEmpty()) {
      throw std::runtime_error(hasOrder || !rest.empty() ? noMatchMessage() : kNoOrderMessage);
    }
    if (!csv_.empty()) {
      writeFile(csv_, results.toCsv());
    }
    fmt::print("{}\n{}", results.toText(siteCount_), comparisons);
    return sites::passOnStatus("the program", source.status());
  }

 private:
  std::string noMatchMessage() const {
    return fmt::format(
        "no virtual or interface call was recorded at {}. A pattern names a method with its package and class, like "
        "p.Main.total or p.Main.*",
        fmt::join(patterns_, " or "));
  }

  std::vector<Candidate> candidates() const {
    std::vector<Candidate> all;
    for (const PolicyKind& kind : policyKinds()) {
      if (!policies_.empty() && std::ranges::count(policies_, kind.name) == 0) {
        continue;
      }
      for (const size_t size : sizes_.empty() ? kind.usualSizes : std::vector<size_t>(sizes_.begin(), sizes_.end())) {
        all.push_back({&kind, size});
      }
    }
    return all;
  }

  Words logs_;
  Words patterns_{"*"};
  Words policies_;
  std::vector<int> sizes_;
  int siteCount_ = 0;
  std::string csv_;
  std::string keptLog_;
};

}  // namespace
}  // namespace shunt::lab::replay

std::unique_ptr<shunt::lab::Command> shunt::lab::makeReplayCommand() {
  return std::make_unique<replay::ReplayCommand>();
}
