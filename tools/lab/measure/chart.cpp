#include "tools/lab/measure/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "tools/lab/measure/svg_grid.h"

namespace shunt::lab::measure {
namespace {

// Okabe and Ito's palette, and greys.
constexpr std::array kShuntColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#b8ab00"};
constexpr std::array kHotSpotColours{"#111111", "#888888", "#6b4423"};

constexpr size_t kMostCategoryLabels = 16;
constexpr double kMostDodge = 7;        // pixels between the clusters of one category
constexpr double kDodgedShare = 0.45;   // of a category's width
constexpr double kMarkHeight = 9;       // one such lane for each style
constexpr double kRoomForMarks = 0.17;  // of a panel's height
constexpr double kLeastStep = 0.7;      // pixels
constexpr int kMostGuides = 60;         // more would hide the curves
// The time axis starts this far below the shortest first call, to show the compilations within it.
constexpr double kLeadIn = 50;

class ClusterPainter {
 public:
  explicit ClusterPainter(const ClusterChart& chart) : chart_(chart) {
    for (const ClusterPanel& panel : chart.panels) {
      for (const Cluster& cluster : panel.clusters) {
        scale_.include(std::ranges::min(cluster.values));
        scale_.include(std::ranges::max(cluster.values));
      }
    }
  }

  std::string paint() const {
    SvgGrid grid({chart_.panels.size(), chart_.columns, chart_.xTitle, chart_.yTitle, categoryTicks(), ticksOf(scale_)},
                 chart_.styles);
    for (const ClusterPanel& panel : chart_.panels) {
      const Frame frame = grid.startPanel(panel.title);
      for (size_t style = 0; style < chart_.styles.size(); style++) {
        grid.add(lineThroughMedians(frame, panel, style));
      }
      for (const Cluster& cluster : panel.clusters) {
        grid.add(withTip(shapesOf(frame, cluster), cluster.tip));
      }
    }
    return grid.finish(chart_.caption);
  }

 private:
  double fractionOf(size_t category) const { return (category + 0.5) / chart_.categories.size(); }

  std::vector<Tick> categoryTicks() const {
    const size_t stride = 1 + (chart_.categories.size() - 1) / kMostCategoryLabels;
    std::vector<Tick> ticks;
    for (size_t i = 0; i < chart_.categories.size(); i += stride) {
      ticks.push_back({.fraction = fractionOf(i), .label = chart_.categories[i]});
    }
    return ticks;
  }

  double xOf(const Frame& frame, const Cluster& cluster) const {
    const double styles = chart_.styles.size();
    const double dodge = std::min(kMostDodge, frame.width / chart_.categories.size() * kDodgedShare / styles);
    return frame.x(fractionOf(cluster.category)) + (dodge * (cluster.style - ((styles - 1) / 2)));
  }

  double yOf(const Frame& frame, double value) const { return frame.y(scale_.fractionOf(value)); }

  // It has a gap where a subject has no samples.
  std::string lineThroughMedians(const Frame& frame, const ClusterPanel& panel, size_t style) const {
    std::string path;
    size_t next = chart_.categories.size();
    for (const Cluster& cluster : panel.clusters) {
      if (cluster.style == style) {
        path += fmt::format("{}{:.1f} {:.1f}", cluster.category == next ? 'L' : 'M', xOf(frame, cluster),
                            yOf(frame, median(cluster.values)));
        next = cluster.category + 1;
      }
    }
    return fmt::format("<path d='{}' fill='none' stroke-width='1.6' {}/>", path, strokeOf(chart_.styles[style]));
  }

  std::string shapesOf(const Frame& frame, const Cluster& cluster) const {
    const char* colour = chart_.styles[cluster.style].colour;
    const double x = xOf(frame, cluster);
    const auto circle = [&](double value, std::string_view attributes) {
      return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' {}/>", x, yOf(frame, value), attributes);
    };
    const Estimate estimate = estimateMedian(cluster.values);
    std::string shapes =
        svgLine(x, yOf(frame, estimate.low), x, yOf(frame, estimate.high), fmt::format("stroke='{}'", colour));
    for (const double value : cluster.values) {
      shapes += circle(value, "r='1.8' opacity='.45'");
    }
    shapes += circle(estimate.value, "r='3'");
    if (findTwoPeaks(cluster.values)) {
      shapes += circle(estimate.value, "r='6' fill='none' stroke='#d00' class='two-peaks'");
    }
    return fmt::format("<g fill='{}'>{}</g>", colour, shapes);
  }

