#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "tools/lab/measure/lists.h"
#include "tools/lab/measure/report.h"

namespace shunt::lab::measure {
namespace {

using measures::kNanosPerCall;

constexpr size_t kMostColumns = 3;

struct Axis {
  const char* label;
  const char* title;
  const char* phrase;  // names a panel's value of it
  bool isNumeric = false;
};

// The first of these that varies runs along x, and the others make panels.
constexpr std::array kAxes{Axis{"classes", "receiver classes", "classes {}", true},
                           Axis{"position", "position of the interface", "position {}", true},
                           Axis{"pollution", "classes that polluted the profile", "polluted by {}", true},
                           Axis{"instruction", "instruction", "{}"},
                           Axis{"order", "order of the receivers", "{} order"},
                           Axis{"tier", "tier", "{}"}};

// The subjects of one table and one panel, by their category along x.
struct Group {
  std::string title;
  std::map<size_t, std::vector<const Subject*>> rows;
};

class SweepReporter {
 public:
  explicit SweepReporter(const Results& results) : results_(results), styles_(stylesOf(results)) {
    const auto* varying = std::ranges::find_if(kAxes, [&](const Axis& axis) { return valuesOf(axis).size() > 1; });
    x_ = varying == kAxes.end() ? &kAxes.front() : varying;
    categories_ = valuesOf(*x_);
    Words titles;
    for (const Subject& subject : results.subjects) {
      const size_t index = indexIn(titles, titleOf(subject));
      groups_.resize(titles.size());
      groups_[index].title = titles[index];
      groups_[index].rows[indexIn(categories_, subject.labels.at(x_->label))].push_back(&subject);
    }
  }

  Report report() const {
    Report report = startReport(results_, {{kNanosPerCall, "ns per call"}});
    if (std::ranges::all_of(results_.subjects, [](const Subject& subject) { return subject.samples.empty(); })) {
      return report;
    }
    report.figures.push_back({"The cost of a call", "Point at a dot for its figures.", chart().toSvg()});
    for (const Group& group : groups_) {
      report.sections.push_back({"Nanoseconds per call: " + group.title, tableOf(group)});
    }
    return report;
  }

 private:
  // Numbers are in order, even if a call without receivers brought its own.
  Words valuesOf(const Axis& axis) const {
    Words values;
    for (const Subject& subject : results_.subjects) {
      indexIn(values, subject.labels.at(axis.label));
    }
    if (axis.isNumeric) {
      std::ranges::sort(values, {}, [](const std::string& digits) { return std::pair(digits.size(), digits); });
    }
    return values;
  }

  std::string titleOf(const Subject& subject) const {
    Words phrases;
    for (const char* label : {"tier", "instruction", "order", "classes", "position", "pollution"}) {
      const Axis* axis = std::ranges::find(kAxes, std::string_view(label), &Axis::label);
      if (axis != x_ && !subject.isPlainIn(label)) {
        phrases.push_back(fmt::format(fmt::runtime(axis->phrase), subject.labels.at(label)));
      }
    }
    return fmt::format("{}", fmt::join(phrases, ", "));
  }

  // The speed-up is that of the last Shunt column, which has the most elaborate policy.
  Table tableOf(const Group& group) const {
    Table table{.columns = {{x_->label, Align::Right}}};
    for (const LineStyle& style : styles_) {
      table.columns.push_back({style.name, Align::Right});
    }
    const size_t shunts = std::ranges::count(styles_, false, &LineStyle::isDashed);
    const bool hasSpeedUp = shunts > 0 && shunts < styles_.size();
    if (hasSpeedUp) {
      table.columns.push_back({styles_[shunts - 1].name + " vs HotSpot", Align::Right});
    }
    for (const auto& [category, subjects] : group.rows) {
      Words& row = table.rows.emplace_back(table.columns.size());
      row.front() = categories_[category];
      for (const Subject* subject : subjects) {
        const Values values = subject->valuesOf(kNanosPerCall);
        const size_t style = styleIndex(styles_, *subject);
        row[style + 1] = values.empty() && !subject->failure.empty() ? "failed" : intervalCell(values);
        if (hasSpeedUp && style == shunts - 1) {
          row.back() = speedUpCell(fastestHotSpot(subjects, kNanosPerCall), values, results_.seed);
        }
      }
    }
    return table;
  }

  ClusterChart chart() const {
    // Tiers vary fastest among the panels, so each gets a column.
    const size_t tiers = x_ == &kAxes.back() ? 1 : valuesOf(kAxes.back()).size();
    ClusterChart chart{.xTitle = x_->title,
                       .yTitle = "ns per call",
                       .categories = categories_,
                       .styles = styles_,
                       .columns = tiers > 1 ? tiers : std::min(groups_.size(), kMostColumns),
                       .caption = captionOf(results_)};
    for (const Group& group : groups_) {
      ClusterPanel& panel = chart.panels.emplace_back(ClusterPanel{.title = group.title});
      for (const auto& [category, subjects] : group.rows) {
        for (const Subject* subject : subjects) {
          addCluster(panel, *subject, kNanosPerCall, category, styleIndex(styles_, *subject));
        }
      }
    }
    return chart;
  }

  const Results& results_;
  const std::vector<LineStyle> styles_;
  const Axis* x_;
  Words categories_;
  std::vector<Group> groups_;
};

}  // namespace

Report sweepReport(const Results& results) {
  return SweepReporter(results).report();
}

}  // namespace shunt::lab::measure
