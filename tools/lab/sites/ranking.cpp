#include "tools/lab/sites/ranking.h"

#include <algorithm>
#include <tuple>

namespace shunt::lab::sites {
namespace {

bool isWithin(std::string_view method, std::string_view scope) {
  scope = scope.substr(0, scope.find_last_not_of(".*") + 1);
  if (scope.empty() || method == scope) {
    return true;
  }
  return method.starts_with(scope) && std::string_view(".$/#").find(method[scope.size()]) != std::string_view::npos;
}

}  // namespace

bool Filter::accepts(const SiteLog& log, const Site& site) const {
  const std::string method = log.holderOf(site).name + "." + log.methods[site.method].name;
  const auto holdsSite = [&](const std::string& scope) { return isWithin(method, scope); };
  return kind.value_or(site.kind) == site.kind && (included.empty() || std::ranges::any_of(included, holdsSite)) &&
         std::ranges::none_of(excluded, holdsSite);
}

uint64_t Ranking::score(const Site& site) const {
  switch (measure) {
    case Measure::LookupsOnC2:
      return site.lookupsOnC2;
    case Measure::LookupsOnShunt:
      return site.outcomes.miss + site.outcomes.table;
    case Measure::Classes:
      return site.receivers.size();
    case Measure::Calls:
      break;
  }
  return site.calls;
}

Owner Ranking::groupOf(const SiteLog& log, const Site& site) const {
  return groupsByOwner ? log.holderOf(site).owner : Owner::User;
}

SiteList rankSites(const SiteLog& log, const Filter& filter, const Ranking& ranking) {
  SiteList sites;
  for (const Site& site : log.sites) {
    if (filter.accepts(log, site)) {
      sites.push_back(&site);
    }
  }
  const auto weight = [&](const Site* site) {
    const int group = static_cast<int>(ranking.groupOf(log, *site));
    return std::tuple(-group, ranking.score(*site), site->calls, site->receivers.size(), log.sites.data() - site);
  };
  std::ranges::sort(sites, std::greater(), weight);
  return sites;
}

}  // namespace shunt::lab::sites
