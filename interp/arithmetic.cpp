#include "interp/arithmetic.h"

namespace shunt::interp {
namespace {

using enum Operation;

template <typename T, typename In>
SHUNT_ACTION StepHandler negate(State& state) {
  return produce(state, java::negate(In::template read<T, 0>(state)));
}

template <typename T, int32_t WhenUnordered, typename In>
SHUNT_ACTION StepHandler compare(State& state) {
  return produce(state, java::compare(In::template read<T, 0>(state), In::template read<T, 1>(state), WhenUnordered));
}

template <typename T>
StepHandler binaryHandler(Operation operation, const Sources& sources) {
  const auto make = [&]<Operation Op> {
    return withSources<2>(sources, []<typename In> { return handlerOf<compute<Op, T, In>>; });
  };
  if constexpr (std::integral<T>) {
    return withValue<Add, Subtract, Multiply, Divide, Remainder, And, Or, Xor, ShiftLeft, ShiftRight,
                     ShiftRightUnsigned>(operation, make);
  } else {
    return withValue<Add, Subtract, Multiply, Divide, Remainder>(operation, make);
  }
}

template <typename T>
StepHandler conversionHandler(BasicType target, const Sources& sources) {
  const auto make = [&]<typename To> {
    return withSources<1>(sources, []<typename In> { return handlerOf<convert<To, T, In>>; });
  };
  if constexpr (std::same_as<T, int32_t>) {
    if (target == BasicType::Boolean) {
      return make.template operator()<bool>();
    }
    if (sizeOf(target) < sizeof(int32_t)) {
      return withStoredType(target, make);
    }
  }
  return withNumberType(kindOf(target), make);
}

template <typename T>
StepHandler comparisonHandler(bool unorderedIsGreater, const Sources& sources) {
  return withSources<2>(sources, [&]<typename In> {
    return unorderedIsGreater ? handlerOf<compare<T, 1, In>> : handlerOf<compare<T, -1, In>>;
  });
}

}  // namespace

StepHandler moveHandler(Kind kind, const Sources& sources) {
  return withMovedType(kind, [&]<typename T> {
    return withSources<1, true>(sources, []<typename In> { return handlerOf<move<T, In>>; });
  });
}

StepHandler arithmeticHandler(const Instruction& instruction, Kind operandKind, const Sources& sources) {
  return withNumberType(operandKind, [&]<typename T> {
    switch (instruction.operation) {
      case Negate:
        return withSources<1>(sources, []<typename In> { return handlerOf<negate<T, In>>; });
      case Convert:
        return conversionHandler<T>(instruction.type, sources);
      case Compare:
        return comparisonHandler<T>(instruction.whenUnordered, sources);
      default:
        return binaryHandler<T>(instruction.operation, sources);
    }
  });
}

}  // namespace shunt::interp
