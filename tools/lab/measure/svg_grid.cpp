#include "tools/lab/measure/svg_grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/lab/common/html.h"
#include "tools/lab/common/text.h"

namespace shunt::lab::measure {
namespace {

constexpr double kWidth = 1000;
constexpr double kCellHeight = 290;
constexpr double kLineHeight = 18;
constexpr double kMargin = 12;
constexpr double kRoomForY = 56;
constexpr double kRoomForTitle = 28;
constexpr double kRoomForX = 42;
constexpr double kCharacterWidth = 6.6;  // on average
constexpr double kSwatchWidth = 24;
constexpr double kGap = 5;

constexpr double kHeadroom = 1.15;
constexpr size_t kMostTicks = 9;

Values multiplesOfPowers(const Values& factors, double low, double high) {
  Values multiples;
  for (int exponent = static_cast<int>(std::floor(std::log10(low))); std::pow(10, exponent) <= high; exponent++) {
    for (const double factor : factors) {
      if (const double value = factor * std::pow(10, exponent); value >= low && value <= high) {
        multiples.push_back(value);
      }
    }
  }
  return multiples;
}

// Whatever bytes a program's names have, the SVG must stay XML.
std::string svgText(const std::string& text) {
  return escapeHtml(printable(text));
}

}  // namespace

void LogScale::include(double value) {
  least_ = std::min(least_, value);
  most_ = std::max(most_, value);
}

double LogScale::low() const {
  return (most_ == 0 ? 1 : least_) / kHeadroom;
}

double LogScale::high() const {
  return (most_ == 0 ? 1 : most_) * kHeadroom;
}

double LogScale::fractionOf(double value) const {
  return std::log(std::clamp(value, low(), high()) / low()) / std::log(high() / low());
}

Values LogScale::ticks() const {
  for (const Values& factors : {Values{1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8}, Values{1, 2, 3, 5, 7}, Values{1, 2, 5}}) {
    if (Values ticks = multiplesOfPowers(factors, low(), high()); ticks.size() <= kMostTicks) {
      return ticks;
    }
  }
  return multiplesOfPowers({1}, low(), high());
}

std::vector<Tick> ticksOf(const LogScale& scale) {
  std::vector<Tick> ticks;
  for (const double value : scale.ticks()) {
    ticks.push_back({.fraction = scale.fractionOf(value), .label = fmt::format("{:g}", value)});
  }
  return ticks;
}

SvgGrid::SvgGrid(Layout layout, const std::vector<LineStyle>& legend) : layout_(std::move(layout)) {
  addLegend(legend);
}

void SvgGrid::addLegend(const std::vector<LineStyle>& styles) {
  double x = kRoomForY;
  legendHeight_ = kMargin + kMargin;
  for (const LineStyle& style : styles) {
    const double width = kSwatchWidth + kGap + (style.name.size() * kCharacterWidth) + kSwatchWidth;
    if (x > kRoomForY && x + width > kWidth) {
      x = kRoomForY;
      legendHeight_ += kLineHeight;
    }
    add(svgLine(x, legendHeight_ - kGap, x + kSwatchWidth, legendHeight_ - kGap,
                strokeOf(style) + " stroke-width='3'"));
    addText(x + kSwatchWidth + kGap, legendHeight_, style.name, "");
    x += width;
  }
}

void SvgGrid::addText(double x, double y, const std::string& text, std::string_view attributes) {
  add(fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>", x, y, attributes, svgText(text)));
}

double SvgGrid::bottomOf(size_t panels) const {
  const size_t rows = (panels + layout_.columns - 1) / layout_.columns;
  return legendHeight_ + kGap + (rows * kCellHeight);
}

Frame SvgGrid::startPanel(const std::string& title) {
  const double cellWidth = (kWidth - kMargin) / layout_.columns;
  const size_t column = panelsDrawn_++ % layout_.columns;
  const Frame frame{.left = (column * cellWidth) + kRoomForY,
                    .top = bottomOf(panelsDrawn_) - kCellHeight + kRoomForTitle,
                    .width = cellWidth - kRoomForY,
                    .height = kCellHeight - kRoomForTitle - kRoomForX};
  // A long title is squeezed to fit.
  const bool fits = title.size() * kCharacterWidth <= frame.width;
  const std::string squeeze =
      fits ? "" : fmt::format(" textLength='{:.0f}' lengthAdjust='spacingAndGlyphs'", frame.width);
  addText(frame.left, frame.top - kGap - 2, title, "font-weight='bold'" + squeeze);
  for (const Tick& tick : layout_.yTicks) {
    const double y = frame.y(tick.fraction);
    add(svgLine(frame.x(0), y, frame.x(1), y, "stroke='#e4e4e4'"));
    addText(frame.left - kGap, y + kGap - 1, tick.label, "text-anchor='end'");
  }
  for (const Tick& tick : layout_.xTicks) {
    const double x = frame.x(tick.fraction);
    add(svgLine(x, frame.y(0), x, frame.y(0) + kGap - 1, "stroke='#999'"));
    addText(x, frame.y(0) + kLineHeight - 2, tick.label, "text-anchor='middle'");
  }
  add(fmt::format("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' fill='none' stroke='#999'/>", frame.left,
                  frame.top, frame.width, frame.height));
  addText(frame.left + (frame.width / 2), frame.y(0) + kRoomForX - kMargin + 2, layout_.xTitle,
          "text-anchor='middle' fill='#555'");
  if (column == 0) {
    // Turned a quarter, so x runs upward.
    addText(-(frame.top + (frame.height / 2)), kMargin + kGap, layout_.yTitle,
            "text-anchor='middle' fill='#555' transform='rotate(-90)'");
  }
  return frame;
}

std::string SvgGrid::finish(const Words& caption) {
  double y = bottomOf(layout_.panels);
  for (const std::string& line : caption) {
    y += kLineHeight;
    addText(kRoomForY, y, line, "fill='#555' font-size='11'");
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {0} {1}' width='{0}' role='img' fill='#222' "
      "font-family='Helvetica, Arial, sans-serif' font-size='12'>\n"
      "<rect width='{0}' height='{1}' fill='white'/>\n{2}</svg>\n",
      kWidth, y + kMargin, body_);
}

std::string svgLine(double x1, double y1, double x2, double y2, std::string_view attributes) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' {}/>", x1, y1, x2, y2, attributes);
}

std::string strokeOf(const LineStyle& style) {
  return fmt::format("stroke='{}'{}", style.colour, style.isDashed ? " stroke-dasharray='5 3'" : "");
}

std::string withTip(const std::string& elements, const std::string& tip) {
  return fmt::format("<g><title>{}</title>{}</g>", svgText(tip), elements);
}

}  // namespace shunt::lab::measure
