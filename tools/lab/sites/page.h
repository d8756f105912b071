#pragma once

#include <string>
#include <vector>

#include "tools/lab/common/files.h"
#include "tools/lab/sites/log_files.h"
#include "tools/lab/sites/ranking.h"

namespace shunt::lab::sites {

struct PageOptions {
  Filter filter;  // the page has every kind of site, and starts by showing the filter's
  Ranking ranking;
  TimeWindow window;
  std::vector<Path> sourceRoots;
};

// One HTML file that needs no other. Its data is laid out for page/model.js.
std::string makePage(const SiteLog& log, const PageOptions& options);

}  // namespace shunt::lab::sites
