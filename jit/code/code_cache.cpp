#include "jit/code/code_cache.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <mutex>
#include <unordered_map>

#include "runtime/support/fatal.h"
#include "runtime/support/statistics.h"

namespace shunt::jit {
namespace {

// Each piece of code starts a cache line, so a line belongs to one piece.
constexpr size_t kLineSize = 64;

std::array<const CompiledCode*, kCompiledCodeRange.size / kLineSize> ownerOfLine;

size_t offsetOf(uintptr_t address) {
  return address - kCompiledCodeRange.begin;
}

// Returns the writable view.
uint8_t* mapCodeTwice() {
  const size_t size = kCompiledCodeRange.size;
  void* executable = pointerAt<void>(kCompiledCodeRange.begin);
  const int file = memfd_create("shunt-code", MFD_CLOEXEC);
  if (file >= 0 && ftruncate(file, size) == 0 &&
      mmap(executable, size, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_FIXED_NOREPLACE, file, 0) == executable) {
    if (void* writable = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0); writable != MAP_FAILED) {
      close(file);
      return static_cast<uint8_t*>(writable);
    }
  }
  fatal(fmt::format("cannot map the code cache ({}); -Xint runs without one", std::strerror(errno)));
}

struct CodeCache {
  std::mutex mutex;
  uint8_t* writable = mapCodeTwice();
  size_t used = 0;
  std::vector<std::unique_ptr<CompiledCode>> descriptions;
  std::unordered_map<const Method*, std::vector<uint32_t>> linksTo;  // where the calls and jumps end
  FILE* perfMap = options.writePerfMap ? std::fopen(fmt::format("/tmp/perf-{}.map", getpid()).c_str(), "we") : nullptr;

  void retarget(uintptr_t end, uintptr_t target) const { Assembler::retarget(end, writable + offsetOf(end), target); }

  void link(uintptr_t end, const CodeTarget& target) {
    if (target.method == nullptr) {
      retarget(end, target.address);
      return;
    }
    retarget(end, kCompiledCodeRange.begin + target.method->compiledEntry.get());
    if (!target.method->isJniOrBuiltin()) {
      linksTo[target.method].push_back(end);
    }
  }
};

CodeCache& codeCache() {
  static CodeCache cache;
  return cache;
}

}  // namespace

uintptr_t installCode(const MachineCode& code, std::unique_ptr<CompiledCode> description,
                      FunctionRef<std::string()> name) {
  CodeCache& cache = codeCache();
  const std::lock_guard lock(cache.mutex);
  const size_t size = alignUp(code.bytes.size(), kLineSize);
  if (cache.used + size > options.codeCacheKiB * kKiB) {
    return 0;
  }
  const uintptr_t begin = kCompiledCodeRange.begin + cache.used;
  std::ranges::copy(code.bytes, cache.writable + cache.used);
  for (const MachineCode::Link& link : code.links) {
    cache.link(begin + link.end, link.target);
  }
  Assembler::flush(begin, size);
  if (description != nullptr) {
    description->begin = begin;
    std::fill_n(&ownerOfLine[cache.used / kLineSize], size / kLineSize, description.get());
    cache.descriptions.push_back(std::move(description));
  }
  cache.used += size;
  statistics.compiledCodeBytes.add(code.bytes.size());
  if (cache.perfMap != nullptr) {
    fmt::print(cache.perfMap, "{:x} {:x} {}\n", begin, code.bytes.size(), name());
    std::fflush(cache.perfMap);
  }
  return begin;
}

const CompiledCode* findCode(const void* returnAddress) {
  return ownerOfLine[offsetOf(addressOf(returnAddress) - 1) / kLineSize];
}

void setEntry(Method& method, uintptr_t entry) {
  CodeCache& cache = codeCache();
  const std::lock_guard lock(cache.mutex);
  method.compiledEntry.set(offsetOf(entry));
  if (const auto links = cache.linksTo.find(&method); links != cache.linksTo.end()) {
    for (const uint32_t end : links->second) {
      cache.retarget(end, entry);
    }
  }
}

void retargetCall(const void* returnAddress, uintptr_t target) {
  CodeCache& cache = codeCache();
  const std::lock_guard lock(cache.mutex);
  cache.retarget(addressOf(returnAddress), target);
}

}  // namespace shunt::jit
