#pragma once

#include <atomic>
#include <cstdint>

namespace shunt {

// One row for each counter of -XX:+PrintStatistics. Only slow paths count.
#define SHUNT_COUNTERS(X)                                     \
  X(classesLoaded, "classes loaded")                          \
  X(classesVerified, "classes verified")                      \
  X(verifyMicroseconds, "microseconds verifying")             \
  X(classesWoken, "classes taken from the snapshot")          \
  X(classesUnloaded, "classes unloaded")                      \
  X(wellKnownLinks, "invokedynamic sites linked by the VM")   \
  X(methodsTranslated, "methods translated")                  \
  X(baselineCompilations, "baseline compilations")            \
  X(optimizingCompilations, "optimizing compilations")        \
  X(loopCompilations, "on-stack replacement compilations")    \
  X(recompilations, "recompilations")                         \
  X(loopEntries, "on-stack replacements")                     \
  X(loopPromotions, "loops promoted to optimized code")       \
  X(deoptimizations, "deoptimizations")                       \
  X(restoredObjects, "objects restored")                      \
  X(retirements, "optimized versions retired")                \
  X(unloadedVersions, "versions lost with their classes")     \
  X(reclaimedCodeBytes, "machine code bytes reclaimed")       \
  X(compiledBytecodeBytes, "bytecode bytes compiled")         \
  X(compiledCodeBytes, "machine code bytes")                  \
  X(compileMicroseconds, "microseconds compiling")            \
  X(inlinedCalls, "calls inlined")                            \
  X(guardedInlines, "calls inlined behind a class test")      \
  X(removedAllocations, "allocations removed")                \
  X(elidedLocks, "locks elided")                              \
  X(initializingStores, "card marks omitted")                 \
  X(cacheStubs, "inline cache stubs")                         \
  X(resolvedCalls, "calls resolved for compiled code")        \
  X(cacheMisses, "inline cache misses")                       \
  X(searchesByName, "method searches by name")                \
  X(youngCollections, "young collections")                    \
  X(fullCollections, "full collections")                      \
  X(collectionMicroseconds, "microseconds collecting")        \
  X(collectorHelperTasks, "tasks of the collector's helpers") \
  X(monitorInflations, "monitors inflated")

class Counter {
 public:
  void add(uint64_t amount = 1) { value_.fetch_add(amount, std::memory_order_relaxed); }
  uint64_t value() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<uint64_t> value_ = 0;
};

struct Statistics {
#define SHUNT_COUNTER_FIELD(field, label) Counter field;
  SHUNT_COUNTERS(SHUNT_COUNTER_FIELD)
#undef SHUNT_COUNTER_FIELD
};

inline Statistics statistics;

}  // namespace shunt
