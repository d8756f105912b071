#pragma once

#include <limits>
#include <string>
#include <vector>

#include "tools/lab/measure/chart.h"

// What the charts share: the frames, the axes and the legend.
namespace shunt::lab::measure {

class LogScale {
 public:
  void include(double value);

  // From 0 at the low end to 1 at the high one. A value outside is put at the nearer end.
  double fractionOf(double value) const;

  // Round values, not too many.
  Values ticks() const;

 private:
  double low() const;
  double high() const;

  double least_ = std::numeric_limits<double>::infinity();
  double most_ = 0;
};

struct Frame {
  double left;
  double top;
  double width;
  double height;

  double x(double fraction) const { return left + (fraction * width); }
  double y(double fraction) const { return top + ((1 - fraction) * height); }
};

struct Tick {
  double fraction;
  std::string label;
};

std::vector<Tick> ticksOf(const LogScale& scale);

class SvgGrid {
 public:
  struct Layout {
    size_t panels;
    size_t columns;
    std::string xTitle;
    std::string yTitle;
    std::vector<Tick> xTicks;
    std::vector<Tick> yTicks;
  };

  SvgGrid(Layout layout, const std::vector<LineStyle>& legend);

  // Draws the next panel's title and axes.
  Frame startPanel(const std::string& title);

  void add(const std::string& element) { body_ += element + '\n'; }

  std::string finish(const Words& caption);

 private:
  void addLegend(const std::vector<LineStyle>& styles);
  void addText(double x, double y, const std::string& text, std::string_view attributes);
  double bottomOf(size_t panels) const;

  const Layout layout_;
  std::string body_;
  double legendHeight_ = 0;
  size_t panelsDrawn_ = 0;
};

std::string svgLine(double x1, double y1, double x2, double y2, std::string_view attributes);
std::string strokeOf(const LineStyle& style);

// Shows the tip while the pointer is over the elements.
std::string withTip(const std::string& elements, const std::string& tip);

}  // namespace shunt::lab::measure
