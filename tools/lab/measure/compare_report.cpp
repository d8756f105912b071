#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "tools/lab/measure/lists.h"
#include "tools/lab/measure/report.h"

namespace shunt::lab::measure {
namespace {

using namespace measures;

constexpr size_t kCurveColumns = 2;

const std::vector<NamedMeasure> timedMeasures{{kWhole, "whole run"}, {kStartUp, "start-up"}, {kSteady, "steady state"}};

// The marks' styles, in the order of these kinds.
const Words changeKinds{"baseline", "optimized", "discarded"};
const std::vector<LineStyle> markStyles{{"compiled by the baseline JIT or C1", "#e69f00"},
                                        {"compiled by the optimizing JIT or C2", "#0072b2"},
                                        {"optimized code discarded", "#d00000"}};

bool isLibraryMethod(const std::string& method) {
  constexpr std::array kPrefixes{"java.", "javax.", "jdk.", "sun.", "lab.Repeater"};
  return std::ranges::any_of(kPrefixes, [&](const char* prefix) { return method.starts_with(prefix); });
}

class CompareReporter {
 public:
  explicit CompareReporter(const Results& results) : results_(results) {}

  Report report() const {
    Report report = startReport(results_, timedMeasures);
    if (!has(kWhole)) {
      return report;
    }
    report.figures.push_back({"Times", "", timesChart().toSvg()});
    report.sections.push_back({"Whole run: from the start of the process to its exit", wholeTable()});
    if (has(kSteady)) {
      report.sections.push_back({"Steady state: one call of main, late among many in one VM", steadyTable()});
      report.figures.push_back(
          {"Warm-up",
           "Each step is one call of main. Grey curves are the timed processes. The black one logged its compilations, "
           "which are marked below it: tall marks are the program's own methods, and faint ones the class library's. "
           "Point at a mark for its method.",
           warmUpChart().toSvg()});
    }
    report.sections.push_back({"Start-up: a VM that loads the main class and exits", timesTable(kStartUp)});
    return report;
  }

 private:
  bool has(const char* measure) const {
    return std::ranges::any_of(results_.subjects, [&](const Subject& each) { return !each.valuesOf(measure).empty(); });
  }

  std::vector<const Subject*> sharing(const std::string& label, const Subject& subject) const {
    std::vector<const Subject*> found;
    for (const Subject& other : results_.subjects) {
      if (other.labels.at(label) == subject.labels.at(label)) {
        found.push_back(&other);
      }
    }
    return found;
  }

  // The speed-up of a tier is over the lowest one of the same VM, and that of a variant over the first of its VM.
  Table timesTable(const char* measure) const {
    const Subject& first = results_.subjects.front();
    const bool hasTiers = sharing("vm", first).size() > 1;
    const std::vector<const Subject*> firstTier = sharing("tier", first);
    const auto hotSpots = static_cast<size_t>(std::ranges::count(firstTier, true, &Subject::isHotSpot));
    const bool hasVariants = firstTier.size() - hotSpots > 1;

    Table table{.columns = {{"tier"}, {"VM"}}};
    for (const Subject& subject : results_.subjects) {
      table.rows.push_back({subject.labels.at("tier"), subject.labels.at("vm")});
    }
    addColumn(table, "ms", [&](const Subject& subject) {
      return subject.samples.empty() && !subject.failure.empty() ? "failed" : intervalCell(subject.valuesOf(measure));
    });
    const auto speedUpOver = [&](const Subject& base, const Subject& subject) {
      return &base == &subject ? "" : speedUpCell(base.valuesOf(measure), subject.valuesOf(measure), results_.seed);
    };
    if (hasTiers) {
      addColumn(table, "vs " + first.labels.at("tier"),
                [&](const Subject& subject) { return speedUpOver(*sharing("vm", subject).front(), subject); });
    }
    if (hasVariants) {
      addColumn(table, "vs " + first.labels.at("vm"), [&](const Subject& subject) {
        return subject.isHotSpot ? "" : speedUpOver(*sharing("tier", subject).front(), subject);
      });
    }
    if (hotSpots > 0) {
      addColumn(table, "vs HotSpot", [&](const Subject& subject) {
        const Values theirs = fastestHotSpot(sharing("tier", subject), measure);
        return subject.isHotSpot ? "" : speedUpCell(theirs, subject.valuesOf(measure), results_.seed);
      });
    }
    return table;
  }

  void addColumn(Table& table, const std::string& title, const std::function<std::string(const Subject&)>& cell) const {
    table.columns.push_back({title, Align::Right});
    for (size_t i = 0; i < results_.subjects.size(); i++) {
      table.rows[i].push_back(cell(results_.subjects[i]));
    }
  }

  void addMedians(Table& table, const std::string& title, const char* measure) const {
    addColumn(table, title, [&](const Subject& subject) { return medianCell(subject.valuesOf(measure)); });
  }

  Table wholeTable() const {
    Table table = timesTable(kWhole);
    addMedians(table, "compiler ms", kCompiler);
    addMedians(table, "GC ms", kCollector);
    addMedians(table, "MiB", kPeakMemory);
    return table;
  }

  Table steadyTable() const {
    Table table = timesTable(kSteady);
    addMedians(table, "first call ms", kFirstCall);
    addMedians(table, "warm-up ms", kWarmUp);
    return table;
  }

  ClusterChart timesChart() const {
    ClusterChart chart{.xTitle = "tier", .yTitle = "ms", .styles = stylesOf(results_), .caption = captionOf(results_)};
    for (const auto& [measure, name] : timedMeasures) {
      ClusterPanel panel{.title = name};
      for (const Subject& subject : results_.subjects) {
        addCluster(panel, subject, measure, indexIn(chart.categories, subject.labels.at("tier")),
                   styleIndex(chart.styles, subject));
      }
      if (!panel.clusters.empty()) {
        chart.panels.push_back(panel);
      }
    }
    chart.columns = chart.panels.size();
    return chart;
  }

  static std::vector<Mark> marksOf(const Trace& trace) {
    std::vector<Mark> marks;
    for (const TierChange& change : trace.changes) {
      const size_t style = std::ranges::find(changeKinds, change.kind) - changeKinds.begin();
      const bool isFaint = isLibraryMethod(change.method);
      if (style < changeKinds.size()) {
        const std::string tip = fmt::format("{} ms, {}: {}", formatNumber(change.time), change.kind, change.method);
        marks.push_back({.time = timeInCalls(trace, change.time), .style = style, .isFaint = isFaint, .tip = tip});
      }
    }
    return marks;
  }

  // A curve leaves out the moments between two calls, so its marks must too.
  static double timeInCalls(const Trace& trace, double time) {
    double sum = 0;
    for (const Call& call : trace.calls) {
      sum += std::clamp(time, call.start, call.end) - call.start;
    }
    return sum;
  }

  CurveChart warmUpChart() const {
    CurveChart chart{.xTitle = "ms spent in main so far",
                     .yTitle = "ms per call of main",
                     .markStyles = markStyles,
                     .columns = kCurveColumns};
    for (const Subject& subject : results_.subjects) {
      CurvePanel panel{.title = subject.title(), .marks = marksOf(subject.trace)};
      for (const Sample& sample : subject.samples) {
        panel.faintCurves.push_back(sample.series);
      }
      for (const Call& call : subject.trace.calls) {
        panel.boldCurve.push_back(call.end - call.start);
      }
      chart.panels.push_back(std::move(panel));
    }
    return chart;
  }

  const Results& results_;
};

}  // namespace

Report compareReport(const Results& results) {
  return CompareReporter(results).report();
}

}  // namespace shunt::lab::measure
