#include "runtime/heap/metadata_room.h"

#include <algorithm>
#include <atomic>
#include <chrono>

#include "runtime/heap/collection.h"
#include "runtime/model/loader.h"
#include "runtime/support/options.h"

namespace shunt {
namespace {

// Beyond the limit: first for the library's classes, then for methods, and the rest for what cannot be refused.
constexpr size_t kLibrarySlack = 16 * kMiB;
constexpr size_t kMethodSlack = 32 * kMiB;
constexpr size_t kReserve = 64 * kMiB;

constexpr size_t kSmallestGrowth = 8 * kMiB;
// The collection can wait for another class, if a thread is in a critical region for longer than this.
constexpr std::chrono::milliseconds kGrowthPatience{10};

std::atomic<size_t> threshold = kSmallestGrowth;
// In arenas other than the boot loader's. Until it is known, only the range limits metadata.
size_t bytesAtBoot = kMetadataRange.size;

bool hasRoom(size_t slack) {
  return Arena::bytesInUse() < metadataLimit() + slack;
}

}  // namespace

// A size that was chosen for HotSpot does not allow for the JDK's classes, which HotSpot maps from an archive.
size_t metadataLimit() {
  constexpr size_t kLargest = kMetadataRange.size - kReserve;
  if (options.maxMetaspaceSize == 0 || options.maxMetaspaceSize > kLargest) {
    return kLargest;
  }
  return std::min(kLargest, options.maxMetaspaceSize + Arena::permanent().size() + bytesAtBoot);
}

bool hasRoomForClass(const Loader& loader) {
  return hasRoom(loader.isBoot() ? kLibrarySlack : 0);
}

bool hasRoomForMethod(const Method& method) {
  return method.holder->loader->isBoot() || hasRoom(kMethodSlack);
}

void collectIfMetadataHasGrown(Thread& thread) {
  collectIfPermitted(thread, CollectionCause::MetadataGrowth, kGrowthPatience,
                     [] { return Arena::mortalBytes() > threshold; });
}

bool unloadClassesUntil(Thread& thread, FunctionRef<bool()> hasRoom) {
  for (const CollectionCause cause : {CollectionCause::MetadataGrowth, CollectionCause::MetadataLimit}) {
    collectIfPermitted(thread, cause, std::nullopt, [&] { return !hasRoom(); });
  }
  return hasRoom();
}

void noteMetadataAtBoot() {
  bytesAtBoot = Arena::bytesInUse() - Arena::permanent().size();
  setMetadataThreshold(0);
}

// Room in proportion to what a collection must visit keeps the cost of each new class constant.
void setMetadataThreshold(size_t liveHeapBytes) {
  const size_t live = Arena::mortalBytes();
  threshold = live + std::max({kSmallestGrowth, live / 4 * 3, liveHeapBytes / 4});
}

}  // namespace shunt
