#include "tools/lab/replay/policy.h"

#include <algorithm>

namespace shunt::lab::replay {
namespace {

std::vector<PolicyKind>& registry() {
  static std::vector<PolicyKind> kinds;
  return kinds;
}

}  // namespace

const std::vector<PolicyKind>& policyKinds() {
  return registry();
}

void addPolicyKind(PolicyKind kind) {
  const auto place = std::ranges::upper_bound(registry(), kind.name, {}, &PolicyKind::name);
  registry().insert(place, std::move(kind));
}

}  // namespace shunt::lab::replay
