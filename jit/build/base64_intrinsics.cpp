// Base64, 64 characters at a time. A group is three bytes or four characters, and has a 32-bit lane.

#include <algorithm>
#include <numeric>
#include <utility>

#include "jit/build/intrinsics.h"
#include "jit/build/vector_loops.h"

namespace shunt::jit {
namespace {

constexpr size_t kGroupBytes = 3;
constexpr size_t kGroupCharacters = 4;
constexpr size_t kBlockGroups = 16;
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

// Turns digits into characters and back by comparing them with the ends of the alphabet's ranges. A digit's upper two
// bits are ignored, and a character that is no digit gives kSize or more.
class ByRanges {
 public:
  explicit ByRanges(Alphabet alphabet) : plus_(alphabet.plus), slash_(alphabet.slash) {}

  void spell(Bytes& bytes) const {
    bytes &= Alphabet::kSize - 1;
    Bytes offsets = 'A';
    offsets = bytes >= Alphabet::kLetters ? Bytes(difference('a', Alphabet::kLetters)) : offsets;
    offsets = bytes >= Alphabet::kFirstDecimal ? Bytes(difference('0', Alphabet::kFirstDecimal)) : offsets;
    offsets = bytes == Alphabet::kFirstSign ? Bytes(difference(plus_, Alphabet::kFirstSign)) : offsets;
    offsets = bytes > Alphabet::kFirstSign ? Bytes(difference(slash_, Alphabet::kFirstSign + 1)) : offsets;
    bytes += offsets;
  }

  void read(Bytes& bytes) const {
    const Bytes capitals = bytes - uint8_t{'A'};
    const Bytes smalls = bytes - uint8_t{'a'};
    const Bytes decimals = bytes - uint8_t{'0'};
    Bytes digits = capitals < Alphabet::kLetters ? capitals : Bytes(Alphabet::kSize);
    digits = smalls < Alphabet::kLetters ? smalls + Alphabet::kLetters : digits;
    digits = decimals < Alphabet::kDecimals ? decimals + Alphabet::kFirstDecimal : digits;
    digits = bytes == plus_ ? Bytes(Alphabet::kFirstSign) : digits;
    bytes = bytes == slash_ ? Bytes(Alphabet::kFirstSign + 1) : digits;
  }

  // Makes each lane's four digits one number.
  static void join(Bytes& bytes) {
    const auto quads = __builtin_bit_cast(Groups, bytes);
    const Groups pairs = ((quads << 6) & 0x0fc0'0fc0) | ((quads >> 8) & 0x003f'003f);
    bytes = __builtin_bit_cast(Bytes, (pairs << 12) | (pairs >> 16));
  }

 private:
  uint8_t plus_;
  uint8_t slash_;
};

#ifdef __x86_64__
#define SHUNT_WITH_VBMI gnu::target("avx512bw,avx512vl,avx512vbmi"), clang::min_vector_width(512)

// The same in fewer instructions, with tables that ByRanges fills.
class ByTables {
 public:
  explicit ByTables(Alphabet alphabet) : characters_(view<sizeof(Bytes)>(kIndices.data()).lanes) {
    lowDigits_ = characters_;
    highDigits_ = characters_ + Alphabet::kSize;
    const ByRanges ranges(alphabet);
    ranges.spell(characters_);
    ranges.read(lowDigits_);
    ranges.read(highDigits_);
  }

  [[SHUNT_WITH_VBMI]] void spell(Bytes& bytes) const {
    bytes = __builtin_bit_cast(
        Bytes, __builtin_ia32_permvarqi512(__builtin_bit_cast(Raw, characters_), __builtin_bit_cast(Raw, bytes)));
  }

  [[SHUNT_WITH_VBMI]] void read(Bytes& bytes) const {
    constexpr uint8_t kBeyondAscii = 0x80;
    const Raw digits = __builtin_ia32_vpermi2varqi512(
        __builtin_bit_cast(Raw, lowDigits_), __builtin_bit_cast(Raw, bytes), __builtin_bit_cast(Raw, highDigits_));
    bytes = __builtin_bit_cast(Bytes, digits) | (bytes & kBeyondAscii);
  }

