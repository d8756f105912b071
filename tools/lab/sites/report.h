#pragma once

// The reports for the terminal.

#include <string>

#include "tools/lab/sites/ranking.h"

namespace shunt::lab::sites {

struct ReportOptions {
  Filter filter{.included = {}, .excluded = {}, .kind = SiteKind::Dispatched};
  Ranking ranking;
  size_t top = 10;  // sites in each group
};

std::string reportSites(const SiteLog& log, const ReportOptions& options);

// The sites whose score, state or prediction differs, the largest change of score first. Code may have been edited in
// between: the nth call of a target in a method is taken for the same site, wherever it has moved.
std::string reportChanges(const SiteLog& before, const SiteLog& after, const ReportOptions& options);

}  // namespace shunt::lab::sites
