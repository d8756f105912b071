#include "tools/lab/sites/merge.h"

#include <fmt/core.h>

#include <algorithm>

namespace shunt::lab::sites {
namespace {

template <typename Item>
void append(std::vector<Item>& to, std::vector<Item>& from) {
  std::ranges::move(from, std::back_inserter(to));
}

void add(Outcomes& sum, const Outcomes& more) {
  for (const auto count : {&Outcomes::hit, &Outcomes::miss, &Outcomes::table, &Outcomes::inlined, &Outcomes::direct,
                           &Outcomes::probes, &Outcomes::passed, &Outcomes::failed, &Outcomes::null}) {
    sum.*count += more.*count;
  }
}

void add(std::vector<Caller>& sum, Caller& more) {
  const auto same = std::ranges::find_if(
      sum, [&](const Caller& caller) { return caller.method == more.method && caller.bci == more.bci; });
  if (same == sum.end()) {
    sum.push_back(std::move(more));
    return;
  }
  same->calls += more.calls;
  append(same->receivers, more.receivers);
  consolidate(same->receivers);
}

// The sum keeps its own timeline.
void add(Site& sum, Site& more) {
  sum.calls += more.calls;
  sum.lookupsOnC2 += more.lookupsOnC2;
  sum.state = std::max(sum.state, more.state);
  sum.prediction = std::max(sum.prediction, more.prediction);
  add(sum.outcomes, more.outcomes);
  append(sum.receivers, more.receivers);
  consolidate(sum.receivers);
  for (Caller& caller : more.callers) {
    add(sum.callers, caller);
  }
}

}  // namespace

void Merger::take(SiteLog log) {
  takeClasses(log);
  takeMethods(log);
  for (Site& site : log.sites) {
    renumber(site);
    takeSite(site);
  }
  for (Compilation& compilation : log.compilations) {
    renumber(compilation);
  }
  for (auto& [id, method] : log.vms.front().methodsById) {
    method = newMethods_[method];
  }
  for (auto& [word, klass] : log.vms.front().classesByWord) {
    klass = newClasses_[klass];
  }
  append(merged_.compilations, log.compilations);
  append(merged_.warnings, log.warnings);
  append(merged_.vms, log.vms);
}

void Merger::takeClasses(SiteLog& log) {
  newClasses_.clear();
  for (LoggedClass& klass : log.classes) {
    const auto [entry, isNew] = classes_.try_emplace(klass.name, merged_.classes.size());
    newClasses_.push_back(entry->second);
    if (isNew) {
      // The hierarchy is each VM's own, and has served its purpose.
      klass.super.reset();
      klass.subtypes.clear();
      merged_.classes.push_back(std::move(klass));
    }
  }
}

void Merger::takeMethods(SiteLog& log) {
  newMethods_.clear();
  for (LoggedMethod& method : log.methods) {
    method.holder = newClasses_[method.holder];
    const std::string key = fmt::format("{} {}{}", method.holder, method.name, method.descriptor);
    const auto [entry, isNew] = methods_.try_emplace(key, merged_.methods.size());
    newMethods_.push_back(entry->second);
    if (isNew) {
      merged_.methods.push_back(std::move(method));
    } else if (merged_.methods[entry->second].bytecodeLine.empty()) {
      merged_.methods[entry->second].bytecodeLine = std::move(method.bytecodeLine);
    }
  }
}

void Merger::takeSite(Site& site) {
  const std::string key = fmt::format("{} {} {}", site.method, site.bci, site.target);
  const auto [entry, isNew] = sites_.try_emplace(key, merged_.sites.size());
  if (isNew) {
    mostCalls_.push_back(site.calls);
    merged_.sites.push_back(std::move(site));
    return;
  }
  Site& sum = merged_.sites[entry->second];
  if (site.calls > mostCalls_[entry->second]) {
    mostCalls_[entry->second] = site.calls;
    std::swap(sum, site);
  }
  add(sum, site);
}

void Merger::renumber(Receivers& receivers) const {
  for (Receiver& receiver : receivers) {
    receiver.klass = newClasses_[receiver.klass];
  }
}

void Merger::renumber(Site& site) const {
  site.vm = merged_.vms.size();
  site.method = newMethods_[site.method];
  site.selections.clear();
  renumber(site.receivers);
  for (Caller& caller : site.callers) {
    caller.method = newMethods_[caller.method];
    renumber(caller.receivers);
  }
  for (StateChange& change : site.changes) {
    change.cause = newClasses_[change.cause];
  }
  for (Activity& activity : site.history) {
    if (activity.klass) {
      activity.klass = newClasses_[*activity.klass];
    }
  }
}

void Merger::renumber(Compilation& compilation) const {
  compilation.vm = merged_.vms.size();
  compilation.method = newMethods_[compilation.method];
  for (InliningDecision& decision : compilation.inlining) {
    decision.callee = newMethods_[decision.callee];
  }
  for (Deoptimization& deoptimization : compilation.deoptimizations) {
    deoptimization.method = newMethods_[deoptimization.method];
  }
}

void consolidate(Receivers& receivers) {
  std::ranges::sort(receivers, {}, &Receiver::klass);
  Receivers sums;
  for (const Receiver& receiver : receivers) {
    if (sums.empty() || sums.back().klass != receiver.klass) {
      sums.push_back({receiver.klass, 0});
    }
    sums.back().calls += receiver.calls;
  }
  std::ranges::sort(sums, [](const Receiver& a, const Receiver& b) {
    return a.calls != b.calls ? a.calls > b.calls : a.klass < b.klass;
  });
  receivers = std::move(sums);
}

}  // namespace shunt::lab::sites
