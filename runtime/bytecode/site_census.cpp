#include "runtime/bytecode/site_census.h"

#include "runtime/bytecode/register_code.h"
#include "runtime/model/unloading.h"

namespace shunt {
namespace {

uint64_t& counterFor(SiteCensus& census, const CallSite& site) {
  if (site.binding.get() == Binding::Unlinked) {
    return census.unlinked;
  }
  if (site.binding.get() == Binding::Direct) {
    return census.direct;
  }
  switch (site.state()) {
    case CacheState::Monomorphic:
      return census.monomorphic;
    case CacheState::Polymorphic:
      return census.polymorphic;
    case CacheState::Megamorphic:
      return census.megamorphic;
    default:
      return census.uncached;
  }
}

void countSites(SiteCensus& census, const Class& klass) {
  for (const Method& method : klass.methods) {
    if (const RegisterCode* code = method.registerCode.get()) {
      for (const CallSite& site : code->sites) {
        counterFor(census, site)++;
      }
    }
  }
}

}  // namespace

SiteCensus takeSiteCensus() {
  const std::shared_lock hold = holdOffUnloading();
  SiteCensus census;
  Realm::forEach([&](Realm& realm) { realm.forEachDefinedClass([&](Class& klass) { countSites(census, klass); }); });
  return census;
}

}  // namespace shunt
