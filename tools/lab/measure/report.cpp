#include "tools/lab/measure/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/lab/common/assets.h"
#include "tools/lab/common/html.h"
#include "tools/lab/common/text.h"
#include "tools/lab/measure/lists.h"

namespace shunt::lab::measure {
namespace {

constexpr int kSignificantDigits = 3;
constexpr double kPercent = 100;
constexpr size_t kMostTitlesInNote = 6;
constexpr double kNotableLoad = 0.15;

std::string listOf(const Values& values) {
  Words words(values.size());
  std::ranges::transform(values, words.begin(), formatNumber);
  return fmt::format("{}", fmt::join(words, " "));
}

bool isUnsettled(const Subject& subject) {
  const auto drifts = [](const Sample& sample) { return !sample.series.empty() && !findPhases(sample.series).settled; };
  return 2 * static_cast<size_t>(std::ranges::count_if(subject.samples, drifts)) > subject.samples.size();
}

// Says each thing once, after the subjects that it holds for.
class GroupedNotes {
 public:
  explicit GroupedNotes(const Results& results) : subjectCount_(results.subjects.size()) {}

  void add(const Subject& subject, const std::string& text) {
    const size_t index = indexIn(texts_, text);
    titles_.resize(texts_.size());
    titles_[index].push_back(subject.title());
  }

  Words toWords() const {
    Words notes;
    for (size_t i = 0; i < texts_.size(); i++) {
      notes.push_back(fmt::format("{}\n    {}", texts_[i], describe(titles_[i])));
    }
    return notes;
  }

 private:
  std::string describe(Words titles) const {
    if (titles.size() == subjectCount_ && subjectCount_ > 1) {
      return "On every VM and tier";
    }
    if (titles.size() > kMostTitlesInNote) {
      titles[kMostTitlesInNote - 1] = fmt::format("{} more", titles.size() - kMostTitlesInNote + 1);
      titles.resize(kMostTitlesInNote);
    }
    return fmt::format("On {}", fmt::join(titles, "\n    On "));
  }

