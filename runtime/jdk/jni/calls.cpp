#include "runtime/linker/calls.h"

#include <array>
#include <cstdarg>

#include "runtime/jdk/jni/functions.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/objects.h"

namespace shunt {
namespace {

constexpr size_t kMaxArguments = 255;

// The parameters of a call, in either of the forms that C passes them in.
class Parameters {
 public:
  explicit Parameters(const jvalue* array) : array_(array) {}
  explicit Parameters(va_list list) : isList_(true) { va_copy(list_, list); }
  ~Parameters() {
    if (isList_) {
      va_end(list_);
    }
  }
  Parameters(const Parameters&) = delete;
  Parameters& operator=(const Parameters&) = delete;

  Slot next(BasicType type) { return slotOf(isList_ ? nextInList(type) : *array_++, type); }

 private:
  // C has promoted the small types.
  jvalue nextInList(BasicType type) {
    switch (type) {
      case BasicType::Long:
        return {.j = va_arg(list_, jlong)};
      case BasicType::Float:
        return {.f = static_cast<jfloat>(va_arg(list_, jdouble))};
      case BasicType::Double:
        return {.d = va_arg(list_, jdouble)};
      case BasicType::Reference:
        return {.l = va_arg(list_, jobject)};
      default:
        return {.i = va_arg(list_, jint)};
    }
  }

  const jvalue* array_ = nullptr;
  va_list list_{};
  bool isList_ = false;
};

enum class CallKind : uint8_t { Virtual, Exact, Construct };

Slot call(Thread& thread, CallKind kind, Handle receiver, Method& method, Parameters& parameters) {
  std::array<Slot, kMaxArguments> slots;
  size_t count = 0;
  if (!method.access.isStatic()) {
    if (receiver.isNull()) {
      throwNullPointer(thread);
    }
    slots[count++] = receiver.slot();
  }
  for (const BasicType type : method.argumentTypes.subspan(count)) {
    slots[count++] = parameters.next(type);
  }
  const std::span<const Slot> arguments(slots.data(), count);
  return kind == CallKind::Virtual ? callVirtual(thread, method, arguments) : callMethod(thread, method, arguments);
}

// `target` is the receiver, or the class of a static method or a constructor.
Slot perform(Thread& thread, CallKind kind, jobject target, Method& method, Parameters& parameters) {
  // JNI forbids a call while an exception is pending, but libraries make them, and expect it to stay.
  const Handle pending(thread, takeException(thread));
  const bool constructs = kind == CallKind::Construct;
  const Handle receiver = constructs ? Handle(thread, instantiate(thread, classOf(target))) : handleOf(target);
  const Slot result = call(thread, kind, receiver, method, parameters);
  thread.pendingException = encode(pending.get());
  return constructs ? receiver.slot() : result;
}

// The three forms of one function. `Target` is the parameters before the method, of which the first counts.
template <typename Result, CallKind kKind, typename Target, typename... Unused>
struct Calls {
  template <typename Source>
  static Result from(JNIEnv* env, Target target, Unused... /*unused*/, jmethodID method, Source source) {
    Parameters parameters(source);
    return enterVm<Result>(env, [&](Thread& thread) {
      return fromSlot<Result>(perform(thread, kKind, target, methodOf(method), parameters));
    });
  }

  static Result variadic(JNIEnv* env, Target target, Unused... unused, jmethodID method, ...) {
    va_list list;
    va_start(list, method);
    if constexpr (std::is_void_v<Result>) {
      from<va_list>(env, target, unused..., method, list);
      va_end(list);
    } else {
      const Result result = from<va_list>(env, target, unused..., method, list);
      va_end(list);
      return result;
    }
  }

  static void install(auto& variadicEntry, auto& listEntry, auto& arrayEntry) {
    variadicEntry = variadic;
    listEntry = from<va_list>;
    arrayEntry = from<const jvalue*>;
  }
};

jobject allocateObject(JNIEnv* env, jclass mirror) {
  return enterVm<jobject>(env, [&](Thread& thread) { return instantiate(thread, classOf(mirror)); });
}

}  // namespace

void addCallFunctions(JniTable& table) {
#define SHUNT_THREE_FORMS(name) table.name, table.name##V, table.name##A
#define SHUNT_ADD_CALLS(Name, Type)                                                                        \
  Calls<Type, CallKind::Virtual, jobject>::install(SHUNT_THREE_FORMS(Call##Name##Method));                 \
  Calls<Type, CallKind::Exact, jobject, jclass>::install(SHUNT_THREE_FORMS(CallNonvirtual##Name##Method)); \
  Calls<Type, CallKind::Exact, jclass>::install(SHUNT_THREE_FORMS(CallStatic##Name##Method));
  SHUNT_JNI_PRIMITIVES(SHUNT_ADD_CALLS)
  SHUNT_ADD_CALLS(Object, jobject)
  SHUNT_ADD_CALLS(Void, void)
  Calls<jobject, CallKind::Construct, jclass>::install(SHUNT_THREE_FORMS(NewObject));
#undef SHUNT_ADD_CALLS
#undef SHUNT_THREE_FORMS
  table.AllocObject = allocateObject;
}

}  // namespace shunt
