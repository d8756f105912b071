#include <algorithm>

#include "jit/build/intrinsics.h"
#include "jit/build/vector_loops.h"

namespace shunt::jit {
namespace {

// The routines take the arguments of the methods that they stand for. A UTF-16 string's array holds bytes too.
template <typename Char>
std::span<Char> charactersOf(Ref array) {
  static_assert(arrayDataOffset(sizeof(Char)) == arrayDataOffset(1));
  const std::span<uint8_t> bytes = elementsOf<uint8_t>(array);
  return {reinterpret_cast<Char*>(bytes.data()), bytes.size() / sizeof(Char)};
}

// The library has checked the index.
Place characterOf(const IntrinsicCall& call) {
  Place place = elementOf(call.arguments[0], call.arguments[1], BasicType::Char);
  place.memory = elementMemory(BasicType::Byte);
  return place;
}

IntrinsicResult getChar(const IntrinsicCall& call) {
  return call.emit.load(characterOf(call));
}

IntrinsicResult putChar(const IntrinsicCall& call) {
  call.emit.store(characterOf(call), call.arguments[2]);
  return nullptr;
}

// The library calls the method only with arrays and ranges that it has checked.
template <auto Routine>
IntrinsicResult checked(const IntrinsicCall& call) {
  return call.callRoutine(vectorized<Routine>());
}

// An array fills its last word, so the comparison may go on to that word's end.
size_t countEqualLeadingBytes(Ref a, Ref b, size_t size) {
  static_assert(arrayDataOffset(1) % kObjectAlignment == 0);
  return countEqualBytes(elementsOf<uint8_t>(a).data(), elementsOf<uint8_t>(b).data(), alignUp(size, kObjectAlignment));
}

int32_t haveSameBytes(Ref a, Ref b) {
  const size_t size = elementsOf<uint8_t>(a).size();
  return countEqualLeadingBytes(a, b, size) >= size ? 1 : 0;
}

IntrinsicResult equals(const IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Join result;
  emit.leaveIf(Relation::NotEqual, emit.lengthOf(call.arguments[0]), emit.lengthOf(call.arguments[1]), result,
               {emit.int32(0)});
  emit.jump(result, {call.callRoutine(vectorized<haveSameBytes>())});
  return emit.enter(result);
}

template <typename Char>
int32_t compareStrings(Ref a, Ref b) {
  const std::span<Char> first = charactersOf<Char>(a);
  const std::span<Char> second = charactersOf<Char>(b);
  const size_t common = std::min(first.size(), second.size());
  const size_t equal = countEqualLeadingBytes(a, b, common * sizeof(Char)) / sizeof(Char);
  return equal < common ? first[equal] - second[equal] : static_cast<int32_t>(first.size() - second.size());
}

template <typename Char>
int32_t hashString(Ref array) {
  return polynomialHash<Char>(0, charactersOf<Char>(array));
}

int32_t hasNegatives(Ref array, int32_t start, int32_t count) {
  uint8_t bits = 0;
  for (const uint8_t byte : elementsOf<uint8_t>(array).subspan(start, std::max(count, 0))) {
    bits |= byte;
  }
  return static_cast<int8_t>(bits) < 0 ? 1 : 0;
}

template <typename Char>
int32_t indexOfChar(Ref array, int32_t value, int32_t start, int32_t end) {
  const auto wanted = static_cast<Char>(value);
  const bool isCharacter = sizeof(Char) == 1 || wanted == value;
  return isCharacter ? findSequence<Char, Char>(charactersOf<Char>(array).first(end), {&wanted, 1}, start) : -1;
}

template <typename Char, typename WantedChar>
int32_t indexOfString(Ref array, int32_t count, Ref wanted, int32_t wantedCount, int32_t start) {
  return findSequence<Char, WantedChar>(charactersOf<Char>(array).first(count),
                                        charactersOf<WantedChar>(wanted).first(wantedCount), start);
}

// A StringBuilder that is used in a race can give a count beyond its array.
template <typename Char, typename WantedChar>
IntrinsicResult indexOf(const IntrinsicCall& call) {
  Join slow;
  Node* length =
      call.emit.binary(Opcode::ShiftRight, call.emit.lengthOf(call.arguments[0]), call.emit.int32(sizeof(Char) - 1));
  call.require(Relation::BelowOrEqual, call.arguments[1], length, slow);
  return call.finish(call.callRoutine(vectorized<indexOfString<Char, WantedChar>>()), slow);
}

constexpr uint32_t kAsciiLimit = 0x80;
constexpr uint32_t kLatin1Limit = 0x100;
constexpr uint32_t kUtf16Limit = 0x1'0000;

// What a conversion gives if it stops at a character that is too large.
enum class Stop : uint8_t { GiveCount, GiveZero };

template <typename From, typename To, uint32_t Limit, Stop OnStop>
int32_t convertCharacters(Ref source, int32_t sourceIndex, Ref target, int32_t targetIndex, int32_t count) {
  const int32_t done = copyWhileBelow<Limit>(charactersOf<From>(source).data() + sourceIndex,
                                             charactersOf<To>(target).data() + targetIndex, count);
  return OnStop == Stop::GiveZero && done < count ? 0 : done;
}

void requireCharacters(const IntrinsicCall& call, Values arrayAndIndex, Node* count, bool holdsBytePairs, Join& slow) {
  call.requireObject(arrayAndIndex[0], slow);
  Node* length = call.emit.binary(Opcode::ShiftRight, call.emit.lengthOf(arrayAndIndex[0]),
                                  call.emit.int32(holdsBytePairs ? 1 : 0));
  call.requireRange(arrayAndIndex[1], count, length, slow);
}

// The arguments are those of System.arraycopy. A range that does not fit need not throw: the method may stop earlier.
template <typename From, typename To, uint32_t Limit, Stop OnStop>
IntrinsicResult transcode(const IntrinsicCall& call) {
  const std::string_view descriptor = call.method.descriptor->view();
  Node* count = call.arguments[4];
  Join slow;
  requireCharacters(call, call.arguments, count, sizeof(From) > 1 && descriptor.starts_with("([B"), slow);
  requireCharacters(call, call.arguments.subspan(2), count, sizeof(To) > 1 && descriptor.ends_with("[BII)V"), slow);
  const MemorySet writes = elementMemory(BasicType::Byte) | elementMemory(BasicType::Char);
  Node* done = call.callRoutine(vectorized<convertCharacters<From, To, Limit, OnStop>>(), writes);
  return call.finish(done->kind == Kind::Void ? nullptr : done, slow);
}

IntrinsicResult getChars(const IntrinsicCall& call) {
  const Values arguments = call.arguments;
  Node* count = call.emit.binary(Opcode::Subtract, arguments[2], arguments[1]);
  Join slow;
  requireCharacters(call, arguments, count, true, slow);
  requireCharacters(call, arguments.subspan(3), count, false, slow);
  call.emit.callLeaf(vectorized<convertCharacters<uint16_t, uint16_t, kUtf16Limit, Stop::GiveCount>>(), Kind::Void,
                     std::array{arguments[0], arguments[1], arguments[3], arguments[4], count},
                     elementMemory(BasicType::Char));
  return call.finish(nullptr, slow);
}

constexpr auto kIntrinsics = std::to_array<Intrinsic>({
    {"java/lang/StringCoding", "hasNegatives", "", checked<hasNegatives>},
    {"java/lang/StringCoding", "implEncodeAsciiArray", "", transcode<uint16_t, uint8_t, kAsciiLimit, Stop::GiveCount>},
    {"java/lang/StringCoding", "implEncodeISOArray", "", transcode<uint16_t, uint8_t, kLatin1Limit, Stop::GiveCount>},
    {"java/lang/StringLatin1", "compareTo", "([B[B)I", checked<compareStrings<uint8_t>>},
    {"java/lang/StringLatin1", "equals", "", equals},
    {"java/lang/StringLatin1", "hashCode", "", checked<hashString<uint8_t>>},
    {"java/lang/StringLatin1", "indexOf", "([BI[BII)I", indexOf<uint8_t, uint8_t>},
    {"java/lang/StringLatin1", "indexOfChar", "", checked<indexOfChar<uint8_t>>},
    {"java/lang/StringLatin1", "inflate", "", transcode<uint8_t, uint16_t, kLatin1Limit, Stop::GiveCount>},
    {"java/lang/StringUTF16", "compareTo", "([B[B)I", checked<compareStrings<uint16_t>>},
    {"java/lang/StringUTF16", "compress", "([BI[BII)I", transcode<uint16_t, uint8_t, kLatin1Limit, Stop::GiveZero>},
    {"java/lang/StringUTF16", "compress", "([CI[BII)I", transcode<uint16_t, uint8_t, kLatin1Limit, Stop::GiveZero>},
    {"java/lang/StringUTF16", "equals", "", equals},
    {"java/lang/StringUTF16", "getChar", "", getChar},
    {"java/lang/StringUTF16", "getChars", "([BII[CI)V", getChars},
    {"java/lang/StringUTF16", "hashCode", "", checked<hashString<uint16_t>>},
    {"java/lang/StringUTF16", "indexOfCharUnsafe", "", checked<indexOfChar<uint16_t>>},
    {"java/lang/StringUTF16", "indexOfLatin1Unsafe", "", indexOf<uint16_t, uint8_t>},
    {"java/lang/StringUTF16", "indexOfUnsafe", "", indexOf<uint16_t, uint16_t>},
    {"java/lang/StringUTF16", "putChar", "", putChar},
    {"sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "",
     transcode<uint16_t, uint8_t, kLatin1Limit, Stop::GiveCount>},
});
static_assert(std::ranges::is_sorted(kIntrinsics, {}, &Intrinsic::holder));

}  // namespace

std::span<const Intrinsic> stringIntrinsics() {
  return kIntrinsics;
}

}  // namespace shunt::jit
