#pragma once

#include "interp/exceptions.h"
#include "runtime/dispatch/subtype.h"

// Allocation, constants, type tests and monitors.
namespace shunt::interp {

// Where a step names a class or a cell, `data` is its address.
SHUNT_ACTION Class& namedClass(const State& state) {
  return *pointerAt<Class>(state.step->data);
}

StepHandler registerFinalizerSlowly(State& state);
StepHandler failCast(State& state);

template <typename In>
SHUNT_ACTION StepHandler checkForFinalizer(State& state) {
  const Ref object = In::template read<Ref, 0>(state);
  if (object == Ref::Null) [[unlikely]] {
    return slowPath<failNullCheck>;
  }
  if (decode(object)->klass().hasFinalizer) [[unlikely]] {
    return slowPath<registerFinalizerSlowly>;
  }
  return kNextStep;
}

// Only the test against an array class needs a call, so the other handlers are compiled without it.
template <bool IsArray>
SHUNT_ACTION bool isInstance(Ref object, const Class& wanted) {
  __builtin_assume((wanted.component != nullptr) == IsArray);
  return isSubtype(decode(object)->klass(), wanted);
}

template <bool IsArray, typename In>
SHUNT_ACTION StepHandler checkCast(State& state) {
  const Ref object = In::template read<Ref, 0>(state);
  if (object != Ref::Null && !isInstance<IsArray>(object, namedClass(state))) [[unlikely]] {
    return slowPath<failCast>;
  }
  return kNextStep;
}

template <bool IsArray, typename In>
SHUNT_ACTION StepHandler instanceOf(State& state) {
  const Ref object = In::template read<Ref, 0>(state);
  return produce(state, object != Ref::Null && isInstance<IsArray>(object, namedClass(state)));
}

// For the operations that need no linking: RegisterFinalizer, MonitorEnter and MonitorExit.
StepHandler objectHandler(Operation operation, const Sources& sources);

// Fills in the step from its linked instruction, and returns its handler.
StepHandler quickenObjectOperation(Step& step, const Instruction& instruction, const Sources& sources);

}  // namespace shunt::interp
