#pragma once

#include "tools/lab/sites/site_log.h"

namespace shunt::lab::sites {

// Sets each site's `prediction`: what HotSpot's C2 would probably make of it. The log must be that of one VM.
void predictC2(SiteLog& log);

// How many of the site's calls would then go through HotSpot's vtables or itables.
uint64_t countLookupsOnC2(const Site& site);

}  // namespace shunt::lab::sites
