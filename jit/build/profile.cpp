#include "jit/build/profile.h"

#include <algorithm>

namespace shunt::jit {

Profile::Profile(CallSite& site) : calls(site.overflowCount), hasOverflowed(site.overflowed.get()) {
  for (uint32_t i = 0, count = site.entryCount(); i < count; i++) {
    const CacheEntry& entry = site.entry(i);
    add(entry.receiverClass(), &entry.target(), entry.count);
  }
  sort();
}

Profile::Profile(const CallSite& site, const TypeProfile& types)
    : calls(types.unlistedCount), surprises(types.surprises), hasOverflowed(calls != 0) {
  types.forEachClass([&](Class& klass, uint32_t count) { add(klass, site.lookUp(klass), count); });
  sort();
}

// There is no method for a class at which the call throws.
void Profile::add(Class& klass, Method* method, uint64_t count) {
  calls += count;
  if (method == nullptr) {
    hasOverflowed = true;
    return;
  }
  auto target = std::ranges::find(targets, method, &Target::method);
  if (target == targets.end()) {
    target = targets.insert(target, {.method = method, .classes = {}, .count = 0});
  }
  target->count += count;
  if (std::ranges::count(target->classes, &klass) == 0) {
    target->classes.push_back(&klass);
  }
}

void Profile::sort() {
  std::ranges::sort(targets, std::greater(), &Target::count);
}

}  // namespace shunt::jit
