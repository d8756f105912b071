#include "tools/lab/sites/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <span>

#include "tools/lab/common/table.h"
#include "tools/lab/common/text.h"
#include "tools/lab/sites/names.h"

namespace shunt::lab::sites {
namespace {

constexpr size_t kReceiversWidth = 105;
constexpr const char* kStateTitle = "Shunt's cache";
constexpr const char* kPredictionTitle = "C2 (predicted)";

std::string callsOf(const Site& site) {
  return site.isCounted ? groupDigits(site.calls) : "?";
}

std::string placeOf(const SiteLog& log, const Site& site) {
  const std::string_view package = packageOf(log.holderOf(site).name);
  const std::string place = siteLabel(log, site) + " -> " + targetLabel(site);
  return package.empty() ? place : fmt::format("{}  [{}]", place, package);
}

std::string receiversOf(const SiteLog& log, const Site& site) {
  std::string text;
  for (size_t i = 0; i < site.receivers.size(); i++) {
    const Receiver& receiver = site.receivers[i];
    const std::string share = site.isCounted ? percentage(receiver.calls, site.calls) + " " : "";
    const std::string entry = share + log.classes[receiver.klass].label;
    if (i > 0 && i + 1 < site.receivers.size() && text.size() + entry.size() > kReceiversWidth) {
      return fmt::format("{}, {} more", text, site.receivers.size() - i);
    }
    text += i > 0 ? ", " + entry : entry;
  }
  return text;
}

std::string summaryOf(const SiteLog& log, const SiteList& sites) {
  uint64_t calls = 0;
  for (const Site* site : sites) {
    calls += site->calls;
  }
  const std::string vms = log.vms.size() == 1 ? "" : fmt::format(" in {} VMs", log.vms.size());
  const char* bound = std::ranges::all_of(sites, &Site::isCounted) ? "" : "At least ";
  return fmt::format("{}{} calls at {} {}{}.\n", bound, groupDigits(calls), groupDigits(sites.size()),
                     sites.size() == 1 ? "site" : "sites", vms);
}

std::string tableOf(const SiteLog& log, std::span<const Site* const> sites, const Ranking& ranking) {
  const bool showsLookups = ranking.measure == Measure::LookupsOnC2 || ranking.measure == Measure::LookupsOnShunt;
  Table table{{{"Calls", Align::Right}, {kStateTitle}, {kPredictionTitle}, {"Site"}}};
  if (showsLookups) {
    const char* title = ranking.measure == Measure::LookupsOnC2 ? "C2 look-ups" : "Look-ups";
    table.columns.insert(table.columns.begin(), {title, Align::Right});
  }
  std::map<std::string, size_t> sitesAt;
  for (const Site* site : sites) {
    sitesAt[placeOf(log, *site)]++;
  }
  for (const Site* site : sites) {
    std::string place = placeOf(log, *site);
    if (sitesAt[place] > 1) {
      place += fmt::format("  at bytecode {}", site->bci);
    }
    const Words lookups = showsLookups ? Words{site->isCounted ? groupDigits(ranking.score(*site)) : "?"} : Words{};
    table.rows.push_back(lookups + Words{callsOf(*site), std::string(nameOf(site->state)),
                                         std::string(nameOf(site->prediction)), place});
  }
  // The receivers go under each row, across the columns.
  const std::string plain = table.toText();
  const std::vector<std::string_view> lines = splitLines(plain);
  const std::string indent(lines.front().find(kStateTitle), ' ');
  std::string text = fmt::format("{}\n", lines.front());
  for (size_t i = 0; i < sites.size(); i++) {
    text += fmt::format("{}\n", lines[i + 1]);
    if (!sites[i]->receivers.empty()) {
      text += fmt::format("{}  {}\n", indent, printable(receiversOf(log, *sites[i])));
    }
  }
  return text;
}

// Shows the top of each group of a sorted list. `tabulate` gets a span of items.
template <typename Item>
std::string reportGroups(const std::vector<Item>& items, const ReportOptions& options, auto groupOf, auto tabulate) {
  std::string text;
  for (auto start = items.begin(); start != items.end();) {
    const Owner group = groupOf(*start);
    const auto end = std::find_if(start, items.end(), [&](const Item& item) { return groupOf(item) != group; });
    const auto size = static_cast<size_t>(end - start);
    const size_t shown = std::min(size, options.top);
    text += fmt::format("\n{} ({} of {})\n", options.ranking.groupsByOwner ? nameOf(group) : "All code", shown,
                        groupDigits(size));
    text += tabulate(std::span<const Item>(start, shown));
    start = end;
  }
  return text;
}

// Points out the site that the other rankings can bury.
std::string hintAtC2(const SiteLog& log, const ReportOptions& options) {
  const SiteList sites = rankSites(log, options.filter, {Measure::LookupsOnC2, options.ranking.groupsByOwner});
  if (options.ranking.measure == Measure::LookupsOnC2 || sites.front()->lookupsOnC2 == 0) {
    return "";
  }
  return fmt::format("\nFirst by predicted look-ups on HotSpot (--rank c2): {}\n",
                     printable(placeOf(log, *sites.front())));
}

struct Change {
  const Site* before = nullptr;
  const Site* after = nullptr;
  const SiteLog* log = nullptr;  // of latest()

