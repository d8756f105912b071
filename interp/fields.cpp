#include "interp/fields.h"

namespace shunt::interp {
namespace {

template <typename T, Access Mode, typename In>
SHUNT_ACTION StepHandler putStatic(State& state) {
  return store<T, Mode>(staticField<T>(*state.step), In::template read<T, 0>(state));
}

template <Access Mode>
StepHandler loadHandler(const Field& field, const Sources& sources) {
  return withStoredType(field.type, [&]<typename T>() -> StepHandler {
    if (field.access.isStatic()) {
      return handlerOf<getStatic<T, Mode>>;
    }
    return withSources<1>(sources, []<typename In> { return handlerOf<getField<T, Mode, In>>; });
  });
}

template <Access Mode>
StepHandler storeHandler(const Field& field, const Sources& sources) {
  const auto make = [&]<typename T> {
    if (field.access.isStatic()) {
      return withSources<1>(sources, []<typename In> { return handlerOf<putStatic<T, Mode, In>>; });
    }
    return withSources<2>(sources, []<typename In> { return handlerOf<putField<T, Mode, In>>; });
  };
  return field.type == BasicType::Reference ? make.template operator()<Ref>() : withStoredType(field.type, make);
}

}  // namespace

StepHandler quickenField(Step& step, const Instruction& instruction, const Sources& sources) {
  const Field& field = *instruction.linked<Field>();
  step.data = field.offset;
  if (field.access.isStatic()) {
    step.immediate = {addressOf(field.holder->mirrorCell)};
  }
  const Access mode = field.access.isVolatile() ? Access::Volatile : Access::Plain;
  return withValue<Access::Plain, Access::Volatile>(mode, [&]<Access Mode> {
    return instruction.hasResult() ? loadHandler<Mode>(field, sources) : storeHandler<Mode>(field, sources);
  });
}

}  // namespace shunt::interp
