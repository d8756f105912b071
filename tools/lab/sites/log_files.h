#pragma once

#include <limits>
#include <vector>

#include "tools/lab/common/files.h"
#include "tools/lab/sites/log_reader.h"

namespace shunt::lab::sites {

// In seconds since each VM started.
struct TimeWindow {
  double from = 0;
  double to = std::numeric_limits<double>::infinity();

  bool isWholeRun() const { return from == 0 && to == std::numeric_limits<double>::infinity(); }
};

// A folder stands for the .jsonl files in it. Each file comes once, however often it is named.
std::vector<Path> findLogs(const std::vector<Path>& filesAndFolders);

// The log of one VM. Errors and warnings name the file.
SiteLog loadLog(const Path& file, Detail detail);

// All the logs as one, with predictions and owners, and counting only the calls in the window.
SiteLog loadLogs(const std::vector<Path>& filesAndFolders, Detail detail, const TimeWindow& window = {});

void printWarnings(const SiteLog& log);

}  // namespace shunt::lab::sites