  const ClusterChart& chart_;
  LogScale scale_;
};

class CurvePainter {
 public:
  explicit CurvePainter(const CurveChart& chart) : chart_(chart) {
    for (const CurvePanel& panel : chart.panels) {
      include(panel.boldCurve);
      for (const Values& curve : panel.faintCurves) {
        include(curve);
      }
    }
  }

  std::string paint() const {
    std::vector<Tick> yTicks = ticksOf(durations_);
    for (Tick& tick : yTicks) {
      tick.fraction = aboveMarks(tick.fraction);
    }
    SvgGrid grid({chart_.panels.size(), chart_.columns, chart_.xTitle, chart_.yTitle, ticksOf(times_), yTicks},
                 chart_.markStyles);
    for (const CurvePanel& panel : chart_.panels) {
      const Frame frame = grid.startPanel(panel.title);
      for (const Values& curve : panel.faintCurves) {
        grid.add(fmt::format("<path d='{}' fill='none' stroke='#999' opacity='.4'/>", pathOf(frame, curve)));
      }
      const bool hasGuides = std::ranges::count(panel.marks, false, &Mark::isFaint) <= kMostGuides;
      for (const Mark& mark : panel.marks) {
        grid.add(withTip(shapesOf(frame, mark, hasGuides), mark.tip));
      }
      grid.add(
          fmt::format("<path d='{}' fill='none' stroke='#111' stroke-width='1.6'/>", pathOf(frame, panel.boldCurve)));
    }
    return grid.finish({});
  }

 private:
  static double aboveMarks(double fraction) { return std::lerp(kRoomForMarks, 1, fraction); }

  void include(const Values& curve) {
    if (!curve.empty()) {
      durations_.include(std::ranges::min(curve));
      durations_.include(std::ranges::max(curve));
      times_.include(curve.front() / kLeadIn);
      times_.include(std::reduce(curve.begin(), curve.end()));
    }
  }

  // Calls that end within a pixel of each other are drawn as one, at their mean.
  std::string pathOf(const Frame& frame, const Values& curve) const {
    std::string path;
    double time = 0;
    double drawnTime = 0;
    size_t drawnCalls = 0;
    for (size_t calls = 1; calls <= curve.size(); calls++) {
      time += curve[calls - 1];
      const double x = frame.x(times_.fractionOf(time));
      if (x - frame.x(times_.fractionOf(drawnTime)) >= kLeastStep || calls == curve.size()) {
        const double y = frame.y(aboveMarks(durations_.fractionOf((time - drawnTime) / (calls - drawnCalls))));
        path += path.empty() ? fmt::format("M{:.1f} ", frame.left) : "V";
        path += fmt::format("{:.1f}H{:.1f}", y, x);
        drawnTime = time;
        drawnCalls = calls;
      }
    }
    return path;
  }

  std::string shapesOf(const Frame& frame, const Mark& mark, bool hasGuide) const {
    const double x = frame.x(times_.fractionOf(mark.time));
    const double bottom = frame.y(0) - 2 - (mark.style * (kMarkHeight + 1));
    const std::string stroke = strokeOf(chart_.markStyles[mark.style]);
    if (mark.isFaint) {
      return svgLine(x, bottom, x, bottom - (kMarkHeight / 2), stroke + " opacity='.35'");
    }
    return svgLine(x, bottom, x, bottom - kMarkHeight, stroke + " stroke-width='2.5' class='tier-change'") +
           (hasGuide ? svgLine(x, bottom, x, frame.top, stroke + " opacity='.18'") : "");
  }

  const CurveChart& chart_;
  LogScale times_;
  LogScale durations_;
};

}  // namespace

LineStyle styleOf(const std::string& name, bool isHotSpot, size_t index) {
  const char* colour =
      isHotSpot ? kHotSpotColours[index % kHotSpotColours.size()] : kShuntColours[index % kShuntColours.size()];
  return {.name = name, .colour = colour, .isDashed = isHotSpot};
}

std::string ClusterChart::toSvg() const {
  return ClusterPainter(*this).paint();
}

std::string CurveChart::toSvg() const {
  return CurvePainter(*this).paint();
}

}  // namespace shunt::lab::measure
