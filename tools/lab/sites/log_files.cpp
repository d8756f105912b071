#include "tools/lab/sites/log_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "tools/lab/common/text.h"
#include "tools/lab/sites/merge.h"
#include "tools/lab/sites/prediction.h"

namespace shunt::lab::sites {
namespace {

constexpr double kMicrosPerSecond = 1e6;
constexpr std::array kBuildTools{"org.codehaus.plexus.classworlds.", "org.apache.maven.", "org.gradle."};

std::vector<Path> logsIn(const Path& folder) {
  std::vector<Path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    // A VM that is killed as it starts leaves an empty file, which must not hide the logs of the others.
    if (entry.path().extension() == ".jsonl" && !is_empty(entry.path())) {
      files.push_back(entry.path());
    }
  }
  if (files.empty()) {
    throw std::runtime_error(fmt::format("the folder {} holds no site log (*.jsonl)", folder.string()));
  }
  std::ranges::sort(files);
  return files;
}

// A slice belongs to the window that holds its middle, so windows that meet share no call and lose none.
void restrictTo(const TimeWindow& window, SiteLog& log) {
  const double sliceSeconds = static_cast<double>(log.vms.front().slice) / kMicrosPerSecond;
  const auto contains = [&](double seconds) { return seconds >= window.from && seconds < window.to; };
  for (Site& site : log.sites) {
    if (!site.isCounted) {
      continue;
    }
    site.calls = 0;
    site.receivers.clear();
    for (const Activity& activity : site.history) {
      if (contains((activity.slice + 0.5) * sliceSeconds)) {
        site.calls += activity.calls;
        if (activity.klass) {
          site.receivers.push_back({*activity.klass, activity.calls});
        }
      }
    }
    consolidate(site.receivers);
  }
  std::erase_if(log.sites, [&](const Site& site) {
    const auto isInside = [&](const StateChange& change) { return contains(change.time / kMicrosPerSecond); };
    return site.isCounted ? site.calls == 0 : std::ranges::none_of(site.changes, isInside);
  });
}

bool isUnpacked(const LoggedClass& klass) {
  return klass.owner != Owner::Jdk && (klass.origin.ends_with('/') || klass.origin.ends_with(".java"));
}

// Where Maven and Gradle put the jar of each module of a project.
bool isInBuiltJar(const LoggedClass& klass) {
  const std::string_view folder = std::string_view(klass.origin).substr(0, klass.origin.rfind('/'));
  return klass.owner != Owner::Jdk && (folder.ends_with("/target") || folder.ends_with("/build/libs"));
}

// The main class of a build that fails before its tests is the tool's.
bool isBuildTool(const LoggedClass& klass) {
  const auto isIn = [&](std::string_view package) { return klass.name.starts_with(package); };
  return std::ranges::any_of(kBuildTools, isIn);
}

// What was loaded from a folder or a source file is being worked on. If nothing was, the main class's jar is.
void findUsersCode(SiteLog& log) {
  const auto isInMainJar = [&](const LoggedClass& klass) {
    return klass.owner != Owner::Jdk && !isBuildTool(klass) &&
           std::ranges::count(log.vms, klass.origin, &Vm::mainOrigin) > 0;
  };
  const bool anyIsUnpacked = std::ranges::any_of(log.classes, isUnpacked);
  for (LoggedClass& klass : log.classes) {
    if (isInBuiltJar(klass) || (anyIsUnpacked ? isUnpacked(klass) : isInMainJar(klass))) {
      klass.owner = Owner::User;
    }
  }
}

}  // namespace

std::vector<Path> findLogs(const std::vector<Path>& filesAndFolders) {
  std::vector<Path> files;
  std::set<Path> seen;
  for (const Path& path : filesAndFolders) {
    for (const Path& file : is_directory(path) ? logsIn(path) : std::vector{path}) {
      if (seen.insert(is_regular_file(file) ? canonical(file) : file).second) {
        files.push_back(file);
      }
    }
  }
  return files;
}

SiteLog loadLog(const Path& file, Detail detail) {
  if (isProgramFile(file) || (!exists(file) && file.extension() != ".jsonl")) {
    throw std::runtime_error(fmt::format("there is no site log {}. A program to run goes after `--`", file.string()));
  }
  const std::string bytes = readFile(file);
  SiteLog log;
  try {
    log = readSiteLog(bytes, detail);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{} {}", file.string(), error.what()));
  }
  if (!log.vms.front().isComplete) {
    log.warnings.push_back(fmt::format(
        "{} is cut off: its VM was killed or is still running, or the file was shortened. It has the counts "
        "of {} sites; others show only the classes that their caches saw.",
        file.string(), std::ranges::count(log.sites, true, &Site::isCounted)));
  }
  return log;
}

SiteLog loadLogs(const std::vector<Path>& filesAndFolders, Detail detail, const TimeWindow& window) {
  Merger merger;
  for (const Path& file : findLogs(filesAndFolders)) {
    SiteLog log = loadLog(file, detail);
    predictC2(log);
    if (!window.isWholeRun()) {
      restrictTo(window, log);
    }
    for (Site& site : log.sites) {
      site.lookupsOnC2 = countLookupsOnC2(site);
    }
    merger.take(std::move(log));
  }
  SiteLog merged = std::move(merger).result();
  findUsersCode(merged);
  return merged;
}

void printWarnings(const SiteLog& log) {
  for (const std::string& warning : log.warnings) {
    fmt::print(stderr, "Warning: {}\n", printable(warning));
  }
}

}  // namespace shunt::lab::sites
