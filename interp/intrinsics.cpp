#include "interp/intrinsics.h"

#include <cmath>
#include <string_view>

#include "interp/counting.h"
#include "interp/exceptions.h"
#include "runtime/model/loader.h"
#include "runtime/support/options.h"

namespace shunt::interp {
namespace {

using Argument = From<Source::Frame>;

SHUNT_ACTION StepHandler squareRoot(State& state) {
  return produce(state, __builtin_elementwise_sqrt(Argument::read<double, 0>(state)));
}

SHUNT_ACTION StepHandler sameBits(State& state) {
  return produceSlot(state, Argument::read<Slot, 0>(state));
}

SHUNT_ACTION StepHandler getClass(State& state) {
  const Ref object = Argument::read<Ref, 0>(state);
  if (object == Ref::Null) [[unlikely]] {
    return slowPath<failNullCheck>;
  }
  return produce(state, *decode(object)->klass().mirrorCell);
}

SHUNT_ACTION StepHandler currentThread(State& state) {
  return produce(state, state.thread->threadObject);
}

struct Intrinsic {
  std::string_view className;
  std::string_view name;  // none of these methods is overloaded
  StepHandler handler;
  StepHandler countingHandler;
};

template <Action Run, bool HasReceiver = false>
constexpr Intrinsic intrinsic(std::string_view className, std::string_view name) {
  return {className, name, handlerOf<Run>, handlerOf<countAndRun<Run, HasReceiver>>};
}

constexpr std::array kIntrinsics{
    intrinsic<squareRoot>("java/lang/Math", "sqrt"),
    intrinsic<squareRoot>("java/lang/StrictMath", "sqrt"),
    intrinsic<sameBits>("java/lang/Float", "floatToRawIntBits"),
    intrinsic<sameBits>("java/lang/Float", "intBitsToFloat"),
    intrinsic<sameBits>("java/lang/Double", "doubleToRawLongBits"),
    intrinsic<sameBits>("java/lang/Double", "longBitsToDouble"),
    intrinsic<getClass, true>("java/lang/Object", "getClass"),
    intrinsic<currentThread>("java/lang/Thread", "currentThread"),
};

}  // namespace

StepHandler intrinsicHandler(const Method& method) {
  if (!options.useIntrinsics || !method.holder->loader->isBoot()) {
    return nullptr;
  }
  for (const Intrinsic& each : kIntrinsics) {
    if (each.name == method.name->view() && each.className == method.holder->name->view()) {
      return sitelog::isOn ? each.countingHandler : each.handler;
    }
  }
  return nullptr;
}

}  // namespace shunt::interp
