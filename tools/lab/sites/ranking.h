#pragma once

#include <optional>
#include <vector>

#include "tools/lab/common/words.h"
#include "tools/lab/sites/site_log.h"

namespace shunt::lab::sites {

struct Filter {
  // Each is a package with those below it, a class with its nested classes, or a method. None means all.
  Words included;
  Words excluded;
  std::optional<SiteKind> kind;

  bool accepts(const SiteLog& log, const Site& site) const;
};

enum class Measure : uint8_t {
  Calls,
  LookupsOnC2,
  LookupsOnShunt,  // misses, and calls through the tables
  Classes,
};

struct Ranking {
  Measure measure = Measure::Calls;
  bool groupsByOwner = true;

  uint64_t score(const Site& site) const;

  // All sites are in one group unless they are grouped by owner.
  Owner groupOf(const SiteLog& log, const Site& site) const;
};

using SiteList = std::vector<const Site*>;

// The first group first, and in a group the highest score. Equal scores go by calls.
SiteList rankSites(const SiteLog& log, const Filter& filter, const Ranking& ranking);

}  // namespace shunt::lab::sites
