#include "runtime/support/lazy_memory.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <vector>

#include "runtime/support/fatal.h"

namespace shunt {
namespace {

std::vector<AddressRange> mappedFiles;

// A released page of a file would read as the file again.
void detachFromFiles(uintptr_t begin, uintptr_t end) {
  for (const AddressRange file : mappedFiles) {
    const uintptr_t first = std::max(begin, file.begin);
    const uintptr_t last = std::min(end, alignUp(file.end(), pageSize()));
    constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
    if (first < last &&
        mmap(pointerAt<void>(first), last - first, PROT_READ | PROT_WRITE, kFlags, -1, 0) == MAP_FAILED) {
      fatal(fmt::format("cannot release memory: {}", std::strerror(errno)));
    }
  }
}

}  // namespace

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

bool mapFileOver(AddressRange range, int descriptor, uint64_t offset) {
  mappedFiles.push_back(range);
  return mmap(pointerAt<void>(range.begin), range.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, descriptor,
              static_cast<off_t>(offset)) != MAP_FAILED;
}

size_t pageSize() {
  return getpagesize();
}

void releasePages(AddressRange range) {
  const uintptr_t begin = alignUp(range.begin, pageSize());
  const uintptr_t end = range.end() & ~(pageSize() - 1);
  detachFromFiles(begin, end);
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
