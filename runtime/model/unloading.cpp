#include "runtime/model/unloading.h"

#include <mutex>

#include "runtime/model/metadata_roots.h"
#include "runtime/support/statistics.h"

namespace shunt {

struct FreeClassId {
  uint32_t id;
  uint32_t nextAddress;
};

namespace {

constinit const UnloadingListener* firstListener = nullptr;
std::span<Realm* const> dyingRealms;

std::shared_mutex readersMutex;
// Without it, readers that overlap could keep the collector waiting for as long as they have work.
std::mutex turnstile;

std::mutex classIdMutex;

// The classes come newest first, so the ids are given out again in their old order.
void recycleId(const Class& klass) {
  const std::scoped_lock lock(classIdMutex);
  FreeClassId*& first = MetadataRoots::get().freeClassIds;
  first = new (Arena::allocateRecyclable(sizeof(FreeClassId)))
      FreeClassId{.id = klass.id, .nextAddress = lowAddressOf(first)};
}

// That a module may read or use another does not keep that one alive.
void forgetDyingModules(Loader& loader) {
  const auto isDyingModule = [](const Module& module) { return isDying(&module); };
  for (Module* module = loader.namedModules; module != nullptr; module = module->nextOfLoader) {
    module->reads.removeIf(isDyingModule);
  }
  loader.packages.forEach([&](Package& package) { package.exportedTo.removeIf(isDyingModule); });
}

}  // namespace

UnloadingListener::UnloadingListener(void (*forgetDying)(), Round round) noexcept
    : forgetDying_(forgetDying), round_(round), next_(std::exchange(firstListener, this)) {}

void UnloadingListener::notifyAll(Round round) {
  for (const UnloadingListener* listener = firstListener; listener != nullptr; listener = listener->next_) {
    if (listener->round_ == round) {
      listener->forgetDying_();
    }
  }
}

bool isDying(uintptr_t address) {
  const Arena* arena = Arena::containing(address);
  return arena != nullptr && arena->isCondemned();
}

void forEachDyingClass(FunctionRef<void(Class&)> visit) {
  for (const Realm* realm : dyingRealms) {
    realm->forEachDefinedClass(visit);
  }
}

void forEachSurvivingMethod(FunctionRef<void(Method&)> visit) {
  Realm::forEach([&](const Realm& realm) {
    if (realm.arena->isCondemned()) {
      return;
    }
    realm.forEachDefinedClass([&](const Class& klass) {
      for (Method& method : klass.methods) {
        visit(method);
      }
    });
  });
}

std::shared_lock<std::shared_mutex> holdOffUnloading() {
  const std::scoped_lock turn(turnstile);
  return std::shared_lock(readersMutex);
}

std::unique_lock<std::shared_mutex> excludeMetadataReaders() {
  const std::scoped_lock turn(turnstile);
  return std::unique_lock(readersMutex);
}

void unload(std::span<Realm* const> realms) {
  for (const Realm* realm : realms) {
    realm->arena->condemn();
  }
  dyingRealms = realms;
  UnloadingListener::notifyAll(UnloadingListener::Round::First);
  UnloadingListener::notifyAll(UnloadingListener::Round::Second);
  forEachDyingClass([](const Class& klass) {
    statistics.classesUnloaded.add(klass.isArray() ? 0 : 1);
    recycleId(klass);
  });
  dyingRealms = {};
  Realm::dropCondemned();
  Loader::forEach([](Loader& loader) { forgetDyingModules(loader); });
  Arena::freeCondemned();
}

uint32_t newClassId() {
  MetadataRoots& roots = MetadataRoots::get();
  const std::scoped_lock lock(classIdMutex);
  if (roots.freeClassIds == nullptr) {
    return roots.classCount++;
  }
  const FreeClassId taken = *roots.freeClassIds;
  Arena::recycle(std::exchange(roots.freeClassIds, pointerAt<FreeClassId>(taken.nextAddress)), sizeof(FreeClassId));
  return taken.id;
}

}  // namespace shunt
