#include "runtime/jdk/native_methods.h"

#include <dlfcn.h>
#include <ffi.h>
#include <fmt/core.h>

#include <array>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <vector>

#include "runtime/heap/monitors.h"
#include "runtime/jdk/builtins.h"
#include "runtime/jdk/entry.h"
#include "runtime/jdk/jni/local_frame.h"
#include "runtime/linker/async_requests.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/executors.h"
#include "runtime/linker/objects.h"
#include "runtime/model/loader.h"
#include "runtime/model/unloading.h"

namespace shunt {
namespace {

constinit KnownMethod findNative{"java/lang/ClassLoader", "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J"};

ffi_type* foreignTypeOf(BasicType type) {
  // In the order of BasicType.
  static constexpr std::array kTypes = {&ffi_type_void,   &ffi_type_uint8,  &ffi_type_sint8,  &ffi_type_uint16,
                                        &ffi_type_sint16, &ffi_type_sint32, &ffi_type_sint64, &ffi_type_float,
                                        &ffi_type_double, &ffi_type_pointer};
  return kTypes[static_cast<size_t>(type)];
}

// A C function takes the JNIEnv, the class of a static method, and then the method's arguments.
struct JniFunction {
  explicit JniFunction(const Method& method) : parameters(method.access.isStatic() ? 2 : 1, &ffi_type_pointer) {
    for (const BasicType type : method.argumentTypes) {
      parameters.push_back(foreignTypeOf(type));
    }
    if (ffi_prep_cif(&interface, FFI_DEFAULT_ABI, parameters.size(), foreignTypeOf(method.resultType),
                     parameters.data()) != FFI_OK) {
      fatal("libffi cannot call " + method.externalName());
    }
  }

  std::vector<ffi_type*> parameters;
  ffi_cif interface{};
  std::atomic<void*> address = nullptr;  // null until it is registered or found
};

// One of the two is set.
struct NativeBinding {
  Builtin builtin;
  JniFunction* jni;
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
  for (const std::span table : {objectBuiltins(), systemBuiltins(), unsafeBuiltins(), classBuiltins(),
                                stackTraceBuiltins(), methodHandleBuiltins(), instrumentationBuiltins()}) {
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
    const Builtin builtin = findBuiltin(method);
    const uint32_t index = takeBindingIndex();
    bindings[index] = {.builtin = builtin, .jni = builtin == nullptr ? new JniFunction(method) : nullptr};
    method.nativeBinding.set(index);
  }
  return method.nativeBinding.get();
}

void freeDyingBindings() {
  const std::scoped_lock lock(bindingMutex);
  forEachDyingClass([](const Class& klass) {
    for (const Method& method : klass.methods) {
      if (const uint32_t index = method.nativeBinding.get(); index != 0) {
        delete std::exchange(bindings[index].jni, nullptr);
        freeBindings.push_back(index);
      }
    }
  });
}

const UnloadingListener bindingSweeper(freeDyingBindings);

// Never reaches a safepoint.
const NativeBinding& nativeBindingOf(Method& method) {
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

Slot pointerSlot(const void* pointer) {
  return {addressOf(pointer)};
}

// libffi has already widened the smaller integers.
Slot toJavaResult(Slot result, BasicType type) {
  if (type == BasicType::Reference) {
    return Slot::of(objectOf(pointerAt<_jobject>(result.bits)));
  }
  return type == BasicType::Boolean ? Slot::of(result.asInt() != 0) : result;
}

// `values` holds the function's arguments. `self` is the receiver or the class.
Slot callForeign(Thread& thread, const Method& method, JniFunction& function, Handle self, void** values) {
  void* address = function.address.load(std::memory_order_acquire);
  if (address == nullptr) {
    address = findByName(thread, method);
    function.address.store(address, std::memory_order_release);
  }
  std::optional<ObjectLock> lock;
  if (method.access.isSynchronized()) {
    lock.emplace(thread, self);
  }
  Slot result{};
  {
    const OutsideJava outside(thread, ThreadState::InNative);
    ffi_call(&function.interface, reinterpret_cast<void (*)()>(address), &result, values);
  }
  return thread.hasPendingException() ? Slot{} : toJavaResult(result, method.resultType);
}

[[gnu::noinline]] Slot callJni(Thread& thread, const Method& method, JniFunction& function, const Slot* arguments) {
  // The function may delete its own reference to this object.
  const Handle self(thread, method.access.isStatic() ? method.holder->mirror() : arguments[0].asObject());
  const LocalFrame frame(thread);
  const size_t count = function.parameters.size();
  auto* values = static_cast<Slot*>(alloca(count * sizeof(Slot)));
  auto* addresses = static_cast<void**>(alloca(count * sizeof(void*)));
  size_t next = 0;
  const auto pass = [&](Slot value) {
    values[next] = value;
    addresses[next] = &values[next];
    next++;
  };
  pass(pointerSlot(envOf(thread)));
  if (method.access.isStatic()) {
    pass(pointerSlot(newLocalReference(thread, self.get())));
  }
  for (const BasicType type : method.argumentTypes) {
    const Slot argument = *arguments++;
    pass(type == BasicType::Reference ? pointerSlot(newLocalReference(thread, argument.asObject())) : argument);
  }
  return callForeign(thread, method, function, self, addresses);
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
  const NativeBinding& binding = nativeBindingOf(method);
  const SegmentScope segment(thread, Tier::Native, {.pc = &method, .base = nullptr});
  const Slot result = catchJava(thread, [&] {
    if (hasAsyncRequests(thread)) [[unlikely]] {
      // What a failed read has given must not leave the process.
      throwIfAccessHasFailed(thread);
    }
    return binding.builtin != nullptr ? binding.builtin(thread, arguments)
                                      : callJni(thread, method, *binding.jni, arguments);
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

void setNativeFunction(Method& method, void* function) {
  if (JniFunction* jni = nativeBindingOf(method).jni; jni != nullptr) {
    jni->address.store(function, std::memory_order_release);
  }
}

}  // namespace shunt
