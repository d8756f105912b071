#include "runtime/jdk/reflection/widening.h"

#include "runtime/linker/errors.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/throwing.h"

namespace shunt {
namespace {

// Apart from char, which nothing widens to, the numeric types are declared from narrowest to widest.
constexpr bool widensTo(BasicType from, BasicType to) {
  if (from == BasicType::Char) {
    return to >= BasicType::Int && to <= BasicType::Double;
  }
  return from >= BasicType::Byte && from < to && to != BasicType::Char && to <= BasicType::Double;
}
static_assert(widensTo(BasicType::Byte, BasicType::Short) && widensTo(BasicType::Long, BasicType::Float));
static_assert(!widensTo(BasicType::Char, BasicType::Short) && !widensTo(BasicType::Boolean, BasicType::Int));

}  // namespace

Slot widen(Thread& thread, Slot value, BasicType from, BasicType to) {
  if (from == to) {
    return value;
  }
  if (!widensTo(from, to)) {
    throwNew(thread, kIllegalArgumentException, "argument type mismatch");
  }
  if (from == BasicType::Float) {
    return Slot::of(static_cast<double>(value.asFloat()));
  }
  const int64_t integer = from == BasicType::Long ? value.asLong() : value.asInt();
  switch (to) {
    case BasicType::Float:
      return Slot::of(static_cast<float>(integer));
    case BasicType::Double:
      return Slot::of(static_cast<double>(integer));
    default:
      return Slot::of(integer);
  }
}

Slot unboxAndWiden(Thread& thread, Object* boxed, BasicType to) {
  if (boxed == nullptr) {
    throwNew(thread, kIllegalArgumentException);
  }
  const BasicType from = boxedType(boxed);
  return widen(thread, from == BasicType::Reference ? Slot::of(boxed) : unbox(boxed), from, to);
}

}  // namespace shunt
