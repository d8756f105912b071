#include "interp/exceptions.h"

#include "runtime/bytecode/observer.h"
#include "runtime/linker/throwing.h"

namespace shunt::interp {

Slot operandValue(const State& state, size_t index) {
  const Origin& origin = originOf(state.step);
  const RegisterCode& code = origin.code();
  const Operand operand = code.operandsOf(origin.instruction())[index];
  return operand.isConstant ? code.constants[operand.index] : state.frame[operand.index];
}

StepHandler unwind(State& state, Progress progress) {
  Thread& thread = *state.thread;
  for (; state.step != sharedStep(SharedStep::Entry); popFrame(state), progress = Progress::InsideCall) {
    const Origin& origin = originOf(state.step);
    const RegisterCode& code = origin.code();
    if (code.handlers.empty() && bytecodeObserver == nullptr) {
      continue;
    }
    savePosition(state, progress);
    if (trips(thread, state.frame)) {
      thread.poll();  // a loop can consist of nothing but a throw and its handler
    }
    if (const Handler* handler = findHandler(thread, code, origin.index)) {
      state.frame[code.exceptionSlot] = Slot::of(takeException(thread));
      return goTo(state, origin.body().handlerSteps[handler - code.handlers.data()]);
    }
    if (bytecodeObserver != nullptr) [[unlikely]] {
      bytecodeObserver->beforeUnwinding(thread, state.frame);
    }
  }
  state.last = 0;
  return goTo(state, sharedStep(SharedStep::Exit));
}

StepHandler throwOperand(State& state) {
  const Ref exception = operandValue(state, 0).asRef();
  if (exception == Ref::Null) {
    return failNullCheck(state);
  }
  state.thread->pendingException = exception;
  return unwind(state);
}

StepHandler failNullCheck(State& state) {
  savePosition(state);
  raiseNullPointer(*state.thread);
  return unwind(state);
}

StepHandler failDivision(State& state) {
  savePosition(state);
  raiseDivisionByZero(*state.thread);
  return unwind(state);
}

StepHandler failArrayAccess(State& state) {
  const Array* array = asArray(operandValue(state, 0).asObject());
  if (array == nullptr) {
    return failNullCheck(state);
  }
  savePosition(state);
  raiseIndexOutOfBounds(*state.thread, operandValue(state, 1).asInt(), array->length);
  return unwind(state);
}

}  // namespace shunt::interp
