#include "runtime/support/address_map.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstring>

#include "runtime/support/fatal.h"

namespace shunt {

void reserveFixed(AddressRange range, const char* purpose) {
  void* const wanted = pointerAt<void>(range.begin);
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  if (mmap(wanted, range.size, PROT_READ | PROT_WRITE, kFlags, -1, 0) != wanted) {
    fatal(fmt::format("cannot reserve {} KiB at {:#x} for {}: {}", range.size / kKiB, range.begin, purpose,
                      std::strerror(errno)));
  }
}

}  // namespace shunt
