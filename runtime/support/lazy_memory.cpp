#include "runtime/support/lazy_memory.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "runtime/support/fatal.h"

namespace shunt {

AddressRange tryReserveAnywhere(size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    return {};
  }
  // Where the kernel uses huge pages unasked, one touch would cost 2 MiB.
  madvise(memory, size, MADV_NOHUGEPAGE);
  return {.begin = addressOf(memory), .size = size};
}

AddressRange reserveAnywhere(size_t size, const char* purpose) {
  const AddressRange range = tryReserveAnywhere(size);
  if (range.size == 0) {
    fatal(fmt::format("cannot reserve {} KiB for {}: {}", size / kKiB, purpose, std::strerror(errno)));
  }
  return range;
}

void unreserve(AddressRange range) {
  munmap(pointerAt<void>(range.begin), range.size);
}

size_t pageSize() {
  return getpagesize();
}

void releasePages(AddressRange range) {
  const uintptr_t begin = alignUp(range.begin, pageSize());
  const uintptr_t end = range.end() & ~(pageSize() - 1);
  if (begin < end && madvise(pointerAt<void>(begin), end - begin, MADV_DONTNEED) != 0) {
    std::memset(pointerAt<void>(begin), 0, end - begin);  // The pages are locked in memory.
  }
}

void preferHugePages(AddressRange range) {
  // With pages of 16 or 64 KiB, a huge page has 32 or 512 MiB: too much to pay for one touch.
  constexpr size_t kSmallPageSize = 4 * kKiB;
  madvise(pointerAt<void>(range.begin), range.size, pageSize() == kSmallPageSize ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

}  // namespace shunt
