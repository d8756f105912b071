#include "runtime/jdk/management/memory_beans.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "runtime/heap/heap.h"
#include "runtime/heap/metadata_room.h"
#include "runtime/heap/roots.h"
#include "runtime/jdk/management/jmm.h"
#include "runtime/jdk/object_building.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/throwing.h"
#include "runtime/support/options.h"

namespace shunt::jmm {
namespace {

constexpr int64_t kUndefined = -1;
constexpr std::array kManagers{Manager::YoungCollector, Manager::FullCollector, Manager::Metadata, Manager::Code};

// Monitoring tools tell the pools apart by these endings.
constexpr std::array<std::string_view, kPoolCount> kPoolNames{"Shunt Eden Space", "Shunt Survivor Space",
                                                              "Shunt Old Gen", "Metaspace", "CodeHeap"};
constexpr std::array<std::string_view, kManagers.size()> kManagerNames{"Shunt Young", "Shunt Full", "Metaspace Manager",
                                                                       "CodeCacheManager"};

constexpr const char* kTakesName = "(Ljava/lang/String;)V";
constinit KnownClass poolInterface{"java/lang/management/MemoryPoolMXBean"};
constinit KnownClass managerInterface{"java/lang/management/MemoryManagerMXBean"};
constinit KnownMethod usageConstructor{"java/lang/management/MemoryUsage", "<init>", "(JJJJ)V"};
constinit KnownMethod poolConstructor{"sun/management/MemoryPoolImpl", "<init>", "(Ljava/lang/String;ZJJ)V"};
constinit KnownMethod managerConstructor{"sun/management/MemoryManagerImpl", "<init>", kTakesName};
constinit KnownMethod plainCollectorConstructor{"sun/management/GarbageCollectorImpl", "<init>", kTakesName};
constinit KnownMethod collectorConstructor{"com/sun/management/internal/GarbageCollectorExtImpl", "<init>", kTakesName};

// Null until the bean is first asked for.
using BeanCell = std::atomic<Ref*>;
std::array<BeanCell, kPoolCount> poolBeans;
std::array<BeanCell, kManagers.size()> managerBeans;

template <typename Make>
Handle beanIn(BeanCell& cell, Make make) {
  if (cell == nullptr) {
    Ref* made = newGlobalCell(make().get(), CellStrength::Strong);
    if (Ref* none = nullptr; !cell.compare_exchange_strong(none, made)) {
      deleteGlobalCell(made);
    }
  }
  return Handle(cell);
}

size_t indexOfBean(Thread& thread, std::span<const BeanCell> cells, Handle bean) {
  const auto found = std::ranges::find_if(cells, [&](Ref* cell) { return Handle(cell).get() == bean.get(); });
  if (bean.isNull() || found == cells.end()) {
    throwNew(thread, kIllegalArgumentException, "not one of this VM's memory beans");
  }
  return found - cells.begin();
}

bool isHeap(Pool pool) {
  return pool <= Pool::Old;
}

// The young spaces take what the old one leaves, so they have no limit of their own.
int64_t limitOf(Pool pool) {
  switch (pool) {
    case Pool::Old:
      return static_cast<int64_t>(heapUsage().maximum);
    case Pool::Metadata:
      return static_cast<int64_t>(metadataLimit());
    case Pool::Code:
      return static_cast<int64_t>(options.codeCacheKiB * kKiB);
    default:
      return kUndefined;
  }
}

Object* newUsage(Thread& thread, size_t initial, PoolUsage usage, int64_t limit) {
  const auto committed = static_cast<int64_t>(usage.committed);
  return construct(thread, usageConstructor,
                   {static_cast<int64_t>(initial), static_cast<int64_t>(usage.used), committed,
                    limit == kUndefined ? limit : std::max(limit, committed)})
      .get();
}

// A threshold of 0 is one that is not set yet. Usage is watched only where it is a sign of a full heap.
Handle beanOf(Thread& thread, Pool pool) {
  const auto index = static_cast<size_t>(pool);
  return beanIn(poolBeans[index], [&] {
    const Handle name(thread, newString(thread, kPoolNames[index]));
    const int64_t usageThreshold = pool == Pool::Old ? 0 : kUndefined;
    const int64_t collectionThreshold = isHeap(pool) ? 0 : kUndefined;
    return construct(thread, poolConstructor, {name, isHeap(pool), usageThreshold, collectionThreshold});
  });
}

const KnownMethod& constructorOf(Thread& thread, Manager manager) {
  if (manager > Manager::FullCollector) {
    return managerConstructor;
  }
  const bool hasJdkManagement = findClass(thread, Loader::boot(), collectorConstructor.className) != nullptr;
  return hasJdkManagement ? collectorConstructor : plainCollectorConstructor;
}

}  // namespace

Pool poolOf(Thread& thread, Handle bean) {
  return kPools[indexOfBean(thread, poolBeans, bean)];
}

Manager managerOf(Thread& thread, Handle bean) {
  return kManagers[indexOfBean(thread, managerBeans, bean)];
}

Handle beanOf(Thread& thread, Manager manager) {
  return beanIn(managerBeans[static_cast<size_t>(manager)], [&] {
    const KnownMethod& constructor = constructorOf(thread, manager);
    return construct(thread, constructor, {Handle(thread, newString(thread, nameOf(manager)))});
  });
}

std::string_view nameOf(Manager manager) {
  return kManagerNames[static_cast<size_t>(manager)];
}

bool manages(Manager manager, Pool pool) {
  switch (pool) {
    case Pool::Eden:
    case Pool::Survivors:
      return manager <= Manager::FullCollector;
    case Pool::Old:
      return manager == Manager::FullCollector;
    case Pool::Metadata:
      return manager == Manager::Metadata;
    case Pool::Code:
      return manager == Manager::Code;
  }
  return false;
}

Object* newUsage(Thread& thread, Pool pool, PoolUsage usage) {
  return newUsage(thread, 0, usage, limitOf(pool));
}

Array* getMemoryPools(Thread& thread, Handle manager) {
  std::vector pools(kPools.begin(), kPools.end());
  std::erase_if(pools, [&](Pool pool) { return !manager.isNull() && !manages(managerOf(thread, manager), pool); });
  return newArrayOf(thread, loadKnown(thread, poolInterface), pools,
                    [&](Pool pool) { return beanOf(thread, pool).get(); });
}

Array* getMemoryManagers(Thread& thread, Handle pool) {
  std::vector managers(kManagers.begin(), kManagers.end());
  std::erase_if(managers, [&](Manager manager) { return !pool.isNull() && !manages(manager, poolOf(thread, pool)); });
  return newArrayOf(thread, loadKnown(thread, managerInterface), managers,
                    [&](Manager manager) { return beanOf(thread, manager).get(); });
}

Object* getMemoryUsage(Thread& thread, bool ofHeap) {
  if (ofHeap) {
    const HeapUsage heap = heapUsage();
    return newUsage(thread, options.initialHeapSize, {.used = heap.used, .committed = heap.committed},
                    static_cast<int64_t>(heap.maximum));
  }
  const PoolUsages pools = measurePools();
  const PoolUsage metadata = pools.of(Pool::Metadata);
  const PoolUsage code = pools.of(Pool::Code);
  return newUsage(thread, 0, {.used = metadata.used + code.used, .committed = metadata.committed + code.committed},
                  limitOf(Pool::Metadata) + limitOf(Pool::Code));
}

Object* getPoolUsage(Thread& thread, Handle pool) {
  const Pool which = poolOf(thread, pool);
  return newUsage(thread, which, measurePools().of(which));
}

Object* getPeakPoolUsage(Thread& thread, Handle pool) {
  const Pool which = poolOf(thread, pool);
  return newUsage(thread, which, peakUsageOf(which));
}

Object* getPoolUsageAfterCollection(Thread& thread, Handle pool) {
  const Pool which = poolOf(thread, pool);
  if (!isHeap(which)) {
    return nullptr;
  }
  const CollectionRecord& young = lastCollectionBy(Manager::YoungCollector);
  const CollectionRecord& full = lastCollectionBy(Manager::FullCollector);
  const bool isYoungLast = manages(Manager::YoungCollector, which) && young.end > full.end;
  return newUsage(thread, which, (isYoungLast ? young : full).after.of(which));
}

}  // namespace shunt::jmm