  size_t subjectCount_;
  Words texts_;
  std::vector<Words> titles_;
};

std::string describeIntervals(const Results& results) {
  size_t fewest = results.rounds;
  for (const Subject& subject : results.subjects) {
    fewest = subject.samples.empty() ? fewest : std::min(fewest, subject.samples.size());
  }
  if (fewest <= 1) {
    return "One run gives no interval, and six are needed for 95% confidence.";
  }
  const double confidence = medianConfidence(fewest);
  if (confidence < kWantedConfidence) {
    return fmt::format("With {} runs an [interval] has only {:.0f}% confidence, and six are needed for 95%.", fewest,
                       std::floor(confidence * kPercent));
  }
  return "An [interval] has 95% confidence.";
}

std::string keyOf(const Results& results) {
  return "Figures are medians over processes. " + describeIntervals(results) +
         "\nA speed-up above 1 is faster, and \"vs HotSpot\" is over the fastest HotSpot in the same tier.\n";
}

std::string listItems(const Words& texts) {
  std::string items;
  for (const std::string& text : texts) {
    items += fmt::format("<li>{}</li>\n", escapeHtml(text));
  }
  return items;
}

std::string describeLoad(const Results& results) {
  return fmt::format("Busy machine: other work took {:.0f}% of the processors' time, which distorts all figures.",
                     results.otherLoad * kPercent);
}

Words notesOn(const Results& results) {
  const char* remedy = results.experiment == "sweep" ? "--warm-up-ms" : "--calls or --seconds";
  GroupedNotes grouped(results);
  for (const Subject& subject : results.subjects) {
    if (!subject.failure.empty()) {
      grouped.add(subject, "FAILED: the program " + subject.failure);
    }
    for (const std::string& warning : subject.warnings) {
      grouped.add(subject, warning);
    }
    if (isUnsettled(subject)) {
      grouped.add(subject,
                  fmt::format("Not steady: the time still moved by over a tenth at the end. Raise {}.", remedy));
    }
  }
  Words notes = grouped.toWords();
  if (!results.disagreement.empty()) {
    notes.push_back(results.disagreement);
  }
  if (results.otherLoad > kNotableLoad) {
    notes.push_back(describeLoad(results));
  }
  if (results.wasInterrupted) {
    notes.emplace_back("Interrupted: these are the samples that were finished.");
  }
  return notes;
}

std::string withInterval(const Estimate& estimate, std::string_view unit, bool hasInterval) {
  const std::string value = formatNumber(estimate.value).append(unit);
  return hasInterval ? fmt::format("{} [{}, {}]", value, formatNumber(estimate.low), formatNumber(estimate.high))
                     : value;
}

Table factsTable(const Results& results) {
  Table table{.columns = {{"Seed"}, {std::to_string(results.seed)}}};
  for (const Fact& fact : results.facts) {
    table.rows.push_back({fact.name, fact.value});
  }
  return table;
}

}  // namespace

std::string Report::toText(const Results& results) const {
  std::string text;
  for (const Fact& fact : results.facts) {
    text += fact.name == "Command" ? "" : printable(fmt::format("{}: {}", fact.name, fact.value)) + '\n';
  }
  for (const Section& section : sections) {
    text += fmt::format("\n{}\n{}", printable(section.heading), section.table.toText());
  }
  text += sections.empty() ? "" : '\n' + keyOf(results);
  for (const std::string& peak : peaks) {
    text += printable(peak) + '\n';
  }
  for (const std::string& note : notes) {
    text += '\n';
    for (const std::string_view line : splitLines(note)) {
      text += printable(line) + '\n';
    }
  }
  return text;
}

std::string Report::toHtml(const Results& results) const {
  std::string body;
  for (const Figure& figure : figures) {
    body += fmt::format("<h2>{}</h2>\n<p>{}</p>\n{}", escapeHtml(figure.heading), escapeHtml(figure.explanation),
                        figure.svg);
  }
  body += fmt::format("<h2>Figures</h2>\n<p>{}</p>\n", escapeHtml(keyOf(results)));
  for (const Section& section : sections) {
    body += fmt::format("<h3>{}</h3>\n{}", escapeHtml(section.heading), section.table.toHtml());
  }
  return fillTemplate(asset("measure/page.html"), {{"title", escapeHtml(title)},
                                                   {"style", asset("measure/page.css")},
                                                   {"facts", factsTable(results).toHtml()},
                                                   {"body", body},
                                                   {"peaks", listItems(peaks)},
                                                   {"notes", listItems(notes)}});
}

std::string formatNumber(double value) {
  const int wholeDigits = value > 0 ? static_cast<int>(std::floor(std::log10(value))) + 1 : kSignificantDigits;
  return fmt::format("{:.{}f}", value, std::max(0, kSignificantDigits - wholeDigits));
}

std::string medianCell(const Values& values) {
  return values.empty() ? "-" : formatNumber(median(values));
}

std::string intervalCell(const Values& values) {
  if (values.empty()) {
    return "-";
  }
  return (findTwoPeaks(values) ? "*" : "") + withInterval(estimateMedian(values), "", values.size() > 1);
}

std::string speedUpCell(const Values& slower, const Values& faster, int64_t seed) {
  if (slower.empty() || faster.empty()) {
    return "-";
  }
  return withInterval(estimateRatio(slower, faster, seed), "x", slower.size() > 1 && faster.size() > 1);
}

Values fastestHotSpot(const std::vector<const Subject*>& subjects, const std::string& measure) {
  Values fastest;
  for (const Subject* subject : subjects) {
    Values values = subject->valuesOf(measure);
    if (subject->isHotSpot && !values.empty() && (fastest.empty() || median(values) < median(fastest))) {
      fastest = std::move(values);
    }
  }
  return fastest;
}

std::vector<LineStyle> stylesOf(const Results& results) {
  std::vector<LineStyle> styles;
  for (const Subject& subject : results.subjects) {
    if (styleIndex(styles, subject) == styles.size()) {
      const size_t alike = std::ranges::count(styles, subject.isHotSpot, &LineStyle::isDashed);
      styles.push_back(styleOf(subject.labels.at("vm"), subject.isHotSpot, alike));
    }
  }
  return styles;
}

size_t styleIndex(const std::vector<LineStyle>& styles, const Subject& subject) {
  return std::ranges::find(styles, subject.labels.at("vm"), &LineStyle::name) - styles.begin();
}

void addCluster(ClusterPanel& panel, const Subject& subject, const std::string& measure, size_t category,
                size_t style) {
  if (const Values values = subject.valuesOf(measure); !values.empty()) {
    const std::string tip = fmt::format("{}: {}. Processes: {}", subject.title(), intervalCell(values), listOf(values));
    panel.clusters.push_back({.category = category, .style = style, .values = values, .tip = tip});
  }
}

Words captionOf(const Results& results) {
  Words caption{
      "Lower is faster. Small dots are processes, a large dot is their median, and its bar is the confidence "
      "interval. A red ring marks two peaks."};
  for (const Fact& fact : results.facts) {
    if (fact.name == "CPU" || fact.name == "Shunt" || fact.name.starts_with("HotSpot")) {
      caption.push_back(fmt::format("{}: {}", fact.name, fact.value));
    }
  }
  if (results.otherLoad > kNotableLoad) {
    caption.push_back(describeLoad(results));
  }
  return caption;
}

Report startReport(const Results& results, const std::vector<NamedMeasure>& measures) {
  Report report{.title = "shunt-lab " + results.experiment, .notes = notesOn(results)};
  for (const Subject& subject : results.subjects) {
    for (const auto& [measure, name] : measures) {
      if (const std::optional<Peaks> peaks = findTwoPeaks(subject.valuesOf(measure))) {
        report.peaks.push_back(fmt::format("* Two peaks in {} on {}: {} | {}", name, subject.title(),
                                           listOf(peaks->lower), listOf(peaks->upper)));
      }
    }
  }
  return report;
}

}  // namespace shunt::lab::measure
