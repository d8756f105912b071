// Base64, 64 characters at a time. A group is three bytes or four characters, and has a 32-bit lane.

#include <algorithm>
#include <utility>

#include "jit/build/intrinsics.h"
#include "jit/build/vector_loops.h"

namespace shunt::jit {
namespace {

constexpr size_t kGroupBytes = 3;
constexpr size_t kGroupCharacters = 4;
constexpr size_t kBlockGroups = 16;
constexpr size_t kBlockBytes = kBlockGroups * kGroupBytes;
constexpr size_t kBlockCharacters = kBlockGroups * kGroupCharacters;

using Bytes = Lanes<uint8_t, kBlockCharacters>;
using Groups = Lanes<uint32_t, kBlockGroups>;

// The digits are A to Z, a to z, 0 to 9, and these two.
struct Alphabet {
  static constexpr uint8_t kLetters = 26;
  static constexpr uint8_t kDecimals = 10;
  static constexpr uint8_t kFirstDecimal = 2 * kLetters;
  static constexpr uint8_t kFirstSign = kFirstDecimal + kDecimals;
  static constexpr uint8_t kSize = 64;

  explicit Alphabet(int32_t isForUrls) : plus(isForUrls != 0 ? '-' : '+'), slash(isForUrls != 0 ? '_' : '/') {}