  const Site& latest() const { return after != nullptr ? *after : *before; }

  // "a -> b", or just "a" if it stayed.
  std::string describe(auto property) const {
    const std::string was = before != nullptr ? std::string(property(*before)) : "-";
    const std::string is = after != nullptr ? std::string(property(*after)) : "-";
    return was == is ? is : was + " -> " + is;
  }

  uint64_t size(const Ranking& ranking) const {
    const uint64_t was = before != nullptr ? ranking.score(*before) : 0;
    const uint64_t is = after != nullptr ? ranking.score(*after) : 0;
    return std::max(was, is) - std::min(was, is);
  }

  bool matters(const Ranking& ranking) const {
    return before == nullptr || after == nullptr || size(ranking) > 0 || before->state != after->state ||
           before->prediction != after->prediction || before->receivers.size() != after->receivers.size();
  }
};

using ChangesByKey = std::map<std::string, Change>;

void enterSites(const SiteLog& log, const Filter& filter, const Site* Change::* side, ChangesByKey& changes) {
  SiteList sites = rankSites(log, filter, {});
  std::ranges::sort(sites, {}, &Site::bci);
  std::map<std::string, size_t> occurrences;
  for (const Site* site : sites) {
    const LoggedMethod& method = log.methods[site->method];
    const std::string call = fmt::format("{}.{}{} {} {}", log.holderOf(*site).name, method.name, method.descriptor,
                                         site->instruction, site->target);
    Change& change = changes[fmt::format("{} {}", call, occurrences[call]++)];
    change.*side = site;
    change.log = &log;
  }
}

std::string tableOf(std::span<const Change> changes) {
  Table table{{{"Calls", Align::Right}, {"Classes"}, {kStateTitle}, {kPredictionTitle}, {"Site"}}};
  for (const Change& change : changes) {
    table.rows.push_back({change.describe(callsOf),
                          change.describe([](const Site& site) { return std::to_string(site.receivers.size()); }),
                          change.describe([](const Site& site) { return nameOf(site.state); }),
                          change.describe([](const Site& site) { return nameOf(site.prediction); }),
                          placeOf(*change.log, change.latest())});
  }
  return table.toText();
}

}  // namespace

std::string reportSites(const SiteLog& log, const ReportOptions& options) {
  const SiteList sites = rankSites(log, options.filter, options.ranking);
  if (sites.empty()) {
    const std::chrono::microseconds longest(std::ranges::max(log.vms, {}, &Vm::duration).duration);
    const char* hint =
        options.filter.included.empty() ? "" : " --package takes full names, like p, p.Main or p.Main.total.";
    return fmt::format("No site passes the filters. The log covers {:.3f} s.{}\n",
                       std::chrono::duration<double>(longest).count(), hint);
  }
  const auto groupOf = [&](const Site* site) { return options.ranking.groupOf(log, *site); };
  const auto tabulate = [&](std::span<const Site* const> top) { return tableOf(log, top, options.ranking); };
  return summaryOf(log, sites) + reportGroups(sites, options, groupOf, tabulate) + hintAtC2(log, options);
}

std::string reportChanges(const SiteLog& before, const SiteLog& after, const ReportOptions& options) {
  ChangesByKey all;
  enterSites(before, options.filter, &Change::before, all);
  enterSites(after, options.filter, &Change::after, all);
  std::vector<Change> changes;
  for (const auto& [key, change] : all) {
    if (change.matters(options.ranking)) {
      changes.push_back(change);
    }
  }
  const auto groupOf = [&](const Change& change) { return options.ranking.groupOf(*change.log, change.latest()); };
  std::ranges::sort(changes, std::greater(), [&](const Change& change) {
    return std::tuple(-static_cast<int>(groupOf(change)), change.size(options.ranking), change.latest().calls,
                      change.latest().method, change.latest().bci);
  });
  return fmt::format("{} of {} sites changed.\n", groupDigits(changes.size()), groupDigits(all.size())) +
         reportGroups(changes, options, groupOf, [](std::span<const Change> top) { return tableOf(top); });
}

}  // namespace shunt::lab::sites
