#include "interp/calls.h"

#include <algorithm>

#include "interp/counting.h"
#include "interp/fusion.h"
#include "interp/intrinsics.h"
#include "interp/runtime_call.h"
#include "runtime/linker/async_requests.h"
#include "runtime/linker/handle_linkers.h"
#include "runtime/linker/resolution.h"
#include "runtime/model/unloading.h"

namespace shunt::interp {
namespace {

using sitelog::Route;

// With a compiler to read it, a site keeps its profile, also once its cache is full.
SHUNT_ACTION Method* selectAndProfile(const State& state, uint32_t classWord) {
  CallSite& site = siteOf(state);
  if (CacheEntry* entry = site.probe(classWord)) [[likely]] {
    entry->count++;
    return &entry->target();
  }
  if (!site.overflowed.get()) {
    return nullptr;
  }
  site.overflowCount++;
  return site.lookUp(*pointerAt<Class>(classWord));
}

SHUNT_ACTION Method* selectByLookUp(const State& state, uint32_t classWord) {
  return siteOf(state).lookUp(*pointerAt<Class>(classWord));
}

SHUNT_ACTION Method* selectIfImplemented(const State& state, uint32_t classWord) {
  const CallSite& site = siteOf(state);
  return isSubtype(*pointerAt<Class>(classWord), *site.requiredInterface) ? site.resolved : nullptr;
}

template <typename Make>
StepHandler withOperandCount(size_t count, Make make) {
  static_assert(Step::kMaxOperands == 4);
  return withValue<size_t{0}, size_t{1}, size_t{2}, size_t{3}, size_t{4}>(std::min(count, Step::kMaxOperands), make);
}

template <typename Target>
StepHandler callHandler(const Instruction& invoke) {
  return withOperandCount(argumentCount(invoke), []<size_t Count> { return handlerOf<call<Target, Count>>; });
}

void setProbe(Step& step, Route route) {
  if (sitelog::isOn) {
    step.immediate = {probeOf(step, route)};
  }
}

template <typename Target>
StepHandler quickenWith(Step& step, const Instruction& invoke, Route route) {
  setProbe(step, route);
  return sitelog::isOn ? handlerOf<countAndCall<Target>> : callHandler<Target>(invoke);
}

StepHandler quickenDirectCall(Step& step, const Instruction& invoke) {
  const CallSite& site = invoke.site();
  if (site.requiredInterface != nullptr) {
    step.data = lowAddressOf(&site);
    return quickenWith<ReceiverTarget<selectIfImplemented>>(step, invoke, Route::Direct);
  }
  if (const StepHandler intrinsic = intrinsicHandler(*site.resolved)) {
    setProbe(step, Route::Inlined);
    return intrinsic;
  }
  step.data = lowAddressOf(site.resolved);
  return hasReceiver(site.kind) ? quickenWith<ReceiverTarget<selectFixed>>(step, invoke, Route::Direct)
                                : quickenWith<StaticTarget>(step, invoke, Route::Direct);
}

StepHandler quickenDispatchedCall(Step& step, const Instruction& invoke) {
  const CallSite& site = invoke.site();
  step.data = lowAddressOf(&site);
  if (options.useInlineCaches && executors.compiler != nullptr) {
    return quickenWith<ReceiverTarget<selectAndProfile>>(step, invoke, Route::Cache);
  }
  if (options.useInlineCaches && !site.overflowed.get()) {
    return quickenWith<ReceiverTarget<selectFromCache>>(step, invoke, Route::Cache);
  }
  const bool tablesSuffice = site.requiredInterface == nullptr || site.requiredInterface == site.resolved->holder;
  if (!options.useDispatchTables || !tablesSuffice) {
    return quickenWith<ReceiverTarget<selectByLookUp>>(step, invoke, Route::Table);
  }
  return site.binding.get() == Binding::Vtable
             ? quickenWith<ReceiverTarget<selectFromVtable>>(step, invoke, Route::Table)
             : quickenWith<ReceiverTarget<selectFromItable>>(step, invoke, Route::Table);
}

StepHandler quickenCall(Step& step, const Instruction& invoke) {
  if (invoke.site().kind == InvokeKind::Computed) {
    step.data = originOf(&step).code().operandsOf(invoke).back().index;
    return callHandler<ComputedTarget>(invoke);
  }
  const bool isDirect = invoke.site().binding.get() == Binding::Direct;
  return isDirect ? quickenDirectCall(step, invoke) : quickenDispatchedCall(step, invoke);
}

void countSlowCall(const State& state, const Object* receiver) {
  if (sitelog::isOn) {
    countObject(*state.thread, probeOf(*state.step, Route::Cache), encode(receiver));
  }
}

// A computed target is a plain number, and the member name that it came from may be dead by now.
Realm* realmOfComputedTarget(const State& state, const Instruction& invoke) {
  const bool isComputed = invoke.site().kind == InvokeKind::Computed;
  return isComputed ? Realm::mortalAt(valueOf<uint32_t>(operandValue(state, invoke.operandCount - 1))) : nullptr;
}

// Touches objects only once nothing can move them any more, unless it throws.
Method& findTarget(Thread& thread, const State& state, const Instruction& invoke) {
  CallSite& site = invoke.site();
  if (site.kind == InvokeKind::Computed) {
    return *pointerAt<Method>(valueOf<uint32_t>(operandValue(state, invoke.operandCount - 1)));
  }
  if (!hasReceiver(site.kind)) {
    countSlowCall(state, nullptr);
    return *site.resolved;
  }
  const Object* receiver = operandValue(state, 0).asObject();
  if (receiver == nullptr) {
    throwNullPointer(thread);
  }
  countSlowCall(state, receiver);
  Class& klass = receiver->klass();
  Method* target = site.binding.get() == Binding::Direct ? site.resolved : site.dispatch(klass);
  if (target == nullptr || (site.requiredInterface != nullptr && !isSubtype(klass, *site.requiredInterface))) {
    throwDispatchError(thread, site, klass);
  }
  return *target;
}

// Without a compiler, a step stops looking at its cache once that has overflowed. Now the cache will have room again.
void reopenCaches(const Method& method) {
  if (method.interpretedEntry.get() == 0 || method.isJniOrBuiltin()) {
    return;
  }
  const Body& body = originOf(entryOf(method)).body();
  for (CallSite& site : body.code->sites) {
    if (!site.overflowed.get() || !site.holdsDyingClass()) {
      continue;
    }
    for (Step& step : body.steps) {
      if (step.data == lowAddressOf(&site) && originOf(&step).instruction().operation == Operation::Invoke) {
        setHandler(step, slowPath<callSlowly>);
      }
    }
  }
}

const UnloadingListener cacheReopener([] {
  if (executors.compiler == nullptr) {
    forEachSurvivingMethod([](const Method& method) { reopenCaches(method); });
  }
});

template <size_t Count>
SHUNT_ACTION StepHandler placeArguments(State& state) {
  copyArguments<Count>(state, state.frame + state.step->result);
  return kNextStep;
}

HandleLinker linkerOf(const State& state) {
  return originOf(state.step).code().method->handleLinker;
}

StepHandler failLinkedTarget(State& state) {
  savePosition(state);
  raiseLinkedTargetError(*state.thread, linkerOf(state), operandValue(state, 0).asRef(),
                         operandValue(state, 1).asRef());
  return unwind(state);
}

template <typename In>
SHUNT_ACTION StepHandler linkedTarget(State& state) {
  const Method* target =
      findLinkedTarget(linkerOf(state), In::template read<Ref, 0>(state), In::template read<Ref, 1>(state));
  if (target == nullptr) [[unlikely]] {
    return slowPath<failLinkedTarget>;
  }
  return produce(state, lowAddressOf(target));
}

SHUNT_ACTION StepHandler callNative(State& state) {
  return callThrough(state, executors.runNative, *pointerAt<Method>(state.last));
}

}  // namespace

StepHandler callSlowly(State& state) {
  const Origin& origin = originOf(state.step);
  const Instruction& invoke = origin.instruction();
  const auto isLinked = [&] { return invoke.site().kind == InvokeKind::Computed || isReady(invoke); };
  Slot* calleeFrame = state.frame + state.step->frameSize;
  Method* callee = nullptr;
  const bool found = callRuntime(state, [&](Thread& thread) {
    if (!isLinked()) {
      linkInstruction(thread, origin.code(), invoke);
    }
    const RealmPin pin(realmOfComputedTarget(state, invoke));
    thread.poll();
    throwIfRequested(thread);
    callee = &findTarget(thread, state, invoke);
    if (addressOf(calleeFrame) >= thread.slotLimit) {
      raiseStackOverflow(thread);
    }
  });
  if (!found) {
    return unwind(state);
  }
  if (isLinked()) {
    setHandler(*state.step, quickenCall(*state.step, invoke));
  }
  for (size_t index = 0; index < argumentCount(invoke); index++) {
    calleeFrame[index] = operandValue(state, index);
  }
  return enter(state, *callee, calleeFrame);
}

StepHandler argumentsHandler(size_t count) {
  return withOperandCount(count, []<size_t Count> { return handlerOf<placeArguments<Count>>; });
}

StepHandler linkedTargetHandler(const Sources& sources) {
  return withSources<2>(sources, []<typename In> { return handlerOf<linkedTarget<In>>; });
}

StepHandler nativeEntryHandler() {
  return handlerOf<callNative>;
}

}  // namespace shunt::interp
