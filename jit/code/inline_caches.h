#pragma once

#include "runtime/dispatch/call_site.h"

namespace shunt::jit {

// After a call has missed: points it to a new stub, which compares the receiver's class with each in the site's cache
// and branches straight to its target. Other classes go to the tables once the cache has overflowed, and until then
// miss again.
void updateInlineCache(const void* returnAddress, CallSite& site);

// While classes are being unloaded: the calls whose caches lose one are resolved anew.
void resetDyingInlineCaches();

}  // namespace shunt::jit
