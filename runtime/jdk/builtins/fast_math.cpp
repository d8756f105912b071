#include "runtime/jdk/builtins/fast_math.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "runtime/linker/loading.h"

namespace shunt {
namespace {

#ifdef __x86_64__
constexpr bool kReplacesStrictMath = true;
#else
constexpr bool kReplacesStrictMath = false;
#endif

constexpr const char* kMath = "java/lang/Math";

// C takes a power of one for one, whatever the exponent. The compiler turns a square into a product.
double power(double base, double exponent) {
  if (std::isnan(exponent) || (std::fabs(base) == 1 && std::isinf(exponent))) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  return exponent == 2 ? base * base : std::pow(base, exponent);
}

template <double (*kFunction)(double)>
double ofOne(double value, double /*unused*/) {
  return kFunction(value);
}

template <MathFunction kFunction, bool kTakesTwo>
Slot callWithSlots(Thread& /*thread*/, const Slot* arguments) {
  return Slot::of(kFunction(arguments[0].asDouble(), kTakesTwo ? arguments[1].asDouble() : 0));
}

struct FastFunction {
  const char* name;
  MathFunction function;
  Builtin builtin;
};

template <MathFunction kFunction, bool kTakesTwo = false>
constexpr FastFunction fast(const char* name) {
  return {name, kFunction, callWithSlots<kFunction, kTakesTwo>};
}

constexpr std::array kFunctions{fast<power, true>("pow"),     fast<ofOne<std::exp>>("exp"),
                                fast<ofOne<std::log>>("log"), fast<ofOne<std::sin>>("sin"),
                                fast<ofOne<std::cos>>("cos"), fast<ofOne<std::tan>>("tan")};

std::vector<Method*> twins;

// It is in no list of methods, so reflection shows Math as it is.
Method* newNativeTwin(const Method& method) {
  auto* twin = Arena::permanent().make<Method>();
  twin->holder = method.holder;
  twin->name = method.name;
  twin->descriptor = method.descriptor;
  twin->access.bits = AccessFlags::kPrivate | AccessFlags::kStatic | AccessFlags::kNative;
  twin->resultType = method.resultType;
  twin->argumentTypes = method.argumentTypes;
  twin->isHidden = true;
  return twins.emplace_back(twin);
}

}  // namespace

MathFunction findFastMath(std::string_view name) {
  const auto* found = std::ranges::find(kFunctions, name, &FastFunction::name);
  return kReplacesStrictMath && found != kFunctions.end() ? found->function : nullptr;
}

// Resolves Math's references to StrictMath in advance, so every tier and every way of calling gets the same result.
void installFastMath(Thread& thread) {
  const Class& math = loadClass(thread, Loader::boot(), kMath);
  const ConstantPool& constants = math.constants;
  for (uint32_t index = 0; index < constants.entries.size(); index++) {
    if (constants.has(index, ConstantTag::Method) && findFastMath(constants.memberNameAt(index)->view()) != nullptr &&
        constants.memberClassNameAt(index)->view() == "java/lang/StrictMath") {
      const Method& method = *math.findMethod(constants.memberNameAt(index), constants.memberDescriptorAt(index));
      constants[index].value.set(addressOf(newNativeTwin(method)));
    }
  }
}

std::span<Method* const> fastMathTwins() {
  return twins;
}

std::span<const BuiltinEntry> mathBuiltins() {
  static constexpr auto kBuiltins = [] {
    std::array<BuiltinEntry, kFunctions.size()> entries{};
    std::ranges::transform(kFunctions, entries.begin(), [](const FastFunction& each) {
      return BuiltinEntry{.className = kMath, .name = each.name, .descriptor = nullptr, .function = each.builtin};
    });
    return entries;
  }();
  return kBuiltins;
}

}  // namespace shunt
