#include "tools/lab/sites/page.h"

#include <algorithm>
#include <map>
#include <set>

#include "tools/lab/common/assets.h"
#include "tools/lab/common/html.h"
#include "tools/lab/sites/listings.h"
#include "tools/lab/sites/log_line.h"
#include "tools/lab/sites/names.h"
#include "tools/lab/sites/sources.h"

namespace shunt::lab::sites {
namespace {

// Listings go to the highest-ranked sites until they have used this many bytes of the log. That bounds the page's size.
constexpr size_t kBytecodeBudget = 2 << 20;
constexpr size_t kMachineCodeBudget = 1 << 20;

constexpr std::array kScripts = {"model", "elements", "code", "detail", "list", "main"};

// A JSON array. Unlike a braced list, this moves what it is given.
Json row(auto&&... cells) {
  Json::array_t array;
  array.reserve(sizeof...(cells));
  (array.emplace_back(std::forward<decltype(cells)>(cells)), ...);
  return array;
}

Json rows(const auto& items, auto toRow) {
  Json::array_t array;
  array.reserve(items.size());
  for (const auto& item : items) {
    array.emplace_back(toRow(item));
  }
  return array;
}

template <typename Value>
Json orNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json receiverRows(const Receivers& receivers) {
  return rows(receivers, [](const Receiver& receiver) { return row(receiver.klass, receiver.calls); });
}

class PageData {
 public:
  PageData(const SiteLog& log, const PageOptions& options) : log_(log), options_(options) {
    Filter anyKind = options.filter;
    anyKind.kind.reset();
    sites_ = rankSites(log, anyKind, options.ranking);
  }

  Json toJson() && {
    chooseListings();
    Json data;
    data["vms"] =
        rows(log_.vms, [](const Vm& vm) { return row(vm.command, vm.dispatch, vm.cacheSize, vm.duration, vm.slice); });
    data["sites"] = rows(sites_, [&](const Site* site) { return siteRow(*site); });
    data["classes"] = rows(log_.classes, [&](const LoggedClass& klass) {
      return row(klass.name, klass.label, klass.owner, klass.lambdaLine, orNull(sourceOf(klass)));
    });
    data["methods"] = rows(log_.methods, [&](const LoggedMethod& method) { return methodRow(method); });
    data["compilations"] = rows(log_.compilations, [&](const Compilation& each) { return compilationRow(each); });
    data["texts"] = std::move(texts_);
    data["sources"] = std::move(sources_);
    data["warnings"] = log_.warnings;
    data["window"] = options_.window.isWholeRun() ? Json() : row(options_.window.from, options_.window.to);
    data["start"] = row(options_.ranking.measure, options_.ranking.groupsByOwner,
                        options_.filter.kind ? nameOf(*options_.filter.kind) : "");
    return data;
  }

 private:
  // For each tier, the last compilation of the site's own method, or else the last that inlined it.
  std::map<std::string_view, const Compilation*> compilationsFor(const Site& site) {
    std::map<std::string_view, const Compilation*> byTier;
    for (const Compilation* compilation : containing_[site.method]) {
      if (compilation->vm != site.vm) {
        continue;
      }
      const Compilation*& chosen = byTier[compilation->tier];
      if (chosen == nullptr || compilation->method == site.method || chosen->method != site.method) {
        chosen = compilation;
      }
    }
    return byTier;
  }

  void chooseListings() {
    for (const Compilation& compilation : log_.compilations) {
      containing_[compilation.method].push_back(&compilation);
      for (const InliningDecision& decision : compilation.inlining) {
        if (decision.outcome.starts_with("inlined")) {
          containing_[decision.callee].push_back(&compilation);
        }
      }
    }
    // The sites that the page starts with come first.
    size_t bytecodeSize = 0;
    size_t machineCodeSize = 0;
    for (const SiteList& sites : {rankSites(log_, options_.filter, options_.ranking), sites_}) {
      for (const Site* site : sites) {
        const LoggedMethod& method = log_.methods[site->method];
        if (bytecodeSize < kBytecodeBudget && listedMethods_.insert(&method).second) {
          bytecodeSize += method.bytecodeLine.size();
        }
        if (machineCodeSize < kMachineCodeBudget) {
          machineCodeSize += listCodeOf(*site);
        }
        classesWithSites_.insert(&log_.holderOf(*site));
      }
    }
  }

