#include "runtime/jdk/native_methods.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <vector>

#include "runtime/heap/monitors.h"
#include "runtime/jdk/builtins/builtins.h"
#include "runtime/jdk/builtins/fast_math.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/jni/foreign_call.h"
#include "runtime/jdk/jni/local_frame.h"
#include "runtime/linker/async_requests.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/executors.h"
#include "runtime/linker/objects.h"
#include "runtime/model/loader.h"
#include "runtime/model/unloading.h"
#include "runtime/support/options.h"

namespace shunt {
namespace {

constinit KnownMethod findNative{"java/lang/ClassLoader", "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J"};

// At most one of the two is set.
struct NativeBinding {
  Builtin builtin;
  void* function;  // null until it is registered or found; any thread may set it
};

// Indexed by Method::nativeBinding. There is one for as many methods as there can be; those not in use cost only
// addresses.
constexpr size_t kMaxNativeMethods = kMetadataRange.size / sizeof(Method);
std::array<NativeBinding, kMaxNativeMethods> bindings;
uint32_t bindingCount = 1;
std::vector<uint32_t> freeBindings;
std::mutex bindingMutex;

void* libjava = nullptr;

Builtin findBuiltin(const Method& method) {
  if (!method.holder->loader->isBoot()) {
    return nullptr;
  }
  for (const std::span table :
       {objectBuiltins(), systemBuiltins(), unsafeBuiltins(), classBuiltins(), stackTraceBuiltins(),
        methodHandleBuiltins(), instrumentationBuiltins(), mathBuiltins()}) {
    for (const BuiltinEntry& entry : table) {
      if (method.name->view() == entry.name && method.holder->name->view() == entry.className &&
          (entry.descriptor == nullptr || method.descriptor->view() == entry.descriptor)) {
        return entry.function;
      }
    }
  }
  return nullptr;
}

uint32_t takeBindingIndex() {
  if (freeBindings.empty()) {
    return bindingCount++;
  }
  const uint32_t index = freeBindings.back();
  freeBindings.pop_back();
  return index;
}

[[gnu::noinline]] uint32_t addBinding(Method& method) {
  const std::scoped_lock lock(bindingMutex);
  if (method.nativeBinding.get() == 0) {
    const uint32_t index = takeBindingIndex();
    bindings[index] = {.builtin = findBuiltin(method), .function = nullptr};
    method.nativeBinding.set(index);
  }
  return method.nativeBinding.get();
}

void freeDyingBindings() {
  const std::scoped_lock lock(bindingMutex);
  forEachDyingClass([](const Class& klass) {
    for (const Method& method : klass.methods) {
      if (const uint32_t index = method.nativeBinding.get(); index != 0) {
        freeBindings.push_back(index);
      }
    }
  });
}

const UnloadingListener bindingSweeper(freeDyingBindings);

// Never reaches a safepoint.
NativeBinding& nativeBindingOf(Method& method) {
  const uint32_t index = method.nativeBinding.get();
  return bindings[index != 0 ? index : addBinding(method)];
}

void* findByName(Thread& thread, const Method& method) {
  const std::array names{shortJniName(method), longJniName(method)};
  const Loader& loader = *method.holder->loader;
  // libjava is in use before the class library can keep a list of libraries.
  for (const std::string& name : names) {
    if (void* address = loader.isBoot() ? findInLibjava(name.c_str()) : nullptr; address != nullptr) {
      return address;
    }
  }
  for (const std::string& name : names) {
    const Handle text(thread, newString(thread, name));
    if (const int64_t address = callKnown(thread, findNative, {Handle(loader.objectCell), text}).asLong();
        address != 0) {
      return pointerAt<void>(address);
    }
  }
  throwNew(thread, "java/lang/UnsatisfiedLinkError", fmt::format("'{}'", method.externalName()));
}

void* functionOf(Thread& thread, const Method& method, NativeBinding& binding) {
  const std::atomic_ref bound(binding.function);
  void* function = bound.load(std::memory_order_acquire);
  if (function == nullptr) [[unlikely]] {
    function = findByName(thread, method);
    bound.store(function, std::memory_order_release);
  }
  return function;
}

[[gnu::always_inline]] inline Slot toJavaResult(uint64_t bits, BasicType type) {
  switch (type) {
    case BasicType::Boolean:
      return Slot::of(static_cast<jboolean>(bits) != JNI_FALSE);
    case BasicType::Byte:
      return Slot::of(int32_t{static_cast<jbyte>(bits)});
    case BasicType::Char:
      return Slot::of(int32_t{static_cast<jchar>(bits)});
    case BasicType::Short:
      return Slot::of(int32_t{static_cast<jshort>(bits)});
    case BasicType::Int:
    case BasicType::Float:
      return Slot::of(static_cast<jint>(bits));
    case BasicType::Reference:
      return Slot::of(objectOf(pointerAt<_jobject>(bits)));
    default:
      return {bits};
  }
}

// The function has returned, and the thread is in Java again. The result may lie in a frame that was left open.
[[gnu::always_inline]] inline Slot takeJniResult(Thread& thread, const Method& method, uint64_t bits) {
  const Slot result = thread.hasPendingException() ? Slot{} : toJavaResult(bits, method.resultType);
  if (static_cast<const LocalFrame*>(thread.segment->top.base)->outer != nullptr) [[unlikely]] {
    popAllLocalFrames(thread);
  }
  return result;
}

template <size_t Capacity>
[[gnu::noinline]] Slot callJniWithin(Thread& thread, const Method& method, NativeBinding& binding,
                                     const Slot* arguments) {
  // The function may delete its own reference to this object.
  const Handle self(thread, method.access.isStatic() ? method.holder->mirror() : arguments[0].asObject());
  LocalFrame locals{.base = thread.handleTop};
  ForeignCall<Capacity> call;
  ForeignPlacer placer;
  const auto pass = [&](BasicType type, Slot value) {
    if (type == BasicType::Reference) {
      value.bits = value.asRef() == Ref::Null ? 0 : addressOf(Handle(thread, value.asObject()).cell());
    }
    call.pass(placer.place(type), value.bits);
  };
  pass(BasicType::Long, {addressOf(envOf(thread))});
  if (method.access.isStatic()) {
    pass(BasicType::Reference, self.slot());
  }
  for (const BasicType type : method.argumentTypes) {
    pass(type, *arguments++);
  }
  void* function = functionOf(thread, method, binding);
  std::optional<ObjectLock> lock;
  if (method.access.isSynchronized()) [[unlikely]] {
    lock.emplace(thread, self);
  }
  thread.segment->top.base = &locals;
  leaveJava(thread, ThreadState::InNative);
  const uint64_t bits = call.call(function, isForeignFloating(method.resultType));
  enterJava(thread);
  return takeJniResult(thread, method, bits);
}

// Compiled code comes here only until the method has an entry of its own.
[[gnu::noinline]] void countCompiledCall(Method& method) {
  if (options.compileEverything || ++method.callCount >= options.baselineCallThreshold) {
    method.callCount = 0;
    executors.compiler->compileMethod(method);
  }
}

// A call pays for its whole capacity.
Slot callJni(Thread& thread, Method& method, NativeBinding& binding, const Slot* arguments) {
  constexpr size_t kFew = 8;
  constexpr size_t kMany = 16;
  constexpr size_t kMost = kJniParameters + UINT8_MAX;
  if (const Segment* caller = thread.segment->previous; caller != nullptr && caller->tier == Tier::Compiled) {
    countCompiledCall(method);
  }
  const size_t count = kJniParameters + method.argumentTypes.size();
  if (count <= kFew) [[likely]] {
    return callJniWithin<kFew>(thread, method, binding, arguments);
  }
  return (count <= kMany ? callJniWithin<kMany> : callJniWithin<kMost>)(thread, method, binding, arguments);
}

// The result is kept through a suspension.
[[gnu::noinline]] Slot serveAsyncRequests(Thread& thread, Slot result, BasicType type) noexcept {
  return catchJava(thread, [&] {
    const Handle object(thread, type == BasicType::Reference ? result.asObject() : nullptr);
    throwIfRequested(thread);
    return type == BasicType::Reference ? Slot::of(object.get()) : result;
  });
}

// No builtin is synchronized.
Slot runNative(Thread& thread, Method& method, const Slot* arguments) noexcept {
  // Not the tripwire: the arguments would not survive a safepoint.
  if (addressOf(__builtin_frame_address(0)) < thread.stackLimit) [[unlikely]] {
    raiseStackOverflow(thread);
    return {};
  }
  NativeBinding& binding = nativeBindingOf(method);
  const SegmentScope segment(thread, Tier::Native, {.pc = &method, .base = nullptr});
  const Slot result = catchJava(thread, [&] {
    if (hasAsyncRequests(thread)) [[unlikely]] {
      // What a failed read has given must not leave the process.
      throwIfAccessHasFailed(thread);
    }
    return binding.builtin != nullptr ? binding.builtin(thread, arguments)
                                      : callJni(thread, method, binding, arguments);
  });
  return hasAsyncRequests(thread) ? serveAsyncRequests(thread, result, method.resultType) : result;
}

}  // namespace

void installNativeMethods(const std::string& javaHome) {
  libjava = dlopen((javaHome + "/lib/libjava.so").c_str(), RTLD_LAZY);
  if (libjava == nullptr) {
    throw std::runtime_error(std::string("Shunt needs JDK 17: ") + dlerror());
  }
  executors.runNative = runNative;
}

void* findInLibjava(const char* name) {
  return dlsym(libjava, name);
}

void* const& jniFunctionOf(Method& method) {
  return nativeBindingOf(method).function;
}

Slot finishJniCall(Thread& thread, const Method& method, uint64_t bits) noexcept {
  enterJava(thread);
  const Slot result = takeJniResult(thread, method, bits);
  return hasAsyncRequests(thread) ? serveAsyncRequests(thread, result, method.resultType) : result;
}

void setNativeFunction(Method& method, void* function) {
  if (NativeBinding& binding = nativeBindingOf(method); binding.builtin == nullptr) {
    std::atomic_ref(binding.function).store(function, std::memory_order_release);
  }
}

}  // namespace shunt
