#pragma once

#include "runtime/support/address_map.h"

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#endif

// AddressSanitizer watches only what malloc gives out. These tell it of the VM's own memory, and in any other build
// they do nothing.
namespace shunt {

inline void forbidAccess([[maybe_unused]] AddressRange range) {
#if __has_feature(address_sanitizer)
  ASAN_POISON_MEMORY_REGION(pointerAt<void>(range.begin), range.size);
#endif
}

inline void allowAccess([[maybe_unused]] AddressRange range) {
#if __has_feature(address_sanitizer)
  ASAN_UNPOISON_MEMORY_REGION(pointerAt<void>(range.begin), range.size);
#endif
}

}  // namespace shunt
