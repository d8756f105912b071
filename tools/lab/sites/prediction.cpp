// C2 has two ways to avoid a look-up: the class hierarchy, and a profile that all callers of the method share. It tries
// them in that order for a virtual call, and in the other for an interface call. The profile has room for two classes,
// and it makes no difference that several share a target.

#include "tools/lab/sites/prediction.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "tools/lab/sites/names.h"

namespace shunt::lab::sites {
namespace {

constexpr size_t kProfileRows = 2;      // -XX:TypeProfileWidth
constexpr double kDominantShare = 0.9;  // -XX:TypeProfileMajorReceiverPercent

class Hierarchy {
 public:
  explicit Hierarchy(const SiteLog& log) : log_(log) {
    for (ClassIndex index = 0; index < log.classes.size(); index++) {
      classesByName_[log.classes[index].name] = index;
    }
    for (const Site& site : log.sites) {
      for (const Selection& selection : site.selections) {
        callees_[site.target].targets[selection.receiver] = selection.target;
      }
    }
  }

  bool binds(const Site& site) {
    const auto differ = [](const Selection& a, const Selection& b) { return a.target != b.target; };
    if (std::ranges::adjacent_find(site.selections, differ) != site.selections.end()) {
      return false;
    }
    const auto named = classesByName_.find(namedClassOf(site));
    if (site.selections.empty() || named == classesByName_.end()) {
      return false;
    }
    if (!site.usesItable && !site.isOverridden && hasMethod(named->second, site.selections.front().target)) {
      return true;
    }
    Callee& callee = callees_[site.target];
    if (!callee.isBound) {
      callee.isBound = hasOneTarget(named->second, callee);
    }
    return *callee.isBound;
  }

 private:
  // A method as instructions name it, and what it meant for each class at any site.
  struct Callee {
    std::unordered_map<ClassIndex, MethodIndex> targets;
    std::optional<bool> isBound;
  };

  // Its own or inherited, which rules out a call of an abstract method. A damaged log may have a cycle of superclasses.
  bool hasMethod(ClassIndex klass, MethodIndex method) const {
    std::unordered_set<ClassIndex> chain;
    std::optional<ClassIndex> next = klass;
    while (next && chain.insert(*next).second) {
      next = log_.classes[*next].super;
    }
    return chain.contains(log_.methods[method].holder);
  }

  // A log does not list the methods of a class, so a class that never received the call may have its own target.
  bool hasOneTarget(ClassIndex named, const Callee& callee) const {
    std::unordered_set<ClassIndex> family{named};
    std::unordered_set<MethodIndex> targets;
    for (std::vector<ClassIndex> waiting{named}; !waiting.empty();) {
      const ClassIndex index = waiting.back();
      waiting.pop_back();
      const LoggedClass& klass = log_.classes[index];
      if (!klass.isInterface && !klass.isAbstract) {
        if (!callee.targets.contains(index)) {
          return false;
        }
        targets.insert(callee.targets.at(index));
      }
      std::ranges::copy_if(klass.subtypes, std::back_inserter(waiting),
                           [&](ClassIndex subtype) { return family.insert(subtype).second; });
    }
    return targets.size() == 1 && countImplementors(family) == 1;
  }

  // The classes whose superclass is outside the family. HotSpot analyses an interface only if it has just one.
  size_t countImplementors(const std::unordered_set<ClassIndex>& family) const {
    return std::ranges::count_if(family, [&](ClassIndex index) {
      const LoggedClass& klass = log_.classes[index];
      return !klass.isInterface && !(klass.super && family.contains(*klass.super));
    });
  }

  const SiteLog& log_;
  std::unordered_map<std::string_view, ClassIndex> classesByName_;
  std::unordered_map<std::string_view, Callee> callees_;
};

Prediction predictByProfile(const Site& site) {
  if (site.receivers.size() <= kProfileRows) {
    return site.receivers.size() == kProfileRows ? Prediction::TwoClasses : Prediction::OneClass;
  }
  const double share = static_cast<double>(site.receivers.front().calls) / static_cast<double>(site.calls);
  return share >= kDominantShare ? Prediction::Dominant : Prediction::Megamorphic;
}

}  // namespace

void predictC2(SiteLog& log) {
  Hierarchy hierarchy(log);
  for (Site& site : log.sites) {
    if (site.kind == SiteKind::Dispatched && site.calls > 0 && !site.receivers.empty()) {
      const Prediction byProfile = predictByProfile(site);
      const bool asksHierarchy = !site.usesItable || byProfile == Prediction::Megamorphic;
      site.prediction = asksHierarchy && hierarchy.binds(site) ? Prediction::Bound : byProfile;
    }
  }
}

uint64_t countLookupsOnC2(const Site& site) {
  if (site.prediction == Prediction::Dominant && !site.receivers.empty()) {
    return site.calls - std::min(site.calls, site.receivers.front().calls);
  }
  return site.prediction == Prediction::Megamorphic ? site.calls : 0;
}

}  // namespace shunt::lab::sites
