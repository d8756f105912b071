// BigInteger's products. The library multiplies 32 bits at a time; these routines take 64, which is a quarter of the
// multiplications.

#include <algorithm>

#include "jit/build/intrinsics.h"
#include "jit/build/vector_loops.h"
#include "runtime/model/known.h"

namespace shunt::jit {
namespace {

using Limb = uint64_t;
__extension__ using DoubleLimb = unsigned __int128;

constexpr int kLimbBits = 64;
constexpr int kIntBits = 32;
// The library's own limit for Montgomery products. A longer factor is left to the library.
constexpr int32_t kMaxInts = 512;
constexpr size_t kMaxLimbs = kMaxInts / 2;
using Room = std::array<Limb, kMaxLimbs>;

// A magnitude has its most significant int first, and limbs go the other way.
std::span<const Limb> toLimbs(Ref magnitude, size_t length, Room& limbs) {
  const uint32_t* ints = elementsOf<uint32_t>(magnitude).data();
  for (size_t i = 0; i < length / 2; i++) {
    Limb pair = 0;
    std::memcpy(&pair, ints + length - (2 * (i + 1)), sizeof(pair));
    limbs[i] = std::rotl(pair, kIntBits);
  }
  if (length % 2 != 0) {
    limbs[length / 2] = ints[0];
  }
  return {limbs.data(), (length + 1) / 2};
}

// What lies before the magnitude's first int is zero, and is dropped.
void storeLimb(std::span<uint32_t> magnitude, size_t index, Limb limb) {
  if (2 * (index + 1) <= magnitude.size()) {
    const Limb pair = std::rotl(limb, kIntBits);
    std::memcpy(&magnitude[magnitude.size() - (2 * (index + 1))], &pair, sizeof(pair));
  } else if (2 * index < magnitude.size()) {
    magnitude[0] = static_cast<uint32_t>(limb);
  }
}

// The sum of one column of a long multiplication, with the carry from the columns before it.
class Column {
 public:
  void addProduct(Limb a, Limb b) { add(DoubleLimb{a} * b); }

  // The products a[i] * b[column - i], for i in the range.
  void addProducts(const Limb* a, const Limb* b, size_t column, size_t begin, size_t end) {
#pragma clang loop unroll_count(2)
    for (size_t i = begin; i < end; i++) {
      addProduct(a[i], b[column - i]);
    }
  }

  [[gnu::always_inline]] void addColumnOf(std::span<const Limb> a, std::span<const Limb> b, size_t column) {
    const size_t begin = column < b.size() ? 0 : column - b.size() + 1;
    if (a.data() != b.data()) {
      addProducts(a.data(), b.data(), column, begin, std::min(column + 1, a.size()));
      return;
    }
    // A square has each product twice, but for the one in the middle.
    Column half;
    half.addProducts(a.data(), a.data(), column, begin, (column + 1) / 2);
    add(half.low_);
    add(half.low_);
    high_ += 2 * half.high_;
    if (column % 2 == 0) {
      addProduct(a[column / 2], a[column / 2]);
    }
  }

  Limb lowest() const { return static_cast<Limb>(low_); }

  // Gives this column's limb, and becomes the next column.
  Limb advance() {
    const Limb limb = lowest();
    low_ = (low_ >> kLimbBits) | (DoubleLimb{high_} << kLimbBits);
    high_ = 0;
    return limb;
  }

 private:
  void add(DoubleLimb value) { high_ += __builtin_add_overflow(low_, value, &low_) ? 1 : 0; }

