#include "interp/arrays.h"

#include "runtime/dispatch/subtype.h"
#include "runtime/linker/throwing.h"

namespace shunt::interp {
namespace {

template <typename In>
SHUNT_ACTION StepHandler storeByteOrBoolean(State& state) {
  int8_t* element = findElement<int8_t, In>(state);
  if (element == nullptr) [[unlikely]] {
    return slowPath<failArrayAccess>;
  }
  const bool isBoolean = decode(In::template read<Ref, 0>(state))->klass().elementType == BasicType::Boolean;
  const int8_t value = In::template read<int8_t, 2>(state);
  return store<int8_t>(*element, isBoolean ? value & 1 : value);
}

// The array and the index are good.
StepHandler checkAndStoreReference(State& state) {
  Array* array = asArray(operandValue(state, 0).asObject());
  Object* value = operandValue(state, 2).asObject();
  if (isSubtype(value->klass(), *array->klass().component)) {
    return store(array->elements<Ref>()[operandValue(state, 1).asInt()], encode(value));
  }
  savePosition(state);
  raiseArrayStore(*state.thread, value->klass());
  return unwind(state);
}

template <typename In>
SHUNT_ACTION StepHandler storeReferenceElement(State& state) {
  Ref* element = findElement<Ref, In>(state);
  if (element == nullptr) [[unlikely]] {
    return slowPath<failArrayAccess>;
  }
  const Ref value = In::template read<Ref, 2>(state);
  if (value != Ref::Null) {
    const Class& component = *decode(In::template read<Ref, 0>(state))->klass().component;
    const Class& stored = decode(value)->klass();
    if (&stored != &component && (component.isArray() || !isSubtype(stored, component))) [[unlikely]] {
      return slowPath<checkAndStoreReference>;
    }
  }
  return store(*element, value);
}

StepHandler storeHandler(BasicType type, const Sources& sources) {
  return withSources<3>(sources, [&]<typename In>() -> StepHandler {
    switch (type) {
      case BasicType::Byte:
        return handlerOf<storeByteOrBoolean<In>>;
      case BasicType::Reference:
        return handlerOf<storeReferenceElement<In>>;
      default:
        return withStoredType(type, []<typename T> { return handlerOf<arrayStore<T, In>>; });
    }
  });
}

}  // namespace

StepHandler arrayHandler(const Instruction& instruction, const Sources& sources) {
  switch (instruction.operation) {
    case Operation::ArrayLength:
      return withSources<1>(sources, []<typename In> { return handlerOf<arrayLength<In>>; });
    case Operation::ArrayLoad:
      return withStoredType(instruction.type, [&]<typename T> {
        return withSources<2>(sources, []<typename In> { return handlerOf<arrayLoad<T, In>>; });
      });
    default:
      return storeHandler(instruction.type, sources);
  }
}

}  // namespace shunt::interp
