#include "tools/lab/replay/scoring.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "runtime/sitelog/site_patterns.h"
#include "tools/lab/sites/names.h"

namespace shunt::lab::replay {
namespace {

using sites::Site;
using sites::SiteLog;

constexpr std::string_view kPolicyOfVm = "append";

// Numbers things in the order in which they first come.
template <typename Key>
uint32_t numberOf(std::unordered_map<Key, uint32_t>& numbers, const Key& key) {
  return numbers.try_emplace(key, numbers.size()).first->second;
}

void count(Score& score, const Lookup& lookup) {
  score.hits += lookup.served == Served::Hit ? 1 : 0;
  score.misses += lookup.served == Served::Miss ? 1 : 0;
  score.tables += lookup.served == Served::Table ? 1 : 0;
  score.compares += lookup.compares;
}

}  // namespace

Score& Score::operator+=(const Score& more) {
  hits += more.hits;
  misses += more.misses;
  tables += more.tables;
  compares += more.compares;
  return *this;
}

Trace::Trace(const SiteLog& log, const Words& patterns) : log_(log) {
  std::unordered_map<uint32_t, uint32_t> siteNumbers;
  std::unordered_map<std::string_view, uint32_t> selectorNumbers;
  std::unordered_map<sites::ClassIndex, uint32_t> classNumbers;
  const sitelog::SitePatterns chosen(fmt::format("{}", fmt::join(patterns, ",")));
  for (const sites::ReceiverOrder::Key& key : log.order.keys) {
    const Site& site = log.sites[key.site];
    if (!chosen.matches(log.holderOf(site).name, log.methods[site.method].name, site.line, site.bci)) {
      calls_.emplace_back();
      continue;
    }
    const TracedCall call{numberOf(siteNumbers, key.site), numberOf(selectorNumbers, sites::selectorOf(site)),
                          numberOf(classNumbers, key.receiver)};
    if (call.site == sites_.size()) {
      sites_.push_back(&site);
    }
    calls_.emplace_back(call);
  }
}

std::vector<Score> Trace::replay(Policy& policy, bool onlyCached) const {
  std::vector<Score> scores(sites_.size());
  int32_t key = 0;
  for (const int32_t entry : log_.order.calls) {
    key = entry >= 0 ? entry : key;
    const std::optional<TracedCall>& call = calls_[key];
    if (!call || (onlyCached && !log_.order.keys[key].isCached)) {
      continue;
    }
    for (int32_t left = entry >= 0 ? 1 : -entry; left > 0; left--) {
      count(scores[call->site], policy.serve(*call));
    }
  }
  return scores;
}

Trace::Check Trace::checkAgainstVm() const {
  const std::vector<Score> scores =
      replay(*policyNamed(kPolicyOfVm).make(log_.vms.front().cacheSize), /*onlyCached=*/true);
  Check check;
  for (size_t i = 0; i < sites_.size(); i++) {
    const sites::Outcomes& outcomes = sites_[i]->outcomes;
    const Score counted{.hits = outcomes.hit - outcomes.direct, .misses = outcomes.miss};
    check.replayed += scores[i];
    check.counted += counted;
    check.differingSites += scores[i].hits != counted.hits || scores[i].misses != counted.misses ? 1 : 0;
  }
  return check;
}

const PolicyKind& policyNamed(std::string_view name) {
  const auto found = std::ranges::find(policyKinds(), name, &PolicyKind::name);
  if (found == policyKinds().end()) {
    throw std::runtime_error(fmt::format("there is no policy \"{}\"", name));
  }
  return *found;
}

}  // namespace shunt::lab::replay