  DoubleLimb low_ = 0;
  Limb high_ = 0;
};

void multiplyMagnitudes(Ref x, int32_t xLength, Ref y, int32_t yLength, Ref result) {
  Room xRoom;
  Room yRoom;
  const std::span a = toLimbs(x, xLength, xRoom);
  const std::span b = x == y && xLength == yLength ? a : toLimbs(y, yLength, yRoom);
  const std::span product = elementsOf<uint32_t>(result).first(xLength + yLength);
  Column sum;
  for (size_t column = 0; column < a.size() + b.size(); column++) {
    sum.addColumnOf(a, b, column);
    storeLimb(product, column, sum.advance());
  }
}

// Brings `number`, whose limb beyond the modulus's size is `excess`, below the modulus.
void reduce(std::span<Limb> number, Limb excess, std::span<const Limb> modulus) {
  while (excess != 0 ||
         !std::lexicographical_compare(number.rbegin(), number.rend(), modulus.rbegin(), modulus.rend())) {
    unsigned long borrow = 0;
    for (size_t i = 0; i < number.size(); i++) {
      number[i] = __builtin_subcl(number[i], modulus[i], borrow, &borrow);
    }
    excess -= borrow;
  }
}

// x * y / 2^(32 * length) modulo n, where the length is even and inverse * n is -1 modulo 2^64. Adding the right
// multiple of n makes each column of the lower half zero.
void multiplyModulo(Ref x, Ref y, Ref n, int32_t length, Limb inverse, Ref result) {
  Room xRoom;
  Room yRoom;
  Room nRoom;
  Room factors;
  Room upperHalf;
  const std::span a = toLimbs(x, length, xRoom);
  const std::span b = x == y ? a : toLimbs(y, length, yRoom);
  const std::span modulus = toLimbs(n, length, nRoom);
  const size_t size = modulus.size();
  Column sum;
  for (size_t column = 0; column < size; column++) {
    sum.addColumnOf(a, b, column);
    sum.addProducts(factors.data(), modulus.data(), column, 0, column);
    factors[column] = sum.lowest() * inverse;
    sum.addProduct(factors[column], modulus[0]);
    sum.advance();
  }
  for (size_t column = size; column < 2 * size; column++) {
    sum.addColumnOf(a, b, column);
    sum.addProducts(factors.data(), modulus.data(), column, column - size + 1, size);
    upperHalf[column - size] = sum.advance();
  }
  reduce(std::span(upperHalf).first(size), sum.lowest(), modulus);
  for (size_t i = 0; i < size; i++) {
    storeLimb(elementsOf<uint32_t>(result).first(length), i, upperHalf[i]);
  }
}

// The library has checked that no length is beyond its array.
void leaveUnlessLengthSuits(Emitter& emit, Node* length, Join& slow) {
  Node* lastIndex = emit.binary(Opcode::Subtract, length, emit.int32(1));
  emit.leaveIf(Relation::AboveOrEqual, lastIndex, emit.int32(kMaxInts), slow, {});
}

// The given array if it is long enough, and else a new one.
Node* arrayWithRoom(const IntrinsicCall& call, Node* given, Node* length) {
  Emitter& emit = call.emit;
  Join unfit;
  Join done;
  emit.leaveIfNull(given, unfit, {});
  emit.leaveIf(Relation::Less, emit.lengthOf(given), length, unfit, {});
  emit.jump(done, {given});
  emit.enter(unfit);
  emit.jump(done, {call.parser.newArray(primitiveArrayClass(BasicType::Int), length)});
  return emit.enter(done);
}

IntrinsicResult buildProduct(const IntrinsicCall& call, Values x, Values y, Node* room) {
  Emitter& emit = call.emit;
  Join slow;
  leaveUnlessLengthSuits(emit, x[1], slow);
  leaveUnlessLengthSuits(emit, y[1], slow);
  Node* product = arrayWithRoom(call, room, emit.binary(Opcode::Add, x[1], y[1]));
  emit.callLeaf(vectorized<multiplyMagnitudes>(), Kind::Void, std::array{x[0], x[1], y[0], y[1], product},
                elementMemory(BasicType::Int));
  return call.finish(product, slow);
}

IntrinsicResult multiply(const IntrinsicCall& call) {
  return buildProduct(call, call.arguments, call.arguments.subspan(2), call.arguments[4]);
}

IntrinsicResult square(const IntrinsicCall& call) {
  return buildProduct(call, call.arguments, call.arguments, call.arguments[2]);
}

// A square has one factor less. The library has checked the length, and made room for the result.
IntrinsicResult montgomery(const IntrinsicCall& call) {
  const Values rest = call.arguments.last(5);
  call.emit.callLeaf(vectorized<multiplyModulo>(), Kind::Void,
                     std::array{call.arguments[0], rest[0], rest[1], rest[2], rest[3], rest[4]},
                     elementMemory(BasicType::Int));
  return rest.back();
}

constexpr auto kIntrinsics = std::to_array<Intrinsic>({
    {"java/math/BigInteger", "implMontgomeryMultiply", "", montgomery},
    {"java/math/BigInteger", "implMontgomerySquare", "", montgomery},
    {"java/math/BigInteger", "implMultiplyToLen", "", multiply},
    {"java/math/BigInteger", "implSquareToLen", "", square},
});

}  // namespace

std::span<const Intrinsic> bigIntegerIntrinsics() {
  return kIntrinsics;
}

}  // namespace shunt::jit
