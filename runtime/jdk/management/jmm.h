#pragma once

#include <jni.h>

#include <cstdint>

#include "runtime/threads/handles.h"

// The VM's side of the private interface through which libmanagement and libmanagement_ext serve the beans. The JDK
// ships no header for it; the numbers and layouts here are those of its version 3, which JDK 17 uses. A function that
// takes a Thread runs in Java and throws JavaThrow. function_table.cpp puts them in order.
namespace shunt::jmm {

// attributes.cpp
enum class LongAttribute : int32_t;
enum class BoolAttribute : int32_t;
enum class Statistic : int32_t;
int64_t getLongAttribute(Thread& thread, Handle bean, LongAttribute attribute);
bool getBoolAttribute(Thread& thread, BoolAttribute attribute);
// Returns the previous value.
bool setBoolAttribute(Thread& thread, BoolAttribute attribute, bool value);
bool resetStatistic(Thread& thread, jvalue subject, Statistic statistic);

// thread_usage.cpp. Thread id 0 is the current thread. The answer for one that is not alive is -1.
int64_t getAllocatedBytes(Thread& thread, int64_t id);
void getAllocatedBytesOfEach(Thread& thread, Handle ids, Handle results);
int64_t getTotalAllocatedBytes(Thread& thread);
int64_t getCpuTime(Thread& thread, int64_t id, bool withSystemTime);
void getCpuTimeOfEach(Thread& thread, Handle ids, Handle results, bool withSystemTime);

// thread_info.cpp. A negative depth is the whole stack.
int32_t getThreadInfo(Thread& thread, Handle ids, int32_t maxDepth, Handle results);
// Null ids stand for all threads.
Array* dumpThreads(Thread& thread, Handle ids, bool withMonitors, bool withSynchronizers, int32_t maxDepth);
Array* findDeadlocks(Thread& thread, bool monitorsOnly);

// memory_beans.cpp. The first two list all there are if they are given null.
Array* getMemoryPools(Thread& thread, Handle manager);
Array* getMemoryManagers(Thread& thread, Handle pool);
Object* getMemoryUsage(Thread& thread, bool ofHeap);
Object* getPoolUsage(Thread& thread, Handle pool);
Object* getPeakPoolUsage(Thread& thread, Handle pool);
Object* getPoolUsageAfterCollection(Thread& thread, Handle pool);

// collection_info.cpp
struct AttributeInfo {
  const char* name;
  char type;
  const char* description;
};

struct CollectionInfo {
  jlong number;  // 0 if there has been no collection
  jlong startMilliseconds;
  jlong endMilliseconds;
  jobjectArray usageBefore;  // the caller's arrays, by pool
  jobjectArray usageAfter;
  jint attributeCapacity;
  jvalue* attributes;
  jint attributeCount;
};

// GcInfo needs at least one attribute of the VM's own.
inline constexpr int32_t kCollectionAttributeCount = 1;
int32_t describeCollectionAttributes(Thread& thread, Handle manager, AttributeInfo* attributes, int32_t capacity);
void getLastCollection(Thread& thread, Handle manager, CollectionInfo* info);

// memory_notifications.cpp
enum class Threshold : int32_t { UsageHigh = 901, UsageLow, CollectionHigh, CollectionLow };
void setPoolSensor(Thread& thread, Handle pool, Threshold kind, Handle sensor);
// Returns the previous value.
int64_t setPoolThreshold(Thread& thread, Handle pool, Threshold kind, int64_t bytes);
void setCollectionNotifications(Thread& thread, Handle manager, bool isEnabled);

// vm_options.cpp
struct VmOption;
int32_t countVmOptions();
Array* getVmOptionNames(Thread& thread);
// Null names stand for all options. Returns how many it found.
jint getVmOptions(JNIEnv* env, jobjectArray names, VmOption* results, jint capacity);

}  // namespace shunt::jmm