  [[SHUNT_WITH_VBMI]] static void join(Bytes& bytes) {
    using RawPairs = int16_t __attribute__((vector_size(sizeof(Bytes))));
    // The weights of two neighbouring bytes are 2^6 and 1, and those of two pairs 2^12 and 1.
    const RawPairs pairs =
        __builtin_ia32_pmaddubsw512(__builtin_bit_cast(Raw, bytes), __builtin_bit_cast(Raw, Groups(0x0140'0140)));
    bytes = __builtin_bit_cast(Bytes, __builtin_ia32_pmaddwd512(pairs, __builtin_bit_cast(RawPairs, Groups(0x1'1000))));
  }

 private:
  using Raw = char __attribute__((vector_size(sizeof(Bytes))));

  static constexpr auto kIndices = [] {
    std::array<uint8_t, sizeof(Bytes)> indices{};
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }();

  Bytes characters_;
  Bytes lowDigits_{};
  Bytes highDigits_{};
};
#endif

struct Encoding {
  static constexpr size_t kSourceStep = kGroupBytes;
  static constexpr size_t kTargetStep = kGroupCharacters;

  // Only the first three quarters of the bytes count.
  [[gnu::always_inline]] static bool convert(Bytes& bytes, const auto& digits) {
    spreadGroups(bytes, std::make_index_sequence<kBlockCharacters>());
    const auto bits = __builtin_bit_cast(Groups, bytes);
    const Groups pairs = (bits << 16) | ((bits >> 12) & 0xffff);
    bytes = __builtin_bit_cast(Bytes, ((pairs >> 6) & 0x00ff'00ff) | ((pairs << 8) & 0xff00'ff00));
    digits.spell(bytes);
    return true;
  }
};

struct Decoding {
  static constexpr size_t kSourceStep = kGroupCharacters;
  static constexpr size_t kTargetStep = kGroupBytes;

  // False unless all the characters are digits.
  [[gnu::always_inline]] static bool convert(Bytes& bytes, const auto& digits) {
    digits.read(bytes);
    const bool isValid = __builtin_reduce_or(bytes >= Alphabet::kSize) == 0;
    digits.join(bytes);
    gatherGroups(bytes, std::make_index_sequence<kBlockCharacters>());
    return isValid;
  }
};

// Takes the leading arguments of the method that it stands for, and gives the number of groups that it has done.
template <typename Direction, typename Digits>
int32_t convertBlocks(Ref source, int32_t start, int32_t end, Ref target, int32_t targetStart, int32_t isForUrls) {
  constexpr size_t kRead = kBlockGroups * Direction::kSourceStep;
  constexpr size_t kWritten = kBlockGroups * Direction::kTargetStep;
  const Digits digits{Alphabet(isForUrls)};
  const std::span from = elementsOf<uint8_t>(source).first(end).subspan(start);
  const std::span to = elementsOf<uint8_t>(target).subspan(targetStart);
  // Each block reads a whole vector, and there is at least one.
  const size_t blocks = std::min((from.size() - sizeof(Bytes) + kRead) / kRead, to.size() / kWritten);
  // A block is stored as a whole vector once the next is sure to cover the excess.
  Bytes previous{};
  size_t block = 0;
  for (; block < blocks; block++) {
    Bytes bytes = view<sizeof(Bytes)>(&from[block * kRead]).lanes;
    if (!Direction::convert(bytes, digits)) {
      break;
    }
    if (block != 0) {
      view<sizeof(Bytes)>(&to[(block - 1) * kWritten]).lanes = previous;
    }
    previous = bytes;
  }
  if (block != 0) {
    std::memcpy(&to[(block - 1) * kWritten], &previous, kWritten);
  }
  return static_cast<int32_t>(block * kBlockGroups);
}

#ifdef __x86_64__
template <typename Direction, typename... Arguments>
[[SHUNT_WITH_VBMI, gnu::flatten]] int32_t convertBlocksByTables(Arguments... arguments) {
  return convertBlocks<Direction, ByTables>(arguments...);
}
#endif

template <typename Direction>
decltype(&convertBlocks<Direction, ByRanges>) routineFor() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi")) {
    return convertBlocksByTables<Direction>;
  }
#endif
  return vectorized<convertBlocks<Direction, ByRanges>>();
}

// The routine does the whole blocks. The method itself does the rest, and so deals with whatever is irregular.
template <typename Direction>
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
  emit.jump(counted, {emit.callLeaf(routineFor<Direction>(), Kind::Int, call.arguments.subspan(Source, IsForUrls),
                                    elementMemory(BasicType::Byte))});
  Node* groups = emit.enter(counted);
  Node* read = emit.binary(Opcode::Multiply, groups, emit.int32(Direction::kSourceStep));
  Node* written = emit.binary(Opcode::Multiply, groups, emit.int32(Direction::kTargetStep));
  arguments[Start] = emit.binary(Opcode::Add, arguments[Start], read);
  arguments[TargetStart] = emit.binary(Opcode::Add, arguments[TargetStart], written);
  Node* writtenLater = call.parser.callOutOfLine(call.method, arguments);
  return writtenLater == nullptr ? nullptr : emit.binary(Opcode::Add, written, writtenLater);
}

constexpr auto kIntrinsics = std::to_array<Intrinsic>({
    {"java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", convert<Decoding>},
    {"java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V", convert<Encoding>},
});
static_assert(std::ranges::is_sorted(kIntrinsics, {}, &Intrinsic::holder));

}  // namespace

std::span<const Intrinsic> base64Intrinsics() {
  return kIntrinsics;
}

}  // namespace shunt::jit
