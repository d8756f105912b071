// com.sun.management.GcInfo: what one collection did.

#include "runtime/jdk/entry.h"
#include "runtime/jdk/management/jmm.h"
#include "runtime/jdk/management/memory_beans.h"
#include "runtime/jdk/object_building.h"
#include "runtime/linker/calls.h"
#include "runtime/support/uptime.h"

namespace shunt::jmm {
namespace {

constexpr int32_t kCollectorThreads = 1;

constinit KnownClass usageClass{"java/lang/management/MemoryUsage"};
constinit KnownMethod getInfoBuilder{"com/sun/management/internal/GarbageCollectorExtImpl", "getGcInfoBuilder",
                                     "()Lcom/sun/management/internal/GcInfoBuilder;"};
constinit KnownMethod infoConstructor{
    "com/sun/management/GcInfo", "<init>",
    "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
    "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V"};

void fillUsages(Thread& thread, Handle array, const PoolUsages& usages) {
  for (size_t i = 0; i < kPools.size(); i++) {
    const Object* usage = newUsage(thread, kPools[i], usages.of(kPools[i]));
    storeReference(array.array()->elements<Ref>()[i], usage);
  }
}

Handle newUsages(Thread& thread, const PoolUsages& usages) {
  const Handle array(thread, newArray(thread, arrayClassOf(thread, loadKnown(thread, usageClass)), kPools.size()));
  fillUsages(thread, array, usages);
  return array;
}

}  // namespace

int32_t describeCollectionAttributes(Thread& /*thread*/, Handle /*manager*/, AttributeInfo* attributes,
                                     int32_t /*capacity*/) {
  *attributes = {.name = "GcThreadCount", .type = 'I', .description = "Number of threads that collect"};
  return kCollectionAttributeCount;
}

void getLastCollection(Thread& thread, Handle manager, CollectionInfo* info) {
  // A copy, since making the objects may collect again.
  const CollectionRecord record = lastCollectionBy(managerOf(thread, manager));
  fillUsages(thread, handleOf(info->usageBefore), record.before);
  fillUsages(thread, handleOf(info->usageAfter), record.after);
  info->number = record.count;
  info->startMilliseconds = wholeMilliseconds(record.start);
  info->endMilliseconds = wholeMilliseconds(record.end);
  info->attributes->i = kCollectorThreads;
  info->attributeCount = kCollectionAttributeCount;
}

Object* newCollectionInfo(Thread& thread, const CollectionRecord& record) {
  const Handle builder = callForHandle(thread, getInfoBuilder, {beanOf(thread, collectorOf(record))});
  const Handle before = newUsages(thread, record.before);
  const Handle after = newUsages(thread, record.after);
  const auto boxed = [&](int32_t value) { return box(thread, BasicType::Int, Slot::of(value)); };
  const Handle attributes(thread, newArrayOf(thread, known::object.get(), std::array{kCollectorThreads}, boxed));
  return construct(thread, infoConstructor,
                   {builder, record.count, wholeMilliseconds(record.start), wholeMilliseconds(record.end), before,
                    after, attributes})
      .get();
}

}  // namespace shunt::jmm
