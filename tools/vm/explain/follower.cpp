#include "tools/vm/explain/follower.h"

#include <fmt/core.h>

#include <utility>

#include "runtime/heap/generations.h"
#include "tools/vm/explain/values.h"
#include "tools/vm/explain/wording.h"

namespace shunt::explain {

Follower::Follower(Ref* weakCell, std::string name)
    : cell_(weakCell), name_(std::move(name)), place_(*weakCell), space_(spaceOf(decode(place_))) {
  tell(fmt::format("is in {}, {}", space_, describeAge()));
}

void Follower::afterCollection(bool wasFull) {
  if (place_ == Ref::Null) {
    return;
  }
  const Ref before = std::exchange(place_, *cell_);
  const std::string collection = fmt::format("collection {} ({})", ++collections_, wasFull ? "full" : "young");
  if (place_ == Ref::Null) {
    tell(fmt::format("is unreachable: {} frees its memory in {}", collection, space_));
    return;
  }
  const std::string_view from = std::exchange(space_, spaceOf(decode(place_)));
  if (generations.isYoung(place_)) {
    tell(fmt::format("survives {}: copied from {} to {}, {}", collection, from,
                     from == space_ ? "the other one" : space_, describeAge()));
  } else if (generations.isYoung(before)) {
    tell(fmt::format("survives {}: promoted from {} to the old space{}", collection, from,
                     wasFull ? ", like all that a full collection keeps" : ""));
  } else if (wasFull) {
    tell(fmt::format("survives {}: {} the old space", collection, before == place_ ? "it stays in" : "it slides down"));
  } else if (!std::exchange(hasToldOfStaying_, true)) {
    tell(fmt::format("is old: {} leaves it alone, as will every young one", collection));
  }
}

void Follower::atExit() {
  if (place_ != Ref::Null) {
    tell(fmt::format("is still in {} when the program ends, after {}", space_, counted(collections_, "collection")));
  }
}

void Follower::tell(std::string_view text) const {
  print(fmt::format("=== {} {}\n", name_, text));
}

std::string Follower::describeAge() const {
  return fmt::format("age {}", (decode(place_)->markWord & mark::kAgeMask) >> mark::kAgeShift);
}

}  // namespace shunt::explain
