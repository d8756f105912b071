#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "runtime/heap/heap.h"
#include "runtime/heap/monitors.h"
#include "runtime/heap/references.h"
#include "runtime/jdk/builtins/array_copy.h"
#include "runtime/jdk/builtins/clocks.h"
#include "runtime/jdk/builtins/typed_builtin.h"
#include "runtime/jdk/native_methods.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/throwing.h"
#include "runtime/threads/safepoint.h"

namespace shunt {
namespace {

constexpr const char* kSystem = "java/lang/System";
constexpr const char* kStrictMath = "java/lang/StrictMath";
constexpr const char* kPerf = "jdk/internal/perf/Perf";
constexpr const char* kScopedAccess = "jdk/internal/misc/ScopedMemoryAccess";
constexpr const char* kVectorSupport = "jdk/internal/vm/vector/VectorSupport";
constexpr const char* kNativeEntryPoint = "jdk/internal/invoke/NativeEntryPoint";

constinit KnownMethod directBufferAt{"java/nio/DirectByteBuffer", "<init>", "(JI)V"};

int32_t identityHashCode(Thread& thread, Object* object) {
  return object == nullptr ? 0 : identityHash(thread, object);
}

template <int64_t (*kClock)()>
int64_t readClock(Thread& /*thread*/) {
  return kClock();
}

int64_t nanosecondsPerSecond(Thread& /*thread*/) {
  return 1'000'000'000;
}

Object* currentThread(Thread& thread) {
  return thread.javaThread();
}

// A slot holds a float or a double as its raw bits.
Slot sameBits(Thread& /*thread*/, const Slot* arguments) {
  return arguments[0];
}

double squareRoot(Thread& /*thread*/, double value) {
  return std::sqrt(value);
}

constexpr const char* kSine = "Java_java_lang_StrictMath_sin";
constexpr const char* kCosine = "Java_java_lang_StrictMath_cos";
constexpr const char* kTangent = "Java_java_lang_StrictMath_tan";
constexpr const char* kLogarithm = "Java_java_lang_StrictMath_log";
constexpr const char* kDecimalLogarithm = "Java_java_lang_StrictMath_log10";

// libjava's functions neither block nor use their JNIEnv, and going through JNI would cost more than they do.
template <const char* const& kSymbol>
double strictMath(Thread& /*thread*/, double value) {
  static const auto function = reinterpret_cast<double (*)(void* env, void* mirror, double)>(findInLibjava(kSymbol));
  return function(nullptr, nullptr, value);
}

bool holdsMonitor(Thread& thread, Object* object) {
  if (object == nullptr) {
    throwNullPointer(thread);
  }
  return holdsLock(thread, object);
}

bool refersTo(Thread& /*thread*/, Object* reference, Object* object) {
  return referenceReferent.objectOf(reference) == object;
}

// The library's performance counters live as long as the VM, and no other process can see them.
Object* newCounterBuffer(Thread& thread, std::span<const std::byte> initial, int32_t size) {
  void* memory = Arena::permanent().allocate(size);
  std::memcpy(memory, initial.data(), std::min<size_t>(initial.size(), size));
  return construct(thread, directBufferAt, {static_cast<int64_t>(addressOf(memory)), size}).get();
}

Object* createLongCounter(Thread& thread, Object* /*perf*/, Object* /*name*/, int32_t /*variability*/,
                          int32_t /*units*/, int64_t value) {
  return newCounterBuffer(thread, std::as_bytes(std::span(&value, 1)), sizeof(value));
}

Object* createBytesCounter(Thread& thread, Object* /*perf*/, Object* /*name*/, int32_t /*variability*/,
                           int32_t /*units*/, Array* value, int32_t capacity) {
  if (value == nullptr) {
    throwNullPointer(thread);
  }
  if (capacity < 0) {
    throwNew(thread, kIllegalArgumentException, "the capacity of a counter is negative");
  }
  return newCounterBuffer(thread, value->elements<std::byte>(), capacity);
}

// Whether the thread may have checked that the scope is open, and not yet finished its access.
bool mayBeAccessing(const Thread& thread, const Object* scope) {
  bool isInAccess = false;
  forEachActivation(thread, [&](const Activation& activation) {
    const Method& method = *activation.method;
    isInAccess = method.holder->name->view() == kScopedAccess && method.name->view().ends_with("Internal");
    return !isInAccess;
  });
  bool holdsScope = false;
  if (isInAccess) {
    forEachFrameReference(thread, [&](const Ref& reference) { holdsScope |= reference == encode(scope); });
  }
  return holdsScope;
}

bool closeScope(Thread& thread, Object* /*access*/, Handle scope) {
  bool isInUse = false;
  runAtSafepoint(thread, [&] { forEachThread([&](Thread& other) { isInUse |= mayBeAccessing(other, scope.get()); }); });
  return !isInUse;
}

// Makes the Vector API use its plain Java implementation.
int32_t noVectorLanes(Thread& /*thread*/) {
  return -1;
}

constexpr auto kBuiltins = std::to_array<BuiltinEntry>({
    {kSystem, "arraycopy", nullptr, builtin<copyArray>},
    {kSystem, "identityHashCode", nullptr, builtin<identityHashCode>},
    {kSystem, "nanoTime", nullptr, builtin<readClock<nanoTime>>},
    {kSystem, "currentTimeMillis", nullptr, builtin<readClock<currentTimeMillis>>},
    {"java/lang/Thread", "currentThread", nullptr, builtin<currentThread>},
    {"java/lang/Thread", "holdsLock", nullptr, builtin<holdsMonitor>},
    {"java/lang/Float", "floatToRawIntBits", nullptr, sameBits},
    {"java/lang/Float", "intBitsToFloat", nullptr, sameBits},
    {"java/lang/Double", "doubleToRawLongBits", nullptr, sameBits},
    {"java/lang/Double", "longBitsToDouble", nullptr, sameBits},
    {kStrictMath, "sqrt", nullptr, builtin<squareRoot>},
    {kStrictMath, "sin", nullptr, builtin<strictMath<kSine>>},
    {kStrictMath, "cos", nullptr, builtin<strictMath<kCosine>>},
    {kStrictMath, "tan", nullptr, builtin<strictMath<kTangent>>},
    {kStrictMath, "log", nullptr, builtin<strictMath<kLogarithm>>},
    {kStrictMath, "log10", nullptr, builtin<strictMath<kDecimalLogarithm>>},
    {"java/lang/ref/Reference", "refersTo0", nullptr, builtin<refersTo>},
    {"java/lang/ref/PhantomReference", "refersTo0", nullptr, builtin<refersTo>},
    {kPerf, "registerNatives", nullptr, nothingToDo},
    {kPerf, "createLong", nullptr, builtin<createLongCounter>},
    {kPerf, "createByteArray", nullptr, builtin<createBytesCounter>},
    {kPerf, "highResCounter", nullptr, builtin<readClock<nanoTime>>},
    {kPerf, "highResFrequency", nullptr, builtin<nanosecondsPerSecond>},
    {kPerf, "attach", nullptr, unsupportedBuiltin},
    {kPerf, "detach", nullptr, unsupportedBuiltin},
    {kScopedAccess, "registerNatives", nullptr, nothingToDo},
    {kScopedAccess, "closeScope0", nullptr, builtin<closeScope>},
    {kVectorSupport, "registerNatives", nullptr, nothingToDo},
    {kVectorSupport, "getMaxLaneCount", nullptr, builtin<noVectorLanes>},
    {kNativeEntryPoint, "registerNatives", nullptr, nothingToDo},
    {kNativeEntryPoint, "vmStorageToVMReg", nullptr, unsupportedBuiltin},
});

}  // namespace

std::span<const BuiltinEntry> systemBuiltins() {
  return kBuiltins;
}

}  // namespace shunt
