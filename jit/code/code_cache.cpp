#include "jit/code/code_cache.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <mutex>
#include <unordered_map>

#include "jit/code/code_space.h"
#include "runtime/support/fatal.h"
#include "runtime/support/statistics.h"

namespace shunt::jit {
namespace {

// Each piece of code starts a cache line, so a line belongs to one piece.
constexpr size_t kLineSize = 64;

// Discarded code is freed once it takes this share of the cache, or sooner if room is short.
constexpr size_t kDiscardedShare = 64;

std::atomic<bool> isWorthFreeing = false;
std::atomic<uint64_t> generation = 0;

std::array<const CompiledCode*, kCompiledCodeRange.size / kLineSize> ownerOfLine;

size_t offsetOf(uintptr_t address) {
  return address - kCompiledCodeRange.begin;
}

// Returns the writable view. perf takes a memfd for a library and ignores its map file, so this is System V memory.
uint8_t* mapCodeTwice() {
  const size_t size = kCompiledCodeRange.size;
  void* executable = pointerAt<void>(kCompiledCodeRange.begin);
  const int segment = shmget(IPC_PRIVATE, size, S_IRWXU | SHM_NORESERVE);
  const bool isMapped =
      shmat(segment, executable, 0) == executable && mprotect(executable, size, PROT_READ | PROT_EXEC) == 0;
  void* writable = isMapped ? shmat(segment, nullptr, 0) : MAP_FAILED;
  const int error = errno;
  // It lasts as long as it is attached.
  shmctl(segment, IPC_RMID, nullptr);
  if (writable == MAP_FAILED) {
    fatal(fmt::format("cannot map the code cache ({}); -Xint runs without one", std::strerror(error)));
  }
  return static_cast<uint8_t*>(writable);
}

struct Piece {
  size_t size;
  std::unique_ptr<CompiledCode> description;
};

struct CodeCache {
  std::mutex mutex;
  uint8_t* writable = mapCodeTwice();
  const size_t capacity = options.codeCacheKiB * kKiB;
  CodeSpace space{capacity};
  std::unordered_map<uintptr_t, Piece> pieces;  // by address
  std::vector<uintptr_t> discarded;
  size_t newlyDiscardedBytes = 0;
  bool hasLackedRoom = false;
  std::unordered_map<const Method*, std::vector<uint32_t>> linksTo;  // where the calls and jumps end
  FILE* perfMap = options.writePerfMap ? std::fopen(fmt::format("/tmp/perf-{}.map", getpid()).c_str(), "we") : nullptr;

  void retarget(uintptr_t end, uintptr_t target) const { Assembler::retarget(end, writable + offsetOf(end), target); }

  void link(uintptr_t end, const CodeTarget& target) {
    if (target.method == nullptr) {
      retarget(end, target.address);
      return;
    }
    retarget(end, kCompiledCodeRange.begin + target.method->compiledEntry.get());
    linksTo[target.method].push_back(end);
  }

  void judgeFreeing() const { isWorthFreeing = newlyDiscardedBytes > (hasLackedRoom ? 0 : capacity / kDiscardedShare); }

  // Notes its size under its address.
  void free(uintptr_t begin, std::map<uintptr_t, size_t>& freed) {
    const auto piece = pieces.extract(begin);
    const size_t size = piece.mapped().size;
    std::fill_n(&ownerOfLine[offsetOf(begin) / kLineSize], size / kLineSize, nullptr);
    space.free(offsetOf(begin), size);
    freed.emplace(begin, size);
    statistics.reclaimedCodeBytes.add(size);
    if (const CompiledCode* description = piece.mapped().description.get()) {
      for (const auto& [call, stub] : description->cacheStubs) {
        if (stub.begin != 0) {
          free(stub.begin, freed);
        }
      }
    }
  }

  void forgetLinksFrom(const std::map<uintptr_t, size_t>& freed) {
    const auto isFreed = [&](uintptr_t end) {
      const auto next = freed.lower_bound(end);
      return next != freed.begin() && end <= std::prev(next)->first + std::prev(next)->second;
    };
    for (auto& [method, ends] : linksTo) {
      std::erase_if(ends, isFreed);
    }
    // No entry may outlive its method.
    std::erase_if(linksTo, [](const auto& links) { return links.second.empty(); });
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
  const std::optional<size_t> offset = cache.space.allocate(size);
  if (!offset) {
    cache.hasLackedRoom = true;
    cache.judgeFreeing();
    return 0;
  }
  const uintptr_t begin = kCompiledCodeRange.begin + *offset;
  std::ranges::copy(code.bytes, cache.writable + *offset);
  for (const MachineCode::Link& link : code.links) {
    cache.link(begin + link.end, link.target);
  }
  Assembler::flush(begin, size);
  if (description != nullptr) {
    description->begin = begin;
    std::fill_n(&ownerOfLine[*offset / kLineSize], size / kLineSize, description.get());
  }
  cache.pieces.emplace(begin, Piece{.size = size, .description = std::move(description)});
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

void discardCode(uintptr_t begin) {
  CodeCache& cache = codeCache();
  const std::scoped_lock lock(cache.mutex);
  cache.discarded.push_back(begin);
  cache.newlyDiscardedBytes += cache.pieces.at(begin).size;
  cache.judgeFreeing();
}

bool shouldFreeDiscardedCode() {
  return isWorthFreeing;
}

void freeDiscardedCode(FunctionRef<bool(const CompiledCode&)> hasFrames) {
  CodeCache& cache = codeCache();
  const std::scoped_lock lock(cache.mutex);
  // No core may still hold a call as it was before it was led away from this code.
  Assembler::flush(kCompiledCodeRange.begin, 0);
  std::map<uintptr_t, size_t> freed;
  for (const uintptr_t begin : std::exchange(cache.discarded, {})) {
    const CompiledCode* description = cache.pieces.at(begin).description.get();
    if (description != nullptr && hasFrames(*description)) {
      cache.discarded.push_back(begin);
    } else {
      cache.free(begin, freed);
    }
  }
  cache.forgetLinksFrom(freed);
  cache.newlyDiscardedBytes = 0;
  cache.judgeFreeing();
  if (!freed.empty()) {
    cache.hasLackedRoom = false;
    generation++;
  }
}

std::vector<const CompiledCode*> allCode() {
  CodeCache& cache = codeCache();
  const std::scoped_lock lock(cache.mutex);
  std::vector<const CompiledCode*> descriptions;
  for (const auto& [begin, piece] : cache.pieces) {
    if (piece.description != nullptr) {
      descriptions.push_back(piece.description.get());
    }
  }
  return descriptions;
}

uint64_t codeCacheGeneration() {
  return generation;
}

}  // namespace shunt::jit
