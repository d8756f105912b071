#include "interp/objects.h"

#include <vector>

#include "interp/arithmetic.h"
#include "interp/runtime_call.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/monitors.h"
#include "runtime/linker/objects.h"

namespace shunt::interp {
namespace {

SHUNT_ACTION StepHandler loadCell(State& state) {
  return produce(state, *pointerAt<Ref>(state.step->data));
}

StepHandler allocateInstanceSlowly(State& state) {
  return produceByRuntime(state, [&](Thread& thread) { return newInstance(thread, namedClass(state)); });
}

StepHandler allocateArraySlowly(State& state) {
  const int32_t length = operandValue(state, 0).asInt();
  return produceByRuntime(state, [&](Thread& thread) { return newArray(thread, namedClass(state), length); });
}

StepHandler allocateMultiArray(State& state) {
  std::vector<int32_t> lengths(originOf(state.step).instruction().operandCount);
  for (size_t dimension = 0; dimension < lengths.size(); dimension++) {
    lengths[dimension] = operandValue(state, dimension).asInt();
  }
  return produceByRuntime(state, [&](Thread& thread) { return newMultiArray(thread, namedClass(state), lengths); });
}

// The immediate is the instance's size.
SHUNT_ACTION StepHandler allocateInstance(State& state) {
  Object* object = bumpAllocate(*state.thread, state.step->immediate.bits);
  if (object == nullptr) [[unlikely]] {
    return slowPath<allocateInstanceSlowly>;
  }
  object->classWord = state.step->data;
  publishObject();
  return produce(state, encode(object));
}

template <uint32_t ElementSize, typename In>
SHUNT_ACTION StepHandler allocateArray(State& state) {
  const int32_t length = In::template read<int32_t, 0>(state);
  Array* array = length < 0 ? nullptr : asArray(bumpAllocate(*state.thread, arraySize(ElementSize, length)));
  if (array == nullptr) [[unlikely]] {
    return slowPath<allocateArraySlowly>;
  }
  array->classWord = state.step->data;
  array->length = length;
  publishObject();
  return produce(state, encode(array));
}

StepHandler enterMonitorSlowly(State& state) {
  Object* object = operandValue(state, 0).asObject();
  if (object == nullptr) {
    return failNullCheck(state);
  }
  const bool done = callRuntime(state, [&](Thread& thread) { monitorEnter(thread, Handle(thread, object)); });
  return done ? kNextStep : unwind(state);
}

StepHandler exitMonitorSlowly(State& state) {
  Object* object = operandValue(state, 0).asObject();
  if (object == nullptr) {
    return failNullCheck(state);
  }
  if (monitorExit(*state.thread, object)) {
    return kNextStep;
  }
  savePosition(state);
  raiseIllegalMonitorState(*state.thread);
  return unwind(state);
}

template <bool (*TryFast)(Thread&, Object*), Action Slow, typename In>
SHUNT_ACTION StepHandler useMonitor(State& state) {
  const Ref object = In::template read<Ref, 0>(state);
  if (object == Ref::Null || !TryFast(*state.thread, decode(object))) [[unlikely]] {
    return slowPath<Slow>;
  }
  return kNextStep;
}

StepHandler quickenConstant(Step& step, const Instruction& instruction) {
  if (instruction.operation == Operation::LoadAppendix || instruction.type == BasicType::Reference) {
    return handlerOf<loadCell>;
  }
  step.immediate = unbox(decode(*instruction.linked<Ref>()));
  return moveHandler(kindOf(instruction.type), {Source::Immediate});
}

StepHandler newArrayHandler(const Class& arrayClass, const Sources& sources) {
  return withValue<1U, 2U, 4U, 8U>(sizeOf(arrayClass.elementType), [&]<uint32_t ElementSize> {
    return withSources<1>(sources, []<typename In> { return handlerOf<allocateArray<ElementSize, In>>; });
  });
}

StepHandler typeTestHandler(Operation operation, const Class& wanted, const Sources& sources) {
  return withValue<false, true>(wanted.isArray(), [&]<bool IsArray> {
    return withSources<1>(sources, [&]<typename In> {
      return operation == Operation::CheckCast ? handlerOf<checkCast<IsArray, In>> : handlerOf<instanceOf<IsArray, In>>;
    });
  });
}

}  // namespace

StepHandler registerFinalizerSlowly(State& state) {
  Object* object = operandValue(state, 0).asObject();
  const bool done = callRuntime(state, [&](Thread& thread) { registerFinalizer(thread, Handle(thread, object)); });
  return done ? kNextStep : unwind(state);
}

StepHandler failCast(State& state) {
  savePosition(state);
  raiseClassCast(*state.thread, operandValue(state, 0).asObject()->klass(), namedClass(state));
  return unwind(state);
}

StepHandler objectHandler(Operation operation, const Sources& sources) {
  return withSources<1>(sources, [&]<typename In>() -> StepHandler {
    switch (operation) {
      case Operation::MonitorEnter:
        return handlerOf<useMonitor<tryFastLock, enterMonitorSlowly, In>>;
      case Operation::MonitorExit:
        return handlerOf<useMonitor<tryFastUnlock, exitMonitorSlowly, In>>;
      default:
        return handlerOf<checkForFinalizer<In>>;
    }
  });
}

StepHandler quickenObjectOperation(Step& step, const Instruction& instruction, const Sources& sources) {
  step.data = instruction.link.get();
  switch (instruction.operation) {
    case Operation::New:
      step.immediate = {instruction.linked<Class>()->instanceSize};
      return handlerOf<allocateInstance>;
    case Operation::NewArray:
      return newArrayHandler(*instruction.linked<Class>(), sources);
    case Operation::NewMultiArray:
      return slowPath<allocateMultiArray>;
    case Operation::CheckCast:
    case Operation::InstanceOf:
      return typeTestHandler(instruction.operation, *instruction.linked<Class>(), sources);
    default:
      return quickenConstant(step, instruction);
  }
}

}  // namespace shunt::interp
