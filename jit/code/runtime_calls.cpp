#include "jit/code/runtime_calls.h"

#include "jit/code/code_cache.h"
#include "jit/code/frames.h"
#include "jit/code/inline_caches.h"
#include "jit/tiering/promotion.h"
#include "jit/tiering/versions.h"
#include "runtime/dispatch/subtype.h"
#include "runtime/heap/monitors.h"
#include "runtime/linker/async_requests.h"
#include "runtime/linker/handle_linkers.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/resolution.h"
#include "runtime/linker/throwing.h"
#include "runtime/sitelog/counting.h"
#include "runtime/support/statistics.h"

namespace shunt::jit {
namespace {

// A call from compiled code. Its arguments are not roots.
struct Request {
  Thread& thread;
  Slot a;
  Slot b;

  const void* returnAddress() const { return thread.segment->top.pc; }
  const CompiledCode& caller() const { return *findCode(returnAddress()); }
  const FrameState& state() const { return *caller().safepointAt(returnAddress()).state; }
  CallSite& site() const { return state().current().site(); }
};

template <typename T>
T& metadataAt(Slot address) {
  return *pointerAt<T>(static_cast<uint32_t>(address.asInt()));
}

namespace serve {

void poll(Request call) {
  call.thread.poll();
  throwIfRequested(call.thread);
}

void pollWithoutThrowing(Request call) {
  call.thread.poll();
  waitWhileSuspended(call.thread);
}

void throwStackOverflow(Request call) {
  raiseStackOverflow(call.thread);
}

void checkStack(Request call) {
  call.thread.poll();
  if (addressOf(call.thread.segment->top.base) < call.thread.stackLimit) {
    throwStackOverflow(call);
  } else {
    throwIfRequested(call.thread);
  }
}

void reprofile(Request call) {
  metadataAt<Countdown>(call.a).remaining = INT32_MAX;
  requestNextVersion(call.caller());
  reclaimDeadCode(call.thread);
}

void promoteMethod(Request call) {
  reclaimDeadCode(call.thread);
  jit::promoteMethod(metadataAt<PromotionCounter>(call.a));
}

Slot promoteLoop(Request call) {
  reclaimDeadCode(call.thread);
  return Slot::of(jit::promoteLoop(metadataAt<PromotionCounter>(call.a)));
}

// The count stays run out until every thread may pass: a class that is being initialised stops the others here.
void link(Request call) {
  auto& countdown = metadataAt<Countdown>(call.a);
  if (std::atomic_ref(countdown.isLinked).load(std::memory_order_acquire)) {
    reprofile(call);
    return;
  }
  countdown.remaining = 0;
  const FrameState& state = call.state();
  const Instruction& instruction = state.current();
  linkInstruction(call.thread, *state.code, instruction);
  if (isReady(instruction)) {
    std::atomic_ref(countdown.remaining).store(call.caller().task.patience(), std::memory_order_release);
    std::atomic_ref(countdown.isLinked).store(true, std::memory_order_release);
  }
}

void throwNullPointer(Request call) {
  raiseNullPointer(call.thread);
}

void throwDivisionByZero(Request call) {
  raiseDivisionByZero(call.thread);
}

void throwIndexOutOfBounds(Request call) {
  raiseIndexOutOfBounds(call.thread, call.a.asInt(), call.b.asInt());
}

void throwClassCast(Request call) {
  raiseClassCast(call.thread, call.a.asObject()->klass(), metadataAt<Class>(call.b));
}

void throwDispatchError(Request call) {
  shunt::throwDispatchError(call.thread, call.site(), call.a.asObject()->klass());
}

void throwLinkedTargetError(Request call) {
  raiseLinkedTargetError(call.thread, call.state().code->method->handleLinker, call.a.asRef(), call.b.asRef());
}

Slot isInstance(Request call) {
  return Slot::of(isSubtype(call.a.asObject()->klass(), metadataAt<Class>(call.b)));
}

void checkStore(Request call) {
  Class& stored = call.b.asObject()->klass();
  if (!isSubtype(stored, *call.a.asObject()->klass().component)) {
    raiseArrayStore(call.thread, stored);
  }
}

Slot matchHandler(Request call) {
  const FrameState& state = call.state();
  call.thread.pendingException = call.a.asRef();
  const Handler* handler = findHandler(call.thread, *state.code, state.instruction);
  const int64_t index = handler == nullptr ? -1 : handler - state.code->handlers.data();
  return {(static_cast<uint64_t>(index) << bitsOf(Kind::Int)) | Slot::of(takeException(call.thread)).bits};
}

Slot newInstance(Request call) {
  return Slot::of(shunt::newInstance(call.thread, metadataAt<Class>(call.a)));
}

Slot newArray(Request call) {
  return Slot::of(shunt::newArray(call.thread, metadataAt<Class>(call.a), call.b.asInt()));
}

Slot newMultiArray(Request call) {
  const std::span<int32_t> elements = asArray(call.b.asObject())->elements<int32_t>();
  const std::vector<int32_t> lengths(elements.begin(), elements.end());
  return Slot::of(shunt::newMultiArray(call.thread, metadataAt<Class>(call.a), lengths));
}

void registerFinalizer(Request call) {
  shunt::registerFinalizer(call.thread, Handle(call.thread, call.a.asObject()));
}

void monitorEnter(Request call) {
  shunt::monitorEnter(call.thread, Handle(call.thread, call.a.asObject()));
}

void monitorExit(Request call) {
  if (!shunt::monitorExit(call.thread, call.a.asObject())) {
    raiseIllegalMonitorState(call.thread);
  }
}

void countSlowly(Request call) {
  sitelog::count(call.thread,
                 {.probe = static_cast<uint32_t>(call.a.bits), .classWord = static_cast<uint32_t>(call.b.bits)});
}

// The call's arguments are in no stack map, so this reaches a safepoint only to throw.
Slot resolveCall(Request call) {
  statistics.resolvedCalls.add();
  CallSite& site = call.site();
  Class& receiver = call.a.asObject()->klass();
  const bool needsSelection = site.binding.get() != Binding::Direct || site.requiredInterface != nullptr;
  const Method* target = needsSelection ? site.dispatch(receiver) : site.resolved;
  if (target == nullptr) {
    throwDispatchError(call);
  }
  updateInlineCache(call.returnAddress(), site);
  return {addressOf(target)};
}

}  // namespace serve

template <auto Serve>
Slot enterRuntime(Thread& thread, Slot a, Slot b) noexcept {
  return catchJava(thread, [&] {
    const Request call{.thread = thread, .a = a, .b = b};
    if constexpr (std::is_void_v<decltype(Serve(call))>) {
      Serve(call);
      return Slot();
    } else {
      return Serve(call);
    }
  });
}

}  // namespace

int64_t addressOfFunction(RuntimeFunction function) {
  constexpr std::array kFunctions{
#define SHUNT_RUNTIME_FUNCTION_ENTRY(Name, name) enterRuntime<serve::name>,
      SHUNT_RUNTIME_FUNCTIONS(SHUNT_RUNTIME_FUNCTION_ENTRY)
#undef SHUNT_RUNTIME_FUNCTION_ENTRY
  };
  return reinterpret_cast<int64_t>(kFunctions[static_cast<size_t>(function)]);
}

}  // namespace shunt::jit
