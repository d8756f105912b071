#pragma once

#include <string>
#include <vector>

#include "tools/lab/common/table.h"
#include "tools/lab/measure/chart.h"
#include "tools/lab/measure/results.h"

// Results as people read them, in the terminal or on a page.
namespace shunt::lab::measure {

struct Report {
  struct Section {
    std::string heading;
    Table table;
  };

  struct Figure {
    std::string heading;
    std::string explanation;
    std::string svg;
  };

  std::string title;
  std::vector<Figure> figures{};  // the first is the main one
  std::vector<Section> sections{};
  Words peaks{};  // the processes behind each * in the tables
  Words notes{};

  std::string toText(const Results& results) const;
  std::string toHtml(const Results& results) const;
};

Report compareReport(const Results& results);
Report sweepReport(const Results& results);

// The rest is what those two share.

// To three significant digits, or more in front of the point.
std::string formatNumber(double value);

// The cells of a table. Each is "-" if there are no values.
std::string medianCell(const Values& values);
std::string intervalCell(const Values& values);  // with a * for two peaks
std::string speedUpCell(const Values& slower, const Values& faster, int64_t seed);

// The values of the HotSpot among the subjects whose median is least.
Values fastestHotSpot(const std::vector<const Subject*>& subjects, const std::string& measure);

// One for each "vm" label, in order. `styleIndex` finds a subject's.
std::vector<LineStyle> stylesOf(const Results& results);
size_t styleIndex(const std::vector<LineStyle>& styles, const Subject& subject);

// Unless the subject has no values.
void addCluster(ClusterPanel& panel, const Subject& subject, const std::string& measure, size_t category, size_t style);

// What a chart that stands alone must say of its machine and VMs.
Words captionOf(const Results& results);

struct NamedMeasure {
  const char* measure;
  const char* name;
};

// With the two peaks in each of the measures, and the notes: failures, warnings, and times that had not settled.
Report startReport(const Results& results, const std::vector<NamedMeasure>& measures);

}  // namespace shunt::lab::measure
