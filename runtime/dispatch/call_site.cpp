#include "runtime/dispatch/call_site.h"

#include <mutex>

#include "runtime/dispatch/selection.h"
#include "runtime/dispatch/table_lookup.h"
#include "runtime/model/loader.h"
#include "runtime/model/unloading.h"
#include "runtime/support/statistics.h"

namespace shunt {
namespace {

// Serialises appends to all caches. Only the arena's lock is taken under it.
std::mutex cacheMutex;

void append(CallSite& site, const Class& receiver, const Method& target) {
  const uint32_t count = site.entryCount();
  if (count >= options.inlineCacheSize) {
    site.overflowed.set(true);
    return;
  }
  if (count == 1 && site.more.get() == nullptr) {
    site.more.set(realmOf(*site.caller->holder).arena->makeArray<CacheEntry>(options.inlineCacheSize).data());
  }
  CacheEntry& entry = site.entry(count);
  entry.targetAddress = lowAddressOf(&target);
  entry.classWord.set(receiver.classWord());
}

void remember(CallSite& site, const Class& receiver, const Method& target) {
  const std::scoped_lock lock(cacheMutex);
  const CacheState before = site.state();
  if (site.probe(receiver.classWord()) != nullptr || before == CacheState::Megamorphic) {
    return;
  }
  append(site, receiver, target);
  if (missObserver != nullptr) {
    missObserver(site, receiver, before);
  }
}

}  // namespace

uint32_t CallSite::entryCount() const {
  if (first.classWord.get() == 0) {
    return 0;
  }
  uint32_t count = 1;
  for (const CacheEntry* next = more.get(); next != nullptr && next->classWord.get() != 0; next++) {
    count++;
  }
  return count;
}

CacheState CallSite::state() const {
  if (overflowed.get()) {
    return CacheState::Megamorphic;
  }
  switch (entryCount()) {
    case 0:
      return CacheState::Unlinked;
    case 1:
      return CacheState::Monomorphic;
    default:
      return CacheState::Polymorphic;
  }
}

bool CallSite::holdsDyingClass() {
  for (uint32_t index = 0, count = entryCount(); index < count; index++) {
    if (isDying(entry(index).classWord.get())) {
      return true;
    }
  }
  return false;
}

void CallSite::forgetDyingClasses() {
  if (!holdsDyingClass()) {
    return;
  }
  uint32_t kept = 0;
  for (uint32_t index = 0, count = entryCount(); index < count; index++) {
    const CacheEntry old = std::exchange(entry(index), {});
    if (!isDying(old.classWord.get())) {
      entry(kept++) = old;
    }
  }
  overflowed.set(false);
  overflowCount = 0;
}

Method* CallSite::dispatch(Class& receiver) {
  if (!options.useInlineCaches) {
    return lookUp(receiver);
  }
  if (const CacheEntry* hit = probe(receiver.classWord())) {
    return &hit->target();
  }
  Method* target = lookUp(receiver);
  if (target != nullptr && !overflowed.get()) {
    statistics.cacheMisses.add();
    remember(*this, receiver, *target);
  }
  return target;
}

Method* CallSite::lookUp(Class& receiver) const {
  const Binding how = binding.get();
  // Finding the block of the method's own interface is that test already.
  const bool tableTests = how == Binding::Itable && options.useDispatchTables && requiredInterface == resolved->holder;
  if (requiredInterface != nullptr && !tableTests && !isSubtype(receiver, *requiredInterface)) {
    return nullptr;
  }
  if (how == Binding::Direct) {
    return resolved;
  }
  if (!options.useDispatchTables) {
    statistics.searchesByName.add();
    return selectMethod(receiver, *resolved).target();
  }
  return how == Binding::Vtable ? vtableTarget(receiver, *resolved) : itableTarget(receiver, *resolved);
}

}  // namespace shunt
