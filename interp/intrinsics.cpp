#include "interp/intrinsics.h"

#include <cmath>
#include <string_view>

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
};

constexpr std::array kIntrinsics{
    Intrinsic{"java/lang/Math", "sqrt", handlerOf<squareRoot>},
    Intrinsic{"java/lang/StrictMath", "sqrt", handlerOf<squareRoot>},
    Intrinsic{"java/lang/Float", "floatToRawIntBits", handlerOf<sameBits>},
    Intrinsic{"java/lang/Float", "intBitsToFloat", handlerOf<sameBits>},
    Intrinsic{"java/lang/Double", "doubleToRawLongBits", handlerOf<sameBits>},
    Intrinsic{"java/lang/Double", "longBitsToDouble", handlerOf<sameBits>},
    Intrinsic{"java/lang/Object", "getClass", handlerOf<getClass>},
    Intrinsic{"java/lang/Thread", "currentThread", handlerOf<currentThread>},
};

}  // namespace

StepHandler intrinsicHandler(const Method& method) {
  if (!options.useIntrinsics || !method.holder->loader->isBoot()) {
    return nullptr;
  }
  for (const Intrinsic& intrinsic : kIntrinsics) {
    if (intrinsic.name == method.name->view() && intrinsic.className == method.holder->name->view()) {
      return intrinsic.handler;
    }
  }
  return nullptr;
}

}  // namespace shunt::interp
