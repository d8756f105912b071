// JVM_GetManagement: the table of C functions that the JDK's two management libraries call.

#include <array>
#include <string_view>
#include <type_traits>

#include "runtime/jdk/entry.h"
#include "runtime/jdk/management/jmm.h"
#include "runtime/linker/errors.h"

namespace shunt::jmm {
namespace {

constexpr jint kVersion = 0x2003'0000;

// How C passes a parameter or a result of this type.
template <typename T>
using Foreign = std::conditional_t<std::is_same_v<T, Handle> || std::is_convertible_v<T, Object*>, jobject,
                                   std::conditional_t<std::is_same_v<T, bool>, jboolean, T>>;

template <typename T>
T fromForeign(Foreign<T> value) {
  if constexpr (std::is_same_v<T, Handle>) {
    return handleOf(value);
  } else {
    return value;
  }
}

template <auto kFunction>
struct Adapter;

template <typename Result, typename... Parameters, Result (*kFunction)(Thread&, Parameters...)>
struct Adapter<kFunction> {
  static Foreign<Result> call(JNIEnv* env, Foreign<Parameters>... arguments) {
    return enterVm<Foreign<Result>>(
        env, [&](Thread& thread) { return kFunction(thread, fromForeign<Parameters>(arguments)...); });
  }
};

template <auto kFunction>
void* adapted() {
  return reinterpret_cast<void*>(&Adapter<kFunction>::call);
}

// Stands for a function with any parameters.
template <const std::string_view& kFeature>
intptr_t refuse(Thread& thread) {
  throwUnsupported(thread, kFeature);
}

constexpr std::string_view kAttributeLists = "GetLongAttributes of the management interface";
constexpr std::string_view kInternalThreads = "HotspotThreadMBean.getInternalThreadCpuTimes";
constexpr std::string_view kHeapDumps = "HotSpotDiagnosticMXBean.dumpHeap";
constexpr std::string_view kChangingOptions = "HotSpotDiagnosticMXBean.setVMOption";
constexpr std::string_view kDiagnosticCommands = "DiagnosticCommandMBean";

jint getVersion(Thread& /*thread*/) {
  return kVersion;
}

// From the lowest bit: low memory detection, compilation time, contention times, CPU time of this thread and of others,
// locked monitors, locked synchronizers and allocated bytes. The next would be diagnostic commands.
jint getOptionalSupport(Thread& /*thread*/, uint32_t* features) {
  constexpr uint32_t kAllButDiagnosticCommands = 0xFF;
  *features = kAllButDiagnosticCommands;
  return JNI_OK;
}

Array* findMonitorDeadlocks(Thread& thread) {
  return findDeadlocks(thread, true);
}

int64_t getTotalCpuTime(Thread& thread, int64_t id) {
  return getCpuTime(thread, id, true);
}

auto makeTable() {
  return std::to_array<void*>({
      nullptr,
      nullptr,
      adapted<getVersion>(),
      adapted<getOptionalSupport>(),
      adapted<getThreadInfo>(),
      adapted<getMemoryPools>(),
      adapted<getMemoryManagers>(),
      adapted<getPoolUsage>(),
      adapted<getPeakPoolUsage>(),
      adapted<getAllocatedBytes>(),
      adapted<getAllocatedBytesOfEach>(),
      adapted<getMemoryUsage>(),
      adapted<getLongAttribute>(),
      adapted<getBoolAttribute>(),
      adapted<setBoolAttribute>(),
      adapted<refuse<kAttributeLists>>(),
      adapted<findMonitorDeadlocks>(),
      adapted<getTotalCpuTime>(),
      adapted<getVmOptionNames>(),
      reinterpret_cast<void*>(&getVmOptions),
      adapted<refuse<kInternalThreads>>(),
      adapted<resetStatistic>(),
      adapted<setPoolSensor>(),
      adapted<setPoolThreshold>(),
      adapted<getPoolUsageAfterCollection>(),
      adapted<describeCollectionAttributes>(),
      adapted<getLastCollection>(),
      adapted<getCpuTime>(),
      adapted<getCpuTimeOfEach>(),
      adapted<refuse<kHeapDumps>>(),
      adapted<findDeadlocks>(),
      adapted<refuse<kChangingOptions>>(),
      adapted<getTotalAllocatedBytes>(),
      adapted<dumpThreads>(),
      adapted<setCollectionNotifications>(),
      // To list them, describe them and their arguments, run one, and notify of new ones.
      adapted<refuse<kDiagnosticCommands>>(),
      adapted<refuse<kDiagnosticCommands>>(),
      adapted<refuse<kDiagnosticCommands>>(),
      adapted<refuse<kDiagnosticCommands>>(),
      adapted<refuse<kDiagnosticCommands>>(),
  });
}

}  // namespace

SHUNT_EXPORT const void* JVM_GetManagement(jint version) {
  static const auto table = makeTable();
  return version == kVersion ? table.data() : nullptr;
}

}  // namespace shunt::jmm
