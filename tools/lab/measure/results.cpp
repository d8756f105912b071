#include "tools/lab/measure/results.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "tools/lab/common/csv.h"
#include "tools/lab/common/text.h"

namespace shunt::lab::measure {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sample, round, values, series)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TierChange, time, kind, method)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Call, start, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trace, calls, changes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Subject, labels, isHotSpot, command, samples, failure, warnings, trace)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fact, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Results, experiment, seed, rounds, facts, subjects, otherLoad, wasInterrupted,
                                   disagreement)

namespace {

constexpr const char* kFormat = "shunt-lab results";
constexpr int kVersion = 1;
constexpr double kLongestTime = 1e15;

void require(bool holds, const std::string& otherwise) {
  if (!holds) {
    throw std::runtime_error(otherwise);
  }
}

// What the tables and charts rely on.
void checkSubject(const Subject& subject, const std::string& experiment) {
  const Words siteLabels{"policy", "cache_size", "instruction", "order", "classes", "position", "pollution"};
  const Words labels = Words{"vm", "tier"} + (experiment == "sweep" ? siteLabels : Words{});
  const auto isPresent = [&](const std::string& label) { return subject.labels.contains(label); };
  require(subject.labels.size() == labels.size() && std::ranges::all_of(labels, isPresent),
          fmt::format("a subject's labels are not {}", fmt::join(labels, ", ")));
  Values times;
  for (const Sample& sample : subject.samples) {
    times.insert(times.end(), sample.series.begin(), sample.series.end());
  }
  for (const char* measure : {measures::kNanosPerCall, measures::kWhole, measures::kStartUp, measures::kSteady}) {
    std::ranges::copy(subject.valuesOf(measure), std::back_inserter(times));
  }
  for (const Call& call : subject.trace.calls) {
    times.push_back(call.end - call.start);
  }
  require(std::ranges::all_of(times, [](double time) { return time > 0 && time < kLongestTime; }),
          fmt::format("a time of {} is out of range", subject.title()));
}

}  // namespace

Values Subject::valuesOf(const std::string& measure) const {
  Values found;
  for (const Sample& sample : samples) {
    if (sample.values.contains(measure)) {
      found.push_back(sample.values.at(measure));
    }
  }
  return found;
}

bool Subject::isPlainIn(const std::string& label) const {
  return (label == "position" && labels.at(label) == "1") || (label == "pollution" && labels.at(label) == "0");
}

std::string Subject::title() const {
  std::string text = labels.at("vm") + ", " + labels.at("tier");
  if (labels.contains("instruction")) {
    text += fmt::format(", {}, {}", labels.at("instruction"), labels.at("order"));
    for (const char* label : {"classes", "position", "pollution"}) {
      text += isPlainIn(label) ? "" : fmt::format(", {} {}", label, labels.at(label));
    }
  }
  return text;
}

void Subject::warn(const std::string& warning) {
  if (std::ranges::count(warnings, warning) == 0) {
    warnings.push_back(warning);
  }
}

std::string toJson(const Results& results) {
  nlohmann::json json = results;
  json["format"] = kFormat;
  json["version"] = kVersion;
  return json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

Results resultsFromJson(std::string_view text) {
  try {
    const auto json = nlohmann::json::parse(text);
    require(json.is_object() && json.value("format", "") == kFormat, "it is not from the --json of compare or sweep");
    const int version = json.at("version");
    require(version == kVersion,
            fmt::format("its format has version {}, and this shunt-lab reads version {}", version, kVersion));
    auto results = json.get<Results>();
    require(results.experiment == "compare" || results.experiment == "sweep", "its experiment is unknown");
    for (const Subject& subject : results.subjects) {
      checkSubject(subject, results.experiment);
    }
    return results;
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(fmt::format("it is not whole JSON in the format of --json: {}", causeOf(error)));
  }
}

std::string toCsv(const Results& results) {
  // Each row carries the facts, because comment lines are not CSV and rows get pooled with other files' rows.
  Words factNames{"format_version", "seed"};
  Words factValues{std::to_string(kVersion), std::to_string(results.seed)};
  for (const Fact& fact : results.facts) {
    factNames.push_back(fact.name);
    factValues.push_back(fact.value);
  }
  std::string csv;
  for (const Subject& subject : results.subjects) {
    Words labelNames;
    Words labels;
    for (const auto& [name, value] : subject.labels) {
      labelNames.push_back(name);
      labels.push_back(value);
    }
    if (csv.empty()) {
      csv = csvRow(labelNames + Words{"round", "measure", "value", "failure"} + factNames);
    }
    for (const Sample& sample : subject.samples) {
      for (const auto& [measure, value] : sample.values) {
        csv += csvRow(labels + Words{std::to_string(sample.round), measure, fmt::format("{}", value), ""} + factValues);
      }
    }
    if (!subject.failure.empty()) {
      csv += csvRow(labels + Words{"", "", "", subject.failure} + factValues);
    }
  }
  return csv;
}

}  // namespace shunt::lab::measure
