#include "interp/quickening.h"

#include "interp/fields.h"
#include "interp/fusion.h"
#include "interp/objects.h"
#include "interp/runtime_call.h"
#include "runtime/linker/resolution.h"

namespace shunt::interp {
namespace {

StepHandler quicken(Step& step, const Instruction& instruction, const Sources& sources) {
  switch (instruction.operation) {
    case Operation::GetField:
    case Operation::PutField:
    case Operation::GetStatic:
    case Operation::PutStatic:
      return quickenField(step, instruction, sources);
    default:
      return quickenObjectOperation(step, instruction, sources);
  }
}

}  // namespace

StepHandler linkAndQuicken(State& state) {
  const Origin& origin = originOf(state.step);
  const Instruction& instruction = origin.instruction();
  const Operation operation = instruction.operation;
  const bool isTypeTest = operation == Operation::CheckCast || operation == Operation::InstanceOf;
  if (isTypeTest && operandValue(state, 0).asRef() == Ref::Null) {
    // A test of null must not load the class.
    return operation == Operation::InstanceOf ? produce(state, false) : kNextStep;
  }
  if (!callRuntime(state, [&](Thread& thread) { linkInstruction(thread, origin.code(), instruction); })) {
    return unwind(state);
  }
  const StepHandler handler = quicken(*state.step, instruction, origin.sources);
  // While this thread initialises the class, others must still come here to wait.
  if (isReady(instruction)) {
    setHandler(*state.step, handler);
  }
  reloadLastResult(state);
  return handler;
}

}  // namespace shunt::interp
