#include "interp/observing.h"

#include "interp/frames.h"
#include "runtime/bytecode/observer.h"

namespace shunt::interp {
namespace {

template <Attention Needed>
SHUNT_ACTION StepHandler observe(State& state) {
  if (bytecodeObserver->attention.load(std::memory_order_relaxed) < Needed) {
    return kNextStep;
  }
  savePosition(state);
  const Origin& origin = originOf(state.step);
  if (!bytecodeObserver->beforeBytecode(*state.thread, {origin.code(), origin.instruction(), state.frame})) {
    state.step->handler.set(handlerOf<observe<Attention::All>>);
  }
  return kNextStep;
}

}  // namespace

StepHandler observationHandler() {
  return handlerOf<observe<Attention::Watched>>;
}

}  // namespace shunt::interp
