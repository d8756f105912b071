#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "runtime/heap/pools.h"
#include "runtime/threads/handles.h"

// The beans that stand for the VM's memory pools and their managers. All that take a thread throw JavaThrow.
namespace shunt::jmm {

enum class Manager : uint8_t { YoungCollector, FullCollector, Metadata, Code };

// In the order of MemoryMXBean's list, which GcInfo relies on.
inline constexpr std::array<Pool, kPoolCount> kPools{Pool::Eden, Pool::Survivors, Pool::Old, Pool::Metadata,
                                                     Pool::Code};

Pool poolOf(Thread& thread, Handle bean);
Manager managerOf(Thread& thread, Handle bean);
Handle beanOf(Thread& thread, Manager manager);
std::string_view nameOf(Manager manager);
bool manages(Manager manager, Pool pool);

inline Manager collectorOf(const CollectionRecord& record) {
  return record.isFull ? Manager::FullCollector : Manager::YoungCollector;
}

inline const CollectionRecord& lastCollectionBy(Manager collector) {
  return lastCollection(collector == Manager::FullCollector);
}

// A java.lang.management.MemoryUsage.
Object* newUsage(Thread& thread, Pool pool, PoolUsage usage);

// A com.sun.management.GcInfo.
Object* newCollectionInfo(Thread& thread, const CollectionRecord& record);

}  // namespace shunt::jmm
