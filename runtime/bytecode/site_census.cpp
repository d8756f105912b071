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

}  // namespace

SiteCensus takeSiteCensus() {
  const std::shared_lock hold = holdOffUnloading();
  SiteCensus census;
  forEachSurvivingMethod([&](const Method& method) {
    if (const RegisterCode* code = method.registerCode.get()) {
      for (const CallSite& site : code->sites) {
        counterFor(census, site)++;
      }
    }
  });
  return census;
}

}  // namespace shunt
