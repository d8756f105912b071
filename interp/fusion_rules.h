#pragma once

#include <algorithm>
#include <array>

#include "interp/arithmetic.h"
#include "interp/arrays.h"
#include "interp/calls.h"
#include "interp/control.h"
#include "interp/objects.h"

// Which steps fuse. A leader fuses with each follower that takes its result, and with each that takes none.
// No single pair is more than a few percent of what programs run, so the lists name families, not pairs.
namespace shunt::interp {

struct Fusible {
  Action action;
  Kind passed;  // what a leader leaves as the last result, or a follower takes from there; Int is any 32 bits
};

namespace rules {

using enum Condition;
using enum Operation;

// Where the operands are: in the Frame, the Last result, or the Immediate.
using F = From<Source::Frame>;
using L = From<Source::Last>;
using I = From<Source::Immediate>;
using FF = From<Source::Frame, Source::Frame>;
using FL = From<Source::Frame, Source::Last>;
using FI = From<Source::Frame, Source::Immediate>;
using LF = From<Source::Last, Source::Frame>;
using LI = From<Source::Last, Source::Immediate>;
using FFL = From<Source::Frame, Source::Frame, Source::Last>;
using LFF = From<Source::Last, Source::Frame, Source::Frame>;
using LFI = From<Source::Last, Source::Frame, Source::Immediate>;

template <size_t... Sizes>
constexpr auto join(const std::array<Fusible, Sizes>&... lists) {
  std::array<Fusible, (Sizes + ...)> all{};
  auto next = all.begin();
  ((next = std::copy(lists.begin(), lists.end(), next)), ...);
  return all;
}

template <typename... Actions>
constexpr auto passing(Kind passed, Actions... actions) {
  return std::array{Fusible{actions, passed}...};
}

template <typename T, typename In, Operation... Ops>
constexpr auto operations(Kind passed) {
  return passing(passed, &compute<Ops, T, In>...);
}

template <typename T, Operation... Ops>
constexpr auto operationsOnLast(Kind passed) {
  return join(operations<T, LF, Ops...>(passed), operations<T, FL, Ops...>(passed), operations<T, LI, Ops...>(passed));
}

template <Edge Direction, typename In, Condition... Tests>
constexpr auto branches(Kind passed) {
  return passing(passed, &branch<Tests, true, Direction, int32_t, In>...);
}

template <Edge Direction, Condition... Tests>
constexpr auto branchesOnLast() {
  return join(branches<Direction, LF, Tests...>(Kind::Int), branches<Direction, FL, Tests...>(Kind::Int),
              branches<Direction, LI, Tests...>(Kind::Int));
}

template <typename Target>
constexpr auto calls() {
  return passing(Kind::Void, &call<Target, 1>, &call<Target, 2>, &call<Target, 3>);
}

template <typename T, typename In>
inline constexpr Action kGet = getField<T, Access::Plain, In>;
template <typename T, typename In>
inline constexpr Action kPut = putField<T, Access::Plain, In>;

constexpr auto leaders() {
  return join(passing(Kind::Int, kGet<Bits32, F>, kGet<Bits32, L>, kGet<int8_t, F>, &getStatic<int8_t, Access::Plain>,
                      &getStatic<Bits32, Access::Plain>, &arrayLength<F>, &arrayLength<L>, &arrayLoad<Bits32, FF>,
                      &arrayLoad<Bits32, LF>, &arrayLoad<int8_t, FF>, &arrayLoad<int8_t, LF>, &move<Bits32, F>,
                      &move<Bits32, I>, &instanceOf<false, F>),
              operations<int32_t, FI, Add, Subtract, And>(Kind::Int), operations<int32_t, FF, Add>(Kind::Int),
              operations<int32_t, FL, Add, Multiply, Xor>(Kind::Int), operations<int32_t, LI, Add, And>(Kind::Int),
              operations<int32_t, LF, Add>(Kind::Int),

              passing(Kind::Long, kGet<Bits64, F>, &convert<int64_t, int32_t, F>, &convert<int64_t, int32_t, L>),
              operations<int64_t, FL, Add>(Kind::Long), operations<int64_t, LF, Add>(Kind::Long),

              passing(Kind::Double, kGet<double, F>, &arrayLoad<double, FF>, &arrayLoad<double, LF>),
              operations<double, FL, Add, Subtract, Multiply>(Kind::Double),
              operations<double, FF, Multiply>(Kind::Double),

              passing(Kind::Void, kPut<Bits32, FF>, kPut<Bits32, FL>, kPut<Ref, FF>, kPut<Ref, FL>, kPut<Bits64, FL>,
                      kPut<double, FL>, &arrayStore<Bits32, FFL>, &arrayStore<double, FFL>, &checkCast<false, F>,
                      &checkCast<false, L>, &checkForFinalizer<F>),
              branches<Edge::Forward, FI, Equal, NotEqual>(Kind::Void),
              branches<Edge::Forward, LI, Equal, NotEqual>(Kind::Void));
}

constexpr auto followers() {
  return join(passing(Kind::Void, kGet<Bits32, F>, kGet<double, F>, kPut<Bits32, FF>, kPut<Ref, FF>, &arrayLength<F>,
                      &arrayLoad<Bits32, FF>, &move<Bits32, F>, &move<Bits32, I>, &compute<Add, int32_t, FI>,
                      &returnVoid, &returnValue<Bits32, F>, &returnValue<Bits32, I>, &jump<Edge::Forward>),
              branches<Edge::Forward, FI, Equal, NotEqual>(Kind::Void), calls<StaticTarget>(),
              calls<ReceiverTarget<selectFixed>>(), calls<ReceiverTarget<selectFromCache>>(),

              passing(Kind::Int, kGet<Bits32, L>, kPut<Bits32, FL>, kPut<Ref, FL>, &arrayLength<L>,
                      &arrayLoad<Bits32, LF>, &arrayLoad<Bits32, FL>, &arrayLoad<int8_t, LF>, &arrayLoad<double, LF>,
                      &arrayStore<Bits32, FFL>, &arrayStore<Bits32, LFF>, &arrayStore<int8_t, LFI>,
                      &checkCast<false, L>, &convert<int64_t, int32_t, L>, &returnValue<Bits32, L>),
              operationsOnLast<int32_t, Add, Subtract, Multiply, And, Or, Xor>(Kind::Int),
              operations<int32_t, LI, ShiftLeft, ShiftRight, ShiftRightUnsigned>(Kind::Int),
              branchesOnLast<Edge::Forward, Equal, NotEqual, Less, GreaterOrEqual, Greater, LessOrEqual>(),
              branchesOnLast<Edge::Backward, Less, LessOrEqual>(),
              branches<Edge::Backward, LI, NotEqual, GreaterOrEqual, Greater>(Kind::Int),

              passing(Kind::Long, kPut<Bits64, FL>, &returnValue<Bits64, L>),
              operationsOnLast<int64_t, Add, Multiply, Xor>(Kind::Long),

              passing(Kind::Double, kPut<double, FL>, &arrayStore<double, FFL>, &returnValue<double, L>),
              operationsOnLast<double, Add, Subtract, Multiply>(Kind::Double));
}

}  // namespace rules

inline constexpr auto kLeaders = rules::leaders();
inline constexpr auto kFollowers = rules::followers();

}  // namespace shunt::interp