  uint8_t plus;
  uint8_t slash;
};

constexpr uint8_t difference(int a, int b) {
  return static_cast<uint8_t>(a - b);
}

// A group's first byte is its most significant. The lane's fourth byte is left as it comes.
template <size_t... kIndices>
[[gnu::always_inline]] inline void spreadGroups(Bytes& bytes, std::index_sequence<kIndices...> /*indices*/) {
  bytes = __builtin_shufflevector(bytes, bytes, ((kIndices / 4 * 3) + 2 - std::min<size_t>(kIndices % 4, 2))...);
}

template <size_t... kIndices>
[[gnu::always_inline]] inline void gatherGroups(Bytes& bytes, std::index_sequence<kIndices...> /*indices*/) {
  bytes = __builtin_shufflevector(bytes, bytes, (((kIndices / 3 * 4) + 2 - (kIndices % 3)) % kBlockCharacters)...);
}

// Reads a whole vector, of which the first kBlockBytes count.
[[gnu::always_inline]] inline void encodeBlock(const uint8_t* from, uint8_t* to, Alphabet alphabet) {
  Bytes bytes = view<kBlockCharacters>(from).lanes;
  spreadGroups(bytes, std::make_index_sequence<kBlockCharacters>());
  const auto bits = __builtin_bit_cast(Groups, bytes);
  const auto digits = __builtin_bit_cast(Bytes, ((bits >> 18) & 0x3f) | ((bits >> 4) & 0x3f00) |
                                                    ((bits << 10) & 0x3f'0000) | ((bits << 24) & 0x3f00'0000));
  Bytes offsets = 'A';
  offsets = digits >= Alphabet::kLetters ? Bytes(difference('a', Alphabet::kLetters)) : offsets;
  offsets = digits >= Alphabet::kFirstDecimal ? Bytes(difference('0', Alphabet::kFirstDecimal)) : offsets;
  offsets = digits == Alphabet::kFirstSign ? Bytes(difference(alphabet.plus, Alphabet::kFirstSign)) : offsets;
  offsets = digits > Alphabet::kFirstSign ? Bytes(difference(alphabet.slash, Alphabet::kFirstSign + 1)) : offsets;
  view<kBlockCharacters>(to).lanes = digits + offsets;
}

// Writes nothing, and gives false, unless all the characters are digits.
[[gnu::always_inline]] inline bool decodeBlock(const uint8_t* from, uint8_t* to, Alphabet alphabet) {
  const Bytes text = view<kBlockCharacters>(from).lanes;
  const Bytes capitals = text - uint8_t{'A'};
  const Bytes smalls = text - uint8_t{'a'};
  const Bytes decimals = text - uint8_t{'0'};
  Bytes digits = capitals < Alphabet::kLetters ? capitals : Bytes(Alphabet::kSize);
  digits = smalls < Alphabet::kLetters ? smalls + Alphabet::kLetters : digits;
  digits = decimals < Alphabet::kDecimals ? decimals + Alphabet::kFirstDecimal : digits;
  digits = text == alphabet.plus ? Bytes(Alphabet::kFirstSign) : digits;
  digits = text == alphabet.slash ? Bytes(Alphabet::kFirstSign + 1) : digits;
  if (__builtin_reduce_or(digits == Alphabet::kSize) != 0) {
    return false;
  }
  const auto quads = __builtin_bit_cast(Groups, digits);
  const Groups pairs = ((quads & 0x003f'003f) << 6) | ((quads >> 8) & 0x003f'003f);
  auto bytes = __builtin_bit_cast(Bytes, (pairs << 12) | (pairs >> 16));
  gatherGroups(bytes, std::make_index_sequence<kBlockCharacters>());
  std::memcpy(to, &bytes, kBlockBytes);
  return true;
}

// Both take the leading arguments of the method that they stand for, and give the number of groups that they have done.
int32_t encodeBlocks(Ref source, int32_t start, int32_t end, Ref target, int32_t targetStart, int32_t isForUrls) {
  const Alphabet alphabet(isForUrls);
  std::span from = elementsOf<uint8_t>(source).first(end).subspan(start);
  std::span to = elementsOf<uint8_t>(target).subspan(targetStart);
  int32_t groups = 0;
  for (; from.size() >= sizeof(Bytes) && to.size() >= kBlockCharacters; groups += kBlockGroups) {
    encodeBlock(from.data(), to.data(), alphabet);
    from = from.subspan(kBlockBytes);
    to = to.subspan(kBlockCharacters);
  }
  return groups;
}

int32_t decodeBlocks(Ref source, int32_t start, int32_t end, Ref target, int32_t targetStart, int32_t isForUrls) {
  const Alphabet alphabet(isForUrls);
  std::span from = elementsOf<uint8_t>(source).first(end).subspan(start);
  std::span to = elementsOf<uint8_t>(target).subspan(targetStart);
  int32_t groups = 0;
  while (from.size() >= kBlockCharacters && to.size() >= kBlockBytes && decodeBlock(from.data(), to.data(), alphabet)) {
    from = from.subspan(kBlockCharacters);
    to = to.subspan(kBlockBytes);
    groups += kBlockGroups;
  }
  return groups;
}

// The routine does the whole blocks. The method itself does the rest, and so deals with whatever is irregular.
template <auto Routine, size_t SourceStep, size_t TargetStep>
IntrinsicResult convert(const IntrinsicCall& call) {
  enum Argument : uint8_t { Receiver, Source, Start, End, Target, TargetStart, IsForUrls };
  Emitter& emit = call.emit;
  std::vector<Node*> arguments(call.arguments.begin(), call.arguments.end());
  Join counted;
  const auto skipIf = [&](Relation relation, Node* a, Node* b) {
    emit.leaveIf(relation, a, b, counted, {emit.int32(0)});
  };
  skipIf(Relation::Less, emit.binary(Opcode::Subtract, arguments[End], arguments[Start]), emit.int32(sizeof(Bytes)));
  skipIf(Relation::Equal, arguments[Source], emit.zero(Kind::Reference));
  skipIf(Relation::Equal, arguments[Target], emit.zero(Kind::Reference));
  skipIf(Relation::Equal, arguments[Source], arguments[Target]);
  skipIf(Relation::Above, arguments[End], emit.lengthOf(arguments[Source]));
  skipIf(Relation::Above, arguments[Start], arguments[End]);
  skipIf(Relation::Above, arguments[TargetStart], emit.lengthOf(arguments[Target]));
  emit.jump(counted, {emit.callLeaf(widelyVectorized<Routine>(), Kind::Int, call.arguments.subspan(Source, IsForUrls),
                                    elementMemory(BasicType::Byte))});
  Node* groups = emit.enter(counted);
  Node* read = emit.binary(Opcode::Multiply, groups, emit.int32(SourceStep));
  Node* written = emit.binary(Opcode::Multiply, groups, emit.int32(TargetStep));
  arguments[Start] = emit.binary(Opcode::Add, arguments[Start], read);
  arguments[TargetStart] = emit.binary(Opcode::Add, arguments[TargetStart], written);
  Node* writtenLater = call.parser.callOutOfLine(call.method, arguments);
  return writtenLater == nullptr ? nullptr : emit.binary(Opcode::Add, written, writtenLater);
}

constexpr auto kIntrinsics = std::to_array<Intrinsic>({
    {"java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", convert<decodeBlocks, kGroupCharacters, kGroupBytes>},
    {"java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V", convert<encodeBlocks, kGroupBytes, kGroupCharacters>},
});
static_assert(std::ranges::is_sorted(kIntrinsics, {}, &Intrinsic::holder));

}  // namespace

std::span<const Intrinsic> base64Intrinsics() {
  return kIntrinsics;
}

}  // namespace shunt::jit
