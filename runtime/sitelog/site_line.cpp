#include "runtime/sitelog/site_line.h"

#include <algorithm>

namespace shunt::sitelog {
namespace {

using CallsByClass = std::map<const ClassName*, uint64_t>;

JsonObject listReceivers(const CallsByClass& calls) {
  std::vector<std::pair<const ClassName*, uint64_t>> sorted(calls.begin(), calls.end());
  std::erase_if(sorted, [](const auto& entry) { return entry.first == nullptr; });
  std::ranges::sort(sorted, {}, [](const auto& entry) { return std::pair(~entry.second, entry.first->number); });
  JsonObject receivers;
  for (const auto [name, count] : sorted) {
    receivers.add(name->json, count);
  }
  return receivers;
}

JsonObject listOutcomes(const Site& site) {
  if (site.isCall) {
    return JsonObject()
        .add("hit", site.foundInCache - site.classesLearned + site.direct)
        .add("miss", site.classesLearned + site.overflows)
        .add("table", site.lookedUp - site.overflows)
        .add("inlined", site.inlined);
  }
  const uint64_t nulls = site.shares.contains(nullptr) ? site.shares.at(nullptr).calls : 0;
  return JsonObject().add("passed", site.passed).add("failed", site.calls - site.passed - nulls).add("null", nulls);
}

JsonObject listTiers(const Site& site) {
  JsonObject tiers;
  for (size_t tier = 0; tier < site.tiers.size(); tier++) {
    tiers.addIf(site.tiers[tier] != 0, nameOf(static_cast<CodeTier>(tier)), site.tiers[tier]);
  }
  return tiers;
}

JsonList listCallers(const Site& site) {
  std::map<Caller, CallsByClass> byCaller;
  for (const auto& [name, share] : site.shares) {
    for (const auto [caller, calls] : share.callers) {
      byCaller[caller][name] += calls;
    }
  }
  JsonList callers;
  for (const auto& [caller, byClass] : byCaller) {
    uint64_t total = 0;
    for (const auto [name, calls] : byClass) {
      total += calls;
    }
    callers.add(JsonObject()
                    .add("methodId", caller.methodId)
                    .add("bci", caller.bci)
                    .add("calls", total)
                    .add("receivers", listReceivers(byClass)));
  }
  return callers;
}

JsonList listHistory(std::span<const CallsAt> history, uint64_t sliceWidth) {
  std::map<uint64_t, uint64_t> bySlice;
  for (const auto [time, calls] : history) {
    bySlice[time / sliceWidth] += calls;
  }
  JsonList pairs;
  for (const auto [slice, calls] : bySlice) {
    pairs.add(slice).add(calls);
  }
  return pairs;
}

}  // namespace

JsonObject siteLine(const Site& site, uint64_t sliceWidth) {
  CallsByClass receivers;
  JsonObject targets;
  JsonObject history;
  for (const auto& [name, share] : site.shares) {
    receivers[name] = share.calls;
    history.add(name == nullptr ? Json("") : name->json, listHistory(share.history, sliceWidth));
    if (name != nullptr && share.targetId) {
      targets.add(name->json, *share.targetId);
    }
  }
  const bool hasSeveralClasses = receivers.size() - receivers.count(nullptr) > 1;
  const JsonList callers = hasSeveralClasses ? listCallers(site) : JsonList();
  return eventLine("site")
      .addAll(site.description)
      .add("calls", site.calls)
      .add("receivers", listReceivers(receivers))
      .add("outcomes", listOutcomes(site))
      .addIf(site.direct != 0, "direct", site.direct)
      .addIf(site.itableProbes != 0, "probes", site.itableProbes)
      .add("tiers", listTiers(site))
      .addIf(!targets.isEmpty(), "targets", targets)
      .addIf(!callers.isEmpty(), "callers", callers)
      .add("history", history);
}

}  // namespace shunt::sitelog
