#pragma once

#include "runtime/support/address_map.h"

namespace shunt {

// Zeroed memory at any address, which costs nothing until it is touched. Fatal if no addresses are left.
AddressRange reserveAnywhere(size_t size, const char* purpose);
// The same, but empty if no addresses are left.
AddressRange tryReserveAnywhere(size_t size);
void unreserve(AddressRange range);

// Puts part of a file, copy-on-write, in place of reserved memory. Only before there are threads. Sets errno.
bool mapFileOver(AddressRange range, int descriptor, uint64_t offset);

size_t pageSize();
// Gives back the whole pages in the range; they read as zero afterwards.
void releasePages(AddressRange range);
// Worth asking for where all of the range will be touched anyway.
void preferHugePages(AddressRange range);

}  // namespace shunt