  size_t listCodeOf(const Site& site) {
    size_t added = 0;
    for (const auto& [tier, compilation] : compilationsFor(site)) {
      if (listedCompilations_.insert(compilation).second) {
        added += compilation->codeLine.size();
      }
    }
    return added;
  }

  // Texts that recur are numbered.
  size_t text(std::string_view value) {
    const auto [entry, isNew] = textNumbers_.try_emplace(std::string(value), texts_.size());
    if (isNew) {
      texts_.emplace_back(value);
    }
    return entry->second;
  }

  std::optional<size_t> sourceOf(const LoggedClass& klass) {
    const auto path = classesWithSites_.contains(&klass) ? findSource(klass, options_.sourceRoots) : std::nullopt;
    if (!path) {
      return std::nullopt;
    }
    const auto [entry, isNew] = sourceNumbers_.try_emplace(*path, sources_.size());
    if (isNew) {
      sources_.push_back(row(klass.file, readFile(*path)));
    }
    return entry->second;
  }

  Json siteRow(const Site& site) {
    const Outcomes& counts = site.outcomes;
    Json outcomes = site.kind == SiteKind::TypeTest
                        ? row(counts.passed, counts.failed, counts.null)
                        : row(counts.inlined, counts.hit, counts.miss, counts.table, counts.direct, counts.probes);
    Json callers = rows(site.callers, [](const Caller& caller) {
      return row(caller.method, caller.bci, caller.calls, receiverRows(caller.receivers));
    });
    Json changes = rows(site.changes, [&](const StateChange& change) {
      return row(change.time, text(change.tier), text(nameOf(change.state)), change.cause);
    });
    Json::array_t history;
    for (const Activity& activity : site.history) {
      history.insert(history.end(), {orNull(activity.klass), activity.slice, activity.calls});
    }
    return row(site.method, site.bci, site.line, text(nameOf(site.kind)), text(site.instruction), text(site.target),
               text(targetLabel(site)), text(nameOf(site.state)), text(nameOf(site.prediction)), site.lookupsOnC2,
               site.isCounted ? Json(site.calls) : Json(), site.vm, receiverRows(site.receivers), std::move(outcomes),
               std::move(callers), std::move(changes), std::move(history));
  }

  Json methodRow(const LoggedMethod& method) {
    const MethodIndex index = &method - log_.methods.data();
    Json listing;
    if (listedMethods_.contains(&method) && !method.bytecodeLine.empty()) {
      listing = rows(listBytecode(log_, index),
                     [&](const BytecodeInstruction& each) { return row(each.bci, each.line, text(each.text)); });
    }
    return row(method.holder, text(method.name), text(method.descriptor), methodLabel(log_, index), std::move(listing));
  }

  Json compilationRow(const Compilation& compilation) {
    Json listing;
    if (listedCompilations_.contains(&compilation) && !compilation.codeLine.empty()) {
      listing = rows(listMachineCode(log_, compilation), [&](const MachineInstruction& each) {
        return row(each.offset, text(each.text), text(each.note), each.scope, orNull(each.bci));
      });
    }
    Json inlining = rows(compilation.inlining, [&](const InliningDecision& decision) {
      return row(decision.scope, decision.bci, decision.callee, text(decision.outcome));
    });
    Json deoptimizations = rows(compilation.deoptimizations, [&](const Deoptimization& each) {
      return row(each.time, each.method, each.bci, text(each.reason));
    });
    return row(compilation.vm, compilation.method, compilation.time, text(compilation.tier), orNull(compilation.loop),
               std::move(inlining), std::move(deoptimizations), std::move(listing));
  }

  const SiteLog& log_;
  const PageOptions& options_;
  SiteList sites_;
  std::unordered_map<MethodIndex, std::vector<const Compilation*>> containing_;
  std::set<const LoggedClass*> classesWithSites_;
  std::set<const LoggedMethod*> listedMethods_;
  std::set<const Compilation*> listedCompilations_;
  Json::array_t texts_;
  std::unordered_map<std::string, size_t> textNumbers_;
  Json::array_t sources_;
  std::map<Path, size_t> sourceNumbers_;
};

}  // namespace

std::string makePage(const SiteLog& log, const PageOptions& options) {
  std::string script;
  for (const char* name : kScripts) {
    script += asset(fmt::format("sites/page/{}.js", name));
  }
  const std::string data = jsonForScript(PageData(log, options).toJson());
  return fillTemplate(asset("sites/page/page.html"),
                      {{"style", asset("sites/page/page.css")}, {"script", script}, {"data", data}});
}

}  // namespace shunt::lab::sites
