#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "jit/build/intrinsics.h"
#include "jit/codegen/assembler.h"
#include "jit/ir/box_cache.h"
#include "jit/ir/folding.h"
#include "runtime/jdk/builtins/fast_math.h"
#include "runtime/jdk/native_methods.h"

namespace shunt::jit {
namespace {

// The method is one operation on its arguments.
template <Opcode Operation>
IntrinsicResult operation(const IntrinsicCall& call) {
  const Kind kind = kindOf(call.method.resultType);
  if (!Assembler::supports(Operation)) {
    return std::nullopt;
  }
  return call.emit.add(*call.emit.graph().newNode(Operation, kind, call.arguments));
}

IntrinsicResult absolute(const IntrinsicCall& call) {
  Node* value = call.arguments[0];
  if (isFloating(value->kind)) {
    return operation<Opcode::Absolute>(call);
  }
  return call.emit.binary(Opcode::Maximum, value, call.emit.add(Opcode::Negate, value->kind, {value}));
}

IntrinsicResult multiplyExact(const IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* low = emit.binary(Opcode::Multiply, call.arguments[0], call.arguments[1]);
  Node* high = emit.binary(Opcode::MultiplyHigh, call.arguments[0], call.arguments[1]);
  Join slow;
  call.require(Relation::Equal, high, emit.binary(Opcode::ShiftRight, low, emit.int32(bitsOf(Kind::Long) - 1)), slow);
  return call.finish(low, slow);
}

Node* floatingConstant(Emitter& emit, Kind kind, double value) {
  return emit.graph().constant(kind, bitsOfNumber(kind, value));
}

// NaN unless the node is a floating-point constant.
double floatingValueOf(const Node& node) {
  if (!node.isConstant() || !isFloating(node.kind)) {
    return NAN;
  }
  return node.kind == Kind::Double ? std::bit_cast<double>(node.immediate)
                                   : std::bit_cast<float>(static_cast<int32_t>(node.immediate));
}

// Against most constants, Math's rules for NaN and for two zeros cost nothing.
template <Opcode General, Opcode Bounding>
IntrinsicResult extreme(const IntrinsicCall& call) {
  const size_t boundIndex = call.arguments[0]->isConstant() ? 0 : 1;
  Node* bound = call.arguments[boundIndex];
  Node* value = call.arguments[1 - boundIndex];
  const double limit = floatingValueOf(*bound);
  if (std::isnormal(limit)) {
    return call.emit.binary(Bounding, value, bound);
  }
  if (General == Opcode::Maximum && limit == 0 && !std::signbit(limit)) {
    // The sum of the two zeros is the positive one.
    return call.emit.binary(Opcode::Add, call.emit.binary(Bounding, value, bound), bound);
  }
  return operation<General>(call);
}

// Rounding half up is ceil(floor(2x) / 2), in which no step is inexact. If 2x overflows, x is out of range as well.
IntrinsicResult round(const IntrinsicCall& call) {
  if (!Assembler::supports(Opcode::Floor)) {
    return std::nullopt;
  }
  Emitter& emit = call.emit;
  Node* value = call.arguments[0];
  const Kind kind = value->kind;
  Node* halves = emit.add(Opcode::Floor, kind, {emit.binary(Opcode::Add, value, value)});
  Node* nearest = emit.binary(Opcode::Multiply, halves, floatingConstant(emit, kind, 1.0 / 2));
  return emit.convert(call.method.resultType, emit.add(Opcode::Ceiling, kind, {nearest}));
}

// Scaled twice, even the least number is beyond one. Zeros and NaN stay as they are.
IntrinsicResult signum(const IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* value = call.arguments[0];
  const Kind kind = value->kind;
  Node* scale = floatingConstant(emit, kind, kind == Kind::Double ? DBL_MAX : FLT_MAX);
  Node* scaled = emit.binary(Opcode::Multiply, emit.binary(Opcode::Multiply, value, scale), scale);
  Node* atMostOne = emit.binary(Opcode::AtMost, scaled, floatingConstant(emit, kind, 1));
  return emit.binary(Opcode::AtLeast, atMostOne, floatingConstant(emit, kind, -1));
}

// The natives of StrictMath neither block nor use their JNIEnv and class, so they can be called as they are.
IntrinsicResult mathematics(const IntrinsicCall& call) {
  void* function = findInLibjava(shortJniName(call.method).c_str());
  if (function == nullptr) {
    return std::nullopt;
  }
  std::vector<Node*> arguments(kJniParameters, call.emit.int64(0));
  arguments.insert(arguments.end(), call.arguments.begin(), call.arguments.end());
  return call.emit.callLeaf(function, Kind::Double, arguments);
}

IntrinsicResult fastMath(const IntrinsicCall& call) {
  const MathFunction function = findFastMath(call.method.name->view());
  return function == nullptr ? IntrinsicResult() : call.callRoutine(function);
}

// The library defines a square as the product.
IntrinsicResult power(const IntrinsicCall& call) {
  if (!call.arguments[1]->isConstant(std::bit_cast<int64_t>(2.0))) {
    return fastMath(call);
  }
  return call.emit.binary(Opcode::Multiply, call.arguments[0], call.arguments[0]);
}

// Escape analysis can see through a Box, but not through the choice between a cached object and a new one.
template <int32_t Lowest>
IntrinsicResult valueOf(const IntrinsicCall& call) {
  Class& klass = *call.method.holder;
  const std::string_view name = klass.name->view();
  const Class* cacheClass = klass.loader->findClass(fmt::format("{}${}Cache", name, name.substr(name.rfind('/') + 1)));
  if (!call.parser.isOptimizing() || !options.eliminateBoxing || cacheClass == nullptr ||
      !cacheClass->isInitialized() || !klass.isInitialized()) {
    return std::nullopt;
  }
  KnownObjects& objects = call.parser.objects();
  const Field& cacheField = *std::ranges::find(cacheClass->fields, Symbol::find("cache"), &Field::name);
  const Node* array = objects.field(*objects.inCell(cacheClass->mirrorCell), cacheField);
  if (array == nullptr) {
    return std::nullopt;
  }
  const Field& value = *std::ranges::find(klass.fields, Symbol::find("value"), &Field::name);
  const BoxCache cache{.cell = &array->target<Ref>(),
                       .lowest = Lowest,
                       .size = *KnownObjects::lengthOf(*array),
                       .value = {.offset = value.offset, .type = value.type}};
  Node& box = call.emit.make(Opcode::Box, Kind::Reference, {call.arguments[0]});
  box.immediate = static_cast<int64_t>(addressOf(call.emit.graph().make<BoxCache>(cache)));
  return call.parser.allocate(box, klass);
}

constexpr auto kIntrinsics = std::to_array<Intrinsic>({
    {"java/lang/Character", "valueOf", "(C)Ljava/lang/Character;", valueOf<0>},
    {"java/lang/Double", "doubleToRawLongBits", "", operation<Opcode::Copy>},
    {"java/lang/Double", "longBitsToDouble", "", operation<Opcode::Copy>},
    {"java/lang/Float", "floatToRawIntBits", "", operation<Opcode::Copy>},
    {"java/lang/Float", "intBitsToFloat", "", operation<Opcode::Copy>},
    {"java/lang/Integer", "bitCount", "", operation<Opcode::CountOnes>},
    {"java/lang/Integer", "compare", "", operation<Opcode::Compare>},
    {"java/lang/Integer", "numberOfLeadingZeros", "", operation<Opcode::CountLeadingZeros>},
    {"java/lang/Integer", "numberOfTrailingZeros", "", operation<Opcode::CountTrailingZeros>},
    {"java/lang/Integer", "reverseBytes", "", operation<Opcode::ReverseBytes>},
    {"java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", valueOf<INT8_MIN>},
    {"java/lang/Long", "bitCount", "", operation<Opcode::CountOnes>},
    {"java/lang/Long", "compare", "", operation<Opcode::Compare>},
    {"java/lang/Long", "numberOfLeadingZeros", "", operation<Opcode::CountLeadingZeros>},
    {"java/lang/Long", "numberOfTrailingZeros", "", operation<Opcode::CountTrailingZeros>},
    {"java/lang/Long", "reverseBytes", "", operation<Opcode::ReverseBytes>},
    {"java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", valueOf<INT8_MIN>},
    {"java/lang/Math", "abs", "", absolute},
    {"java/lang/Math", "ceil", "", operation<Opcode::Ceiling>},
    {"java/lang/Math", "cos", "", fastMath},
    {"java/lang/Math", "exp", "", fastMath},
    {"java/lang/Math", "floor", "", operation<Opcode::Floor>},
    {"java/lang/Math", "fma", "", operation<Opcode::MultiplyAdd>},
    {"java/lang/Math", "log", "", fastMath},
    {"java/lang/Math", "max", "", extreme<Opcode::Maximum, Opcode::AtLeast>},
    {"java/lang/Math", "min", "", extreme<Opcode::Minimum, Opcode::AtMost>},
    {"java/lang/Math", "multiplyExact", "(JJ)J", multiplyExact},
    {"java/lang/Math", "multiplyHigh", "", operation<Opcode::MultiplyHigh>},
    {"java/lang/Math", "pow", "", power},
    {"java/lang/Math", "rint", "", operation<Opcode::RoundToEven>},
    {"java/lang/Math", "round", "", round},
    {"java/lang/Math", "signum", "", signum},
    {"java/lang/Math", "sin", "", fastMath},
    {"java/lang/Math", "sqrt", "", operation<Opcode::SquareRoot>},
    {"java/lang/Math", "tan", "", fastMath},
    {"java/lang/Short", "valueOf", "(S)Ljava/lang/Short;", valueOf<INT8_MIN>},
    {"java/lang/StrictMath", "acos", "", mathematics},
    {"java/lang/StrictMath", "asin", "", mathematics},
    {"java/lang/StrictMath", "atan", "", mathematics},
    {"java/lang/StrictMath", "atan2", "", mathematics},
    {"java/lang/StrictMath", "cos", "", mathematics},
    {"java/lang/StrictMath", "cosh", "", mathematics},
    {"java/lang/StrictMath", "expm1", "", mathematics},
    {"java/lang/StrictMath", "log", "", mathematics},
    {"java/lang/StrictMath", "log10", "", mathematics},
    {"java/lang/StrictMath", "log1p", "", mathematics},
    {"java/lang/StrictMath", "sin", "", mathematics},
    {"java/lang/StrictMath", "sinh", "", mathematics},
    {"java/lang/StrictMath", "sqrt", "", operation<Opcode::SquareRoot>},
    {"java/lang/StrictMath", "tan", "", mathematics},
    {"java/lang/StrictMath", "tanh", "", mathematics},
});
static_assert(std::ranges::is_sorted(kIntrinsics, {}, &Intrinsic::holder));

}  // namespace

std::span<const Intrinsic> numberIntrinsics() {
  return kIntrinsics;
}

}  // namespace shunt::jit
