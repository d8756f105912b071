#include "runtime/support/arena.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

#include "runtime/support/block_map.h"
#include "runtime/support/fatal.h"
#include "runtime/support/lazy_memory.h"
#include "runtime/support/options.h"
#include "runtime/support/sanitizer.h"
#include "runtime/support/snapshot_state.h"

namespace shunt {
namespace {

// Most mortal arenas hold one small class, so chunks start small and grow with their arena.
constexpr size_t kBlockSize = kKiB;
constexpr size_t kFirstChunkSize = 2 * kKiB;
constexpr size_t kLargestChunkSize = 256 * kKiB;
// A shorter run of free blocks keeps its pages.
constexpr size_t kSmallestReleasedRun = 64 * kKiB;
constexpr int kPoison = 0xDD;

// Recyclable pieces have sizes in even steps up to a limit, and powers of two beyond it.
constexpr size_t kPieceStep = 8;
constexpr size_t kLargestSteppedPiece = 256;
constexpr size_t kPieceClassCount = (kLargestSteppedPiece / kPieceStep) + 32;

struct FreePiece {
  FreePiece* next;
};

// The allocator's whole state, at the start of the range that it manages.
struct MetadataSpace {
  Arena* permanent;
  uintptr_t soiledEnd;  // free memory from here on is zero already
  size_t mortalBytes;
  std::array<FreePiece*, kPieceClassCount> freePieces;
  BlockMap<kMetadataRange.size / kBlockSize> blocks;  // each belongs to an Arena, named by its address
};

// Guards every arena, since an arena holds no lock of its own.
std::mutex arenaMutex;
SHUNT_SNAPSHOT_STATE MetadataSpace* space = nullptr;

constexpr uint32_t kFirstChunkBlock = alignUp(sizeof(MetadataSpace), kBlockSize) / kBlockSize;

uintptr_t addressOfBlock(uint32_t block) {
  return kMetadataRange.begin + (block * kBlockSize);
}

uint32_t blockOf(uintptr_t address) {
  return (address - kMetadataRange.begin) / kBlockSize;
}

// Zeroed, and not yet assigned. `size` is a multiple of the block size.
uintptr_t findChunk(size_t size) {
  const std::optional<uint32_t> block =
      size < kMetadataRange.size ? space->blocks.findGap(size / kBlockSize) : std::nullopt;
  if (!block) {
    fatal(fmt::format("class metadata has outgrown its {} MiB", kMetadataRange.size / kMiB));
  }
  const uintptr_t chunk = addressOfBlock(*block);
  allowAccess({.begin = chunk, .size = size});
  if (chunk < space->soiledEnd) {
    std::memset(pointerAt<void>(chunk), 0, std::min(size, space->soiledEnd - chunk));
  }
  space->soiledEnd = std::max(space->soiledEnd, chunk + size);
  return chunk;
}

void vacate(AddressRange run) {
  if (options.stressGC) {
    std::memset(pointerAt<void>(run.begin), kPoison, run.size);
  } else if (run.size >= kSmallestReleasedRun) {
    releasePages(run);
  }
  forbidAccess(run);
}

size_t pieceSizeFor(size_t size) {
  return size <= kLargestSteppedPiece ? alignUp(size, kPieceStep) : std::bit_ceil(size);
}

FreePiece*& freePiecesOf(size_t pieceSize) {
  const bool isStepped = pieceSize <= kLargestSteppedPiece;
  return space->freePieces[isStepped ? pieceSize / kPieceStep
                                     : (kLargestSteppedPiece / kPieceStep) + std::bit_width(pieceSize)];
}

}  // namespace

Arena& Arena::createLocked(Lifetime lifetime) {
  const uintptr_t chunk = findChunk(kFirstChunkSize);
  auto* arena = new (pointerAt<void>(chunk)) Arena();
  arena->isMortal_ = lifetime == Lifetime::Mortal;
  arena->top_ = chunk + sizeof(Arena);
  arena->limit_ = chunk + kFirstChunkSize;
  arena->adopt({.begin = chunk, .size = kFirstChunkSize});
  return *arena;
}

Arena& Arena::create(Lifetime lifetime) {
  permanent();
  const std::scoped_lock lock(arenaMutex);
  return createLocked(lifetime);
}

// The first call comes before there is a second thread.
Arena& Arena::permanent() {
  if (space == nullptr) [[unlikely]] {
    reserveFixed(kMetadataRange, "class metadata");
    space = pointerAt<MetadataSpace>(kMetadataRange.begin);
    // The space's own blocks belong to the arena that comes right after them.
    space->blocks.assign(0, kFirstChunkBlock, addressOfBlock(kFirstChunkBlock));
    space->permanent = &createLocked(Lifetime::Permanent);
  }
  return *space->permanent;
}

Arena* Arena::containing(uintptr_t address) {
  return kMetadataRange.contains(address) ? pointerAt<Arena>(space->blocks.ownerOf(blockOf(address))) : nullptr;
}

AddressRange Arena::usedRange() {
  const std::scoped_lock lock(arenaMutex);
  const AddressRange used{.begin = kMetadataRange.begin,
                          .size = space == nullptr ? 0 : space->soiledEnd - kMetadataRange.begin};
  // The caller reads the free parts too.
  allowAccess(used);
  return used;
}

size_t Arena::bytesInUse() {
  const std::scoped_lock lock(arenaMutex);
  return (space->blocks.used() - kFirstChunkBlock) * kBlockSize;
}

size_t Arena::mortalBytes() {
  const std::scoped_lock lock(arenaMutex);
  return space->mortalBytes;
}

size_t Arena::size() const {
  const std::scoped_lock lock(arenaMutex);
  return size_;
}

void Arena::adopt(AddressRange chunk) {
  space->blocks.assign(blockOf(chunk.begin), chunk.size / kBlockSize, lowAddressOf(this));
  space->mortalBytes += isMortal_ ? chunk.size : 0;
  size_ += chunk.size;
}

void* Arena::allocate(size_t size, size_t alignment) {
  const std::scoped_lock lock(arenaMutex);
  if (const uintptr_t start = alignUp(top_, alignment); start + size <= limit_) {
    top_ = start + size;
    return pointerAt<void>(start);
  }
  const size_t chunkSize = alignUp(std::max(size, std::min<size_t>(size_ / 2, kLargestChunkSize)), kBlockSize);
  const uintptr_t chunk = findChunk(chunkSize);
  adopt({.begin = chunk, .size = chunkSize});
  // Allocation goes on in whichever chunk has more left.
  if (chunkSize - size > limit_ - top_) {
    top_ = chunk + size;
    limit_ = chunk + chunkSize;
  }
  return pointerAt<void>(chunk);
}

void* Arena::allocateRecyclable(size_t size) {
  const size_t pieceSize = pieceSizeFor(size);
  Arena& arena = permanent();
  std::unique_lock lock(arenaMutex);
  FreePiece*& first = freePiecesOf(pieceSize);
  if (first != nullptr) {
    allowAccess({.begin = addressOf(first), .size = pieceSize});
    return std::memset(std::exchange(first, first->next), 0, pieceSize);
  }
  lock.unlock();
  return arena.allocate(pieceSize);
}

void Arena::recycle(const void* piece, size_t size) {
  const std::scoped_lock lock(arenaMutex);
  FreePiece*& first = freePiecesOf(pieceSizeFor(size));
  first = new (pointerAt<void>(addressOf(piece))) FreePiece{.next = first};
  forbidAccess({.begin = addressOf(piece), .size = pieceSizeFor(size)});
}

void Arena::freeCondemned() {
  const std::scoped_lock lock(arenaMutex);
  // An arena lies in one of its own chunks, so none is vacated before all have been found.
  std::vector<AddressRange> runs;
  space->blocks.sweep([](uint32_t owner) { return pointerAt<Arena>(owner)->isCondemned_; },
                      [&](uint32_t first, uint32_t count) {
                        runs.push_back({.begin = addressOfBlock(first), .size = count * kBlockSize});
                      });
  for (const AddressRange run : runs) {
    space->mortalBytes -= run.size;
    vacate(run);
  }
}

}  // namespace shunt
