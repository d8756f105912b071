#include <fmt/format.h>

#include <algorithm>

#include "tools/lab/commands.h"
#include "tools/lab/common/text.h"
#include "tools/lab/sites/log_files.h"
#include "tools/lab/sites/names.h"
#include "tools/lab/sites/page.h"
#include "tools/lab/sites/recording.h"
#include "tools/lab/sites/report.h"

namespace shunt::lab::sites {
namespace {

constexpr double kMostSeconds = 1e9;
constexpr int kMostRows = 1'000'000'000;

// By the values of Measure.
constexpr std::array<std::string_view, 4> kMeasureNames = {"calls", "c2", "lookups", "classes"};

template <typename Enum>
std::optional<Enum> valueNamed(const auto& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

class SitesCommand final : public Command {
 public:
  Help help() const override {
    return {"sites", "Show what the call sites of a program saw, and what HotSpot would make of them",
            "Examples:\n"
            "  shunt-lab sites -- -cp classes p.Main      run a program\n"
            "  shunt-lab sites --rank c2                  read the last `shunt-lab record`\n"
            "  shunt-lab sites --html sites.html a.jsonl  write a page of a saved log\n"
            "  shunt-lab sites --diff site-logs/1         compare the last recording with the first"};
  }

  void declare(Options& options) override {
    options.add("logs", logs_, "Saved logs, or folders of them, to add up").valueName("LOG");
    options.add("--rank", rank_, "What comes first")
        .valueName("BY")
        .oneOf({kMeasureNames.begin(), kMeasureNames.end()});
    options.add("--top", top_, "Sites to show of your code, of libraries and of the JDK")
        .valueName("N")
        .range(1, kMostRows);
    options.add("--mixed", isMixed_, "Rank all code together");
    options.add("--kind", kind_, "Which sites")
        .valueName("KIND")
        .oneOf(Words(kKindNames.begin(), kKindNames.end()) + Words{"all"});
    options.add("--package", included_, "Only sites in this package, class or method")
        .valueName("NAME")
        .commaSeparated();
    options.add("--exclude", excluded_, "No sites in this package, class or method").valueName("NAME").commaSeparated();
    options.add("--from", from_, "Count calls from this time after the VM's start")
        .valueName("SECONDS")
        .range(0, kMostSeconds);
    options.add("--to", to_, "Count calls up to this time").valueName("SECONDS").range(0, kMostSeconds);
    options.add("--diff", before_, "Show what changed since this log or folder").valueName("LOG");
    options.add("--html", page_, "Also write a self-contained page").valueName("FILE");
    options.add("--source-path", sourcePaths_, "Folders of sources for the page, separated by colons")
        .valueName("PATH");
    options.add("--save", keptLog_, "Keep the log of the program that is run").valueName("FILE");
  }

  int run(const Words& rest) override {
    if (to_ <= from_) {
      throw std::runtime_error("--to must be later than --from");
    }
    if (!page_.empty()) {
      checkReportFile("--html", page_);
    }
    std::vector<Path> roots = sourceRoots();
    std::optional<SiteLog> before;
    if (!before_.empty()) {
      before = loadLogs({before_}, Detail::Sites, window());
      printWarnings(*before);
    }
    const LogSource source(logs_, rest, {}, keptLog_);
    if (source.sourceFile()) {
      roots.push_back(*source.sourceFile());
    }
    const SiteLog log = loadLogs(source.logs(), page_.empty() ? Detail::Sites : Detail::Listings, window());
    printWarnings(log);
    const ReportOptions report = reportOptions();
    std::string text = before ? reportChanges(*before, log, report) : reportSites(log, report);
    // The file comes first, so that a closed pipe does not cost it.
    if (!page_.empty()) {
      writeFile(page_, makePage(log, {report.filter, report.ranking, window(), roots}));
      text += fmt::format("\nWrote {}.\n", page_);
    }
    fmt::print("{}", text);
    return passOnStatus("the program", source.status());
  }

 private:
  std::vector<Path> sourceRoots() const {
    std::vector<Path> roots;
    for (std::string_view list : sourcePaths_) {
      while (!list.empty()) {
        const std::string_view root = takeUntil(list, ':');
        if (!is_directory(roots.emplace_back(root.empty() ? "." : root))) {
          throw std::runtime_error(fmt::format("{} in --source-path is not a folder", root));
        }
      }
    }
    return roots;
  }

  TimeWindow window() const { return {from_, to_}; }

  ReportOptions reportOptions() const {
    return {.filter = {included_, excluded_, valueNamed<SiteKind>(kKindNames, kind_)},
            .ranking = {*valueNamed<Measure>(kMeasureNames, rank_), !isMixed_},
            .top = static_cast<size_t>(top_)};
  }

  Words logs_;
  std::string rank_ = "calls";
  int top_ = 10;
  bool isMixed_ = false;
  std::string kind_ = "dispatched";
  Words included_;
  Words excluded_;
  double from_ = TimeWindow().from;
  double to_ = TimeWindow().to;
  std::string before_;
  std::string page_;
  Words sourcePaths_;
  std::string keptLog_;
};

}  // namespace
}  // namespace shunt::lab::sites

std::unique_ptr<shunt::lab::Command> shunt::lab::makeSitesCommand() {
  return std::make_unique<sites::SitesCommand>();
}
