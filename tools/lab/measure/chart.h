#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/lab/common/words.h"
#include "tools/lab/measure/statistics.h"

// Grids of plots as SVG that stands alone. Every time axis is logarithmic, so equal ratios look equal.
namespace shunt::lab::measure {

struct LineStyle {
  std::string name;  // for the legend
  const char* colour;
  bool isDashed = false;
};

// A colour-blind reader can tell these apart. HotSpots are dark and dashed.
LineStyle styleOf(const std::string& name, bool isHotSpot, size_t index);

// The processes of one subject: a dot for each, and their median with its interval.
struct Cluster {
  size_t category = 0;
  size_t style = 0;
  Values values;
  std::string tip;
};

struct ClusterPanel {
  std::string title;
  std::vector<Cluster> clusters{};
};

struct ClusterChart {
  std::string xTitle;
  std::string yTitle;
  Words categories{};  // evenly spaced along x
  std::vector<LineStyle> styles{};
  std::vector<ClusterPanel> panels{};
  size_t columns = 1;
  Words caption{};

  std::string toSvg() const;
};

struct Mark {
  double time = 0;
  size_t style = 0;
  bool isFaint = false;
  std::string tip;
};

// A curve is the durations of successive calls. Each is drawn as a level stretch from its start to its end.
struct CurvePanel {
  std::string title;
  std::vector<Values> faintCurves{};
  Values boldCurve{};
  std::vector<Mark> marks{};
};

struct CurveChart {
  std::string xTitle;
  std::string yTitle;
  std::vector<LineStyle> markStyles;
  std::vector<CurvePanel> panels{};
  size_t columns = 1;

  std::string toSvg() const;
};

}  // namespace shunt::lab::measure
