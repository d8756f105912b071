#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "runtime/heap/barrier.h"
#include "runtime/jdk/builtins/typed_builtin.h"
#include "runtime/jdk/reflection/reflection.h"
#include "runtime/jdk/threads/java_threads.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/throwing.h"
#include "runtime/threads/parking.h"

// jdk.internal.misc.Unsafe. Its Java side has checked the arguments of the methods whose names end in a digit.
namespace shunt {
namespace {

constexpr const char* kUnsafe = "jdk/internal/misc/Unsafe";

// The receiver, which no method needs.
using Unsafe = Object*;

// With a null base, the offset is an absolute address.
template <typename T>
T* locate(Object* base, int64_t offset) {
  return pointerAt<T>(addressOf(base) + offset);
}

// Any byte but 0 reads as true.
template <typename T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;

template <typename T>
void afterStore(Object* base, int64_t offset) {
  if (std::is_same_v<T, Ref> && base != nullptr) {
    cardOf(locate<T>(base, offset)) = kDirtyCard;
  }
}

// Plain accesses may be unaligned.
template <typename T>
T get(Thread& /*thread*/, Unsafe /*unsafe*/, Object* base, int64_t offset) {
  Stored<T> value;
  std::memcpy(&value, locate<void>(base, offset), sizeof(value));
  return static_cast<T>(value);
}

template <typename T>
void put(Thread& /*thread*/, Unsafe /*unsafe*/, Object* base, int64_t offset, T value) {
  if constexpr (std::is_same_v<T, Ref>) {
    std::atomic_thread_fence(std::memory_order_release);
  }
  std::memcpy(locate<void>(base, offset), &value, sizeof(value));
  afterStore<T>(base, offset);
}

template <typename T>
T getVolatile(Thread& /*thread*/, Unsafe /*unsafe*/, Object* base, int64_t offset) {
  return static_cast<T>(std::atomic_ref(*locate<Stored<T>>(base, offset)).load());
}

template <typename T>
void putVolatile(Thread& /*thread*/, Unsafe /*unsafe*/, Object* base, int64_t offset, T value) {
  std::atomic_ref(*locate<T>(base, offset)).store(value);
  afterStore<T>(base, offset);
}

template <typename T>
T compareAndExchange(Thread& /*thread*/, Unsafe /*unsafe*/, Object* base, int64_t offset, T expected, T value) {
  if (std::atomic_ref(*locate<T>(base, offset)).compare_exchange_strong(expected, value)) {
    afterStore<T>(base, offset);
  }
  return expected;
}

template <typename T>
bool compareAndSet(Thread& thread, Unsafe unsafe, Object* base, int64_t offset, T expected, T value) {
  return compareAndExchange(thread, unsafe, base, offset, expected, value) == expected;
}

template <std::memory_order kOrder>
void fence(Thread& /*thread*/) {
  std::atomic_thread_fence(kOrder);
}

// NOLINTBEGIN(cppcoreguidelines-no-malloc): Java code owns this memory, and may resize it.
int64_t allocateNative(Thread& /*thread*/, Unsafe /*unsafe*/, int64_t size) {
  return static_cast<int64_t>(addressOf(std::malloc(size)));
}

int64_t reallocateNative(Thread& /*thread*/, Unsafe /*unsafe*/, int64_t address, int64_t size) {
  return static_cast<int64_t>(addressOf(std::realloc(pointerAt<void>(address), size)));
}

void freeNative(Thread& /*thread*/, Unsafe /*unsafe*/, int64_t address) {
  std::free(pointerAt<void>(address));
}
// NOLINTEND(cppcoreguidelines-no-malloc)

void setMemory(Thread& /*thread*/, Unsafe /*unsafe*/, Object* base, int64_t offset, int64_t size, uint8_t value) {
  std::memset(locate<void>(base, offset), value, size);
}

void copyMemory(Thread& /*thread*/, Unsafe /*unsafe*/, Object* source, int64_t sourceOffset, Object* target,
                int64_t targetOffset, int64_t size) {
  std::memmove(locate<void>(target, targetOffset), locate<void>(source, sourceOffset), size);
}

template <size_t kElementSize>
void reverseEach(std::byte* elements, int64_t size) {
  for (std::byte* element = elements; element < elements + size; element += kElementSize) {
    std::reverse(element, element + kElementSize);
  }
}

void copySwapMemory(Thread& thread, Unsafe unsafe, Object* source, int64_t sourceOffset, Object* target,
                    int64_t targetOffset, int64_t size, int64_t elementSize) {
  copyMemory(thread, unsafe, source, sourceOffset, target, targetOffset, size);
  auto* elements = locate<std::byte>(target, targetOffset);
  if (elementSize == sizeof(int16_t)) {
    reverseEach<sizeof(int16_t)>(elements, size);
  } else if (elementSize == sizeof(int32_t)) {
    reverseEach<sizeof(int32_t)>(elements, size);
  } else {
    reverseEach<sizeof(int64_t)>(elements, size);
  }
}

template <bool kStatic>
const Field& checkedField(Thread& thread, Object* reflected) {
  const Field& field = fieldOfReflected(reflected);
  if (field.access.isStatic() != kStatic) {
    throwNew(thread, kIllegalArgumentException);
  }
  return field;
}

template <bool kStatic>
int64_t fieldOffset(Thread& thread, Unsafe /*unsafe*/, Object* reflected) {
  return checkedField<kStatic>(thread, reflected).offset;
}

Object* staticFieldBase(Thread& thread, Unsafe /*unsafe*/, Object* reflected) {
  return checkedField<true>(thread, reflected).holder->mirror();
}

int64_t fieldOffsetByName(Thread& thread, Unsafe /*unsafe*/, Object* mirror, Object* nameString) {
  const std::string name = toModifiedUtf8(nameString);
  for (const Field& field : classOfMirror(mirror).fields) {
    if (!field.isInjected && field.name->view() == name) {
      return field.offset;
    }
  }
  throwNew(thread, "java/lang/InternalError", name);
}

uint32_t elementSizeOf(Thread& thread, Object* mirror) {
  const Class& klass = classOfMirror(mirror);
  if (!klass.isArray()) {
    throwNew(thread, kIllegalArgumentException, klass.externalName() + " is not an array class");
  }
  return sizeOf(klass.elementType);
}

int32_t arrayBaseOffset(Thread& thread, Unsafe /*unsafe*/, Object* mirror) {
  return static_cast<int32_t>(arrayDataOffset(elementSizeOf(thread, mirror)));
}

int32_t arrayIndexScale(Thread& thread, Unsafe /*unsafe*/, Object* mirror) {
  return static_cast<int32_t>(elementSizeOf(thread, mirror));
}

bool shouldBeInitialized(Thread& /*thread*/, Unsafe /*unsafe*/, Object* mirror) {
  return !classOfMirror(mirror).isInitialized();
}

void ensureInitialized(Thread& thread, Unsafe /*unsafe*/, Object* mirror) {
  initializeClass(thread, classOfMirror(mirror));
}

Object* allocateInstance(Thread& thread, Unsafe /*unsafe*/, Object* mirror) {
  if (mirror == nullptr) {
    throwNullPointer(thread);
  }
  return instantiate(thread, classOfMirror(mirror));
}

Object* defineFromBytes(Thread& thread, Unsafe /*unsafe*/, Object* nameString, Array* array, int32_t offset,
                        int32_t length, Object* loader, Handle protectionDomain) {
  if (offset < 0 || length < 0 || length > array->length - offset) {
    throwNew(thread, "java/lang/ArrayIndexOutOfBoundsException");
  }
  std::string name = nameString == nullptr ? "" : toModifiedUtf8(nameString);
  std::ranges::replace(name, '.', '/');
  const std::span<const uint8_t> movable = array->elements<uint8_t>().subspan(offset, length);
  const std::vector<uint8_t> bytes(movable.begin(), movable.end());
  ClassDefinition definition;
  definition.bytes = bytes;
  if (nameString != nullptr) {
    definition.expectedName = name;
  }
  definition.protectionDomain = protectionDomain;
  return defineClass(thread, loaderOf(loader), definition).mirror();
}

void throwException(Thread& thread, Unsafe /*unsafe*/, Object* exception) {
  if (exception == nullptr) {
    throwNullPointer(thread);
  }
  thread.pendingException = encode(exception);
}

void parkCaller(Thread& thread, Unsafe /*unsafe*/, bool isAbsolute, int64_t time) {
  park(thread, isAbsolute, time);
}

void unparkThread(Thread& /*thread*/, Unsafe /*unsafe*/, Object* javaThread) {
  unpark(javaThread);
}

int32_t getLoadAverage(Thread& /*thread*/, Unsafe /*unsafe*/, Array* averages, int32_t count) {
  return getloadavg(averages->elements<double>().data(), count);
}

// clang-format off
#define SHUNT_UNSAFE_ACCESS(Name, T) \
  {kUnsafe, "get" #Name, nullptr, builtin<get<T>>}, \
  {kUnsafe, "put" #Name, nullptr, builtin<put<T>>}, \
  {kUnsafe, "get" #Name "Volatile", nullptr, builtin<getVolatile<T>>}, \
  {kUnsafe, "put" #Name "Volatile", nullptr, builtin<putVolatile<T>>}
#define SHUNT_UNSAFE_ATOMICS(Name, T) \
  {kUnsafe, "compareAndSet" #Name, nullptr, builtin<compareAndSet<T>>}, \
  {kUnsafe, "compareAndExchange" #Name, nullptr, builtin<compareAndExchange<T>>}
// clang-format on

constexpr auto kBuiltins = std::to_array<BuiltinEntry>({
    SHUNT_UNSAFE_ACCESS(Boolean, bool),
    SHUNT_UNSAFE_ACCESS(Byte, int8_t),
    SHUNT_UNSAFE_ACCESS(Char, uint16_t),
    SHUNT_UNSAFE_ACCESS(Short, int16_t),
    SHUNT_UNSAFE_ACCESS(Int, int32_t),
    SHUNT_UNSAFE_ACCESS(Long, int64_t),
    SHUNT_UNSAFE_ACCESS(Float, float),
    SHUNT_UNSAFE_ACCESS(Double, double),
    SHUNT_UNSAFE_ACCESS(Reference, Ref),
    SHUNT_UNSAFE_ATOMICS(Int, int32_t),
    SHUNT_UNSAFE_ATOMICS(Long, int64_t),
    SHUNT_UNSAFE_ATOMICS(Reference, Ref),
    {kUnsafe, "registerNatives", nullptr, nothingToDo},
    {kUnsafe, "loadFence", nullptr, builtin<fence<std::memory_order_acquire>>},
    {kUnsafe, "storeFence", nullptr, builtin<fence<std::memory_order_release>>},
    {kUnsafe, "fullFence", nullptr, builtin<fence<std::memory_order_seq_cst>>},
    {kUnsafe, "allocateMemory0", nullptr, builtin<allocateNative>},
    {kUnsafe, "reallocateMemory0", nullptr, builtin<reallocateNative>},
    {kUnsafe, "freeMemory0", nullptr, builtin<freeNative>},
    {kUnsafe, "setMemory0", nullptr, builtin<setMemory>},
    {kUnsafe, "copyMemory0", nullptr, builtin<copyMemory>},
    {kUnsafe, "copySwapMemory0", nullptr, builtin<copySwapMemory>},
    {kUnsafe, "objectFieldOffset0", nullptr, builtin<fieldOffset<false>>},
    {kUnsafe, "objectFieldOffset1", nullptr, builtin<fieldOffsetByName>},
    {kUnsafe, "staticFieldOffset0", nullptr, builtin<fieldOffset<true>>},
    {kUnsafe, "staticFieldBase0", nullptr, builtin<staticFieldBase>},
    {kUnsafe, "arrayBaseOffset0", nullptr, builtin<arrayBaseOffset>},
    {kUnsafe, "arrayIndexScale0", nullptr, builtin<arrayIndexScale>},
    {kUnsafe, "shouldBeInitialized0", nullptr, builtin<shouldBeInitialized>},
    {kUnsafe, "ensureClassInitialized0", nullptr, builtin<ensureInitialized>},
    {kUnsafe, "allocateInstance", nullptr, builtin<allocateInstance>},
    {kUnsafe, "defineClass0", nullptr, builtin<defineFromBytes>},
    {kUnsafe, "throwException", nullptr, builtin<throwException>},
    {kUnsafe, "park", nullptr, builtin<parkCaller>},
    {kUnsafe, "unpark", nullptr, builtin<unparkThread>},
    {kUnsafe, "getLoadAverage0", nullptr, builtin<getLoadAverage>},
    // For debuggers of HotSpot's own memory, and for persistent memory, which the VM reports as absent.
    {kUnsafe, "getUncompressedObject", nullptr, unsupportedBuiltin},
    {kUnsafe, "writeback0", nullptr, unsupportedBuiltin},
    {kUnsafe, "writebackPreSync0", nullptr, unsupportedBuiltin},
    {kUnsafe, "writebackPostSync0", nullptr, unsupportedBuiltin},
});

}  // namespace

std::span<const BuiltinEntry> unsafeBuiltins() {
  return kBuiltins;
}

}  // namespace shunt
