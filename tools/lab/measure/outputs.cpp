#include "tools/lab/measure/outputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <set>
#include <stdexcept>

#include "tools/lab/common/files.h"
#include "tools/lab/common/process.h"
#include "tools/lab/measure/report.h"

namespace shunt::lab::measure {
namespace {

constexpr int kInterruptedStatus = kSignalStatusBase + SIGINT;

int statusOf(const Results& results) {
  if (results.wasInterrupted) {
    return kInterruptedStatus;
  }
  const bool anyFailed =
      std::ranges::any_of(results.subjects, [](const Subject& each) { return !each.failure.empty(); });
  return anyFailed || !results.disagreement.empty() ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace

void Outputs::declare(Options& options) {
  options.add("--html", html_, "Write a page with the charts and tables").valueName("FILE");
  options.add("--svg", svg_, "Write the main chart alone").valueName("FILE");
  options.add("--json", json_, "Write all samples; `shunt-lab report` reads them").valueName("FILE");
  options.add("--csv", csv_, "Write a row for each measure of each run").valueName("FILE");
}

void Outputs::checkWritable() const {
  std::set<Path> paths;
  for (const std::string& path : {html_, svg_, json_, csv_}) {
    if (path.empty()) {
      continue;
    }
    checkOutputFile(path);
    if (!paths.insert(std::filesystem::absolute(path).lexically_normal()).second) {
      throw std::runtime_error(path + " is named for two outputs");
    }
  }
}

void Outputs::checkThatTheyKeep(const Path& results) const {
  for (const std::string& path : {html_, svg_, csv_}) {
    if (std::error_code absent; equivalent(Path(path), results, absent)) {
      throw std::runtime_error(path + " holds the results, so name another file to write");
    }
  }
}

int Outputs::publish(const Results& results) const {
  const Report report = results.experiment == "sweep" ? sweepReport(results) : compareReport(results);
  // Neither a full disk nor a closed pipe may cost the other outputs, so the files come first, and each on its own.
  Words errors;
  const auto write = [&](const std::string& path, const auto& contents) {
    try {
      if (!path.empty()) {
        writeFile(path, contents());
      }
    } catch (const std::runtime_error& error) {
      errors.emplace_back(error.what());
    }
  };
  write(json_, [&] { return toJson(results); });
  write(csv_, [&] { return toCsv(results); });
  write(html_, [&] { return report.toHtml(results); });
  write(svg_, [&] {
    return report.figures.empty() ? throw std::runtime_error("no run finished, so there is no chart for " + svg_)
                                  : report.figures.front().svg;
  });
  fmt::print("{}", report.toText(results));
  if (!errors.empty()) {
    throw std::runtime_error(errors.front());
  }
  return statusOf(results);
}

}  // namespace shunt::lab::measure
