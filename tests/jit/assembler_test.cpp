// Runs what the portable assembler emits on this CPU, against the arithmetic that the interpreter uses.

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "jit/code/code_cache.h"
#include "jit/code/stubs.h"
#include "jit/codegen/moves.h"
#include "runtime/bytecode/arithmetic.h"
#include "tests/harness/embedded_vm.h"

namespace shunt::jit {
namespace {

// A function of two values, which arrive in the first argument registers.
class Snippet {
 public:
  explicit Snippet(FunctionRef<void(Assembler&)> emit) {
    harness::bootVm();
    stubs();
    Assembler masm;
    emit(masm);
    masm.ret();
    entry_ = installCode(masm.finish(), nullptr, [] { return std::string("snippet"); });
  }

  Slot operator()(Slot a, Slot b = {}) const {
    const std::array<Slot, kArgumentRegisters.size()> arguments{a, b};
    return stubs().enter(harness::bootVm(), entry_, arguments.data(), 0);
  }

 private:
  uintptr_t entry_;
};

template <typename T>
constexpr Kind kKind =
    std::floating_point<T> ? (sizeof(T) == 4 ? Kind::Float : Kind::Double) : (sizeof(T) == 8 ? Kind::Long : Kind::Int);

template <typename T>
std::vector<T> edgeValues() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values{0, 1, -1, 7, -33, 64, 40'000, Limits::min(), Limits::max(), Limits::lowest()};
  if constexpr (std::floating_point<T>) {
    values.insert(values.end(), {-T{0}, T{2.5}, T{0x1p31}, T{0x1p63}, Limits::infinity(), Limits::quiet_NaN()});
  }
  return values;
}

// NaNs may differ in their bits, and a narrow value must come with zeros above it.
template <typename T>
void expectValue(Slot actual, T expected) {
  if constexpr (std::floating_point<T>) {
    if (std::isnan(expected)) {
      EXPECT_TRUE(std::isnan(sizeof(T) == 4 ? actual.asFloat() : actual.asDouble()));
      return;
    }
  }
  EXPECT_EQ(actual.bits, Slot::of(expected).bits);
}

Register valueRegister(Kind kind, size_t number) {
  return isFloating(kind) ? Register{static_cast<uint8_t>(firstOf(kFloatingRegisters).code + number)}
                          : kOtherRegisters[number];
}

// Tries the result in the register of each operand, and in a third.
template <typename T, typename Emit, typename Oracle>
void expectOnAllPairs(Emit emit, Oracle oracle) {
  constexpr Kind kResultKind = kKind<decltype(oracle(T(), T()))>;
  for (size_t number = 0; number < 3; number++) {
    const Snippet snippet([&](Assembler& masm) {
      const Register result = valueRegister(kResultKind, number);
      masm.move(kKind<T>, valueRegister(kKind<T>, 0), kArgumentRegisters[0]);
      masm.move(kKind<T>, valueRegister(kKind<T>, 1), kArgumentRegisters[1]);
      emit(masm, result, valueRegister(kKind<T>, 0), valueRegister(kKind<T>, 1));
      masm.move(isFloating(kResultKind) ? kResultKind : Kind::Long, kResultRegister, result);
    });
    for (const T a : edgeValues<T>()) {
      for (const T b : edgeValues<T>()) {
        SCOPED_TRACE(testing::Message() << a << ", " << b << " into register " << number);
        expectValue(snippet(Slot::of(a), Slot::of(b)), oracle(a, b));
      }
    }
  }
}

template <typename T, typename Oracle>
void expectBinary(Opcode opcode, Oracle oracle) {
  const bool avoidsZero = std::integral<T> && (opcode == Opcode::Divide || opcode == Opcode::Remainder);
  const auto emit = [&](Assembler& masm, Register result, Register a, Register b) {
    if (avoidsZero) {
      masm.binary(Opcode::Or, kKind<T>, b, b, 1);
    }
    masm.binary(opcode, kKind<T>, result, a, b);
  };
  expectOnAllPairs<T>(emit, [&](T a, T b) -> T {
    if constexpr (std::integral<T>) {
      b |= avoidsZero ? 1 : 0;
    }
    return oracle(a, b);
  });
}

template <typename From, typename To>
void expectConversion(BasicType type) {
  expectOnAllPairs<From>(
      [&](Assembler& masm, Register to, Register a, Register) { masm.convert(kKind<From>, type, to, a); },
      [](From a, From) { return +java::convert<To>(a); });
}

template <typename T>
class Numbers : public testing::Test {};
using NumberTypes = testing::Types<int32_t, int64_t, float, double>;
TYPED_TEST_SUITE(Numbers, NumberTypes);

TYPED_TEST(Numbers, Compute) {
  using T = TypeParam;
  expectBinary<T>(Opcode::Add, java::add<T>);
  expectBinary<T>(Opcode::Subtract, java::subtract<T>);
  expectBinary<T>(Opcode::Multiply, java::multiply<T>);
  expectBinary<T>(Opcode::Divide, java::divide<T>);
  if constexpr (std::integral<T>) {
    expectBinary<T>(Opcode::Remainder, java::remainder<T>);
    expectBinary<T>(Opcode::ShiftLeft, java::shiftLeft<T>);
    expectBinary<T>(Opcode::ShiftRight, java::shiftRight<T>);
    expectBinary<T>(Opcode::ShiftRightUnsigned, java::shiftRightUnsigned<T>);
    expectBinary<T>(Opcode::Minimum, [](T a, T b) { return std::min(a, b); });
    expectBinary<T>(Opcode::Maximum, [](T a, T b) { return std::max(a, b); });
  }
}

TYPED_TEST(Numbers, Convert) {
  using T = TypeParam;
  if constexpr (std::same_as<T, int32_t>) {
    expectConversion<T, int8_t>(BasicType::Byte);
    expectConversion<T, uint16_t>(BasicType::Char);
    expectConversion<T, int16_t>(BasicType::Short);
  } else {
    expectConversion<T, int32_t>(BasicType::Int);
  }
  if constexpr (!std::same_as<T, int64_t>) {
    expectConversion<T, int64_t>(BasicType::Long);
  }
  if constexpr (!std::same_as<T, float>) {
    expectConversion<T, float>(BasicType::Float);
  }
  if constexpr (!std::same_as<T, double>) {
    expectConversion<T, double>(BasicType::Double);
  }
}

TYPED_TEST(Numbers, CompareAndBranch) {
  using T = TypeParam;
  for (const bool whenUnordered : {false, true}) {
    expectOnAllPairs<T>([&](Assembler& masm, Register result, Register a,
                            Register b) { masm.compare(kKind<T>, result, a, b, whenUnordered); },
                        [&](T a, T b) { return java::compare(a, b, whenUnordered ? 1 : -1); });
    for (uint8_t relation = 0; relation <= static_cast<uint8_t>(Relation::LessOrEqual); relation++) {
      const auto emit = [&](Assembler& masm, Register result, Register a, Register b) {
        const Label taken = masm.newLabel();
        masm.move(Kind::Int, kArgumentRegisters[0], 1);
        masm.branch(kKind<T>, static_cast<Relation>(relation), a, b, taken, whenUnordered);
        masm.move(Kind::Int, kArgumentRegisters[0], 0);
        masm.bind(taken);
        masm.move(Kind::Int, result, kArgumentRegisters[0]);
      };
      expectOnAllPairs<T>(emit, [&](T a, T b) {
        const std::array holds{a == b, a != b, (a < b), a >= b, (a > b), a <= b};
        return (std::isunordered(a, b) ? whenUnordered : holds[relation]) ? 1 : 0;
      });
    }
  }
}

TEST(ParallelMoves, ReadEverythingBeforeTheyWrite) {
  constexpr int32_t kStackWords = 4;
  constexpr int64_t kWideConstant = int64_t{1} << 40;
  constexpr int kTrials = 300;
  std::vector<Location> places;
  for (int32_t i = 0; i < kStackWords; i++) {
    places.push_back(Location::onStack(i * kWordSize));
    places.push_back(Location::inRegister(valueRegister(i % 2 == 0 ? Kind::Long : Kind::Double, i)));
  }
  std::mt19937 random(1);
  for (int trial = 0; trial < kTrials; trial++) {
    // A permutation has cycles; the changes to it add chains, shared sources and constants.
    std::vector<int64_t> expected(places.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::shuffle(expected, random);
    for (int change = 0; change < trial % 4; change++) {
      expected[random() % places.size()] = change == 2 ? kWideConstant : random() % places.size();
    }
    const Snippet snippet([&](Assembler& masm) {
      std::vector<Move> moves;
      masm.enterFrame(frameSizeFor(kStackWords));
      for (size_t i = 0; i < places.size(); i++) {
        emitMove(masm, {.kind = Kind::Long, .from = {.constant = static_cast<int64_t>(i)}, .to = places[i]});
        const Location from = expected[i] == kWideConstant ? Location{.constant = kWideConstant} : places[expected[i]];
        moves.push_back({.kind = Kind::Long, .from = from, .to = places[i]});
      }
      emitParallelMoves(masm, moves);
      for (size_t i = 0; i < places.size(); i++) {
        emitMove(masm, {.kind = Kind::Long, .from = places[i], .to = Location::inRegister(kScratchB)});
        masm.store(BasicType::Long, at(kArgumentRegisters[0], i * kWordSize), kScratchB);
      }
      masm.leaveFrame(frameSizeFor(kStackWords));
    });
    std::vector<int64_t> actual(places.size());
    snippet({addressOf(actual.data())});
    ASSERT_EQ(actual, expected) << "trial " << trial;
  }
}

}  // namespace
}  // namespace shunt::jit
