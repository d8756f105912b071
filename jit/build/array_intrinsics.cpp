#include <algorithm>

#include "jit/build/intrinsics.h"
#include "jit/build/vector_loops.h"
#include "runtime/heap/heap.h"
#include "runtime/jdk/signals/faults.h"

namespace shunt::jit {
namespace {

IntrinsicResult checkIndex(const IntrinsicCall& call) {
  Node* index = call.arguments[0];
  Node* length = call.arguments[1];
  Join slow;
  call.require(Relation::GreaterOrEqual, length, call.emit.zero(length->kind), slow);
  call.require(Relation::Below, index, length, slow);
  call.finish(index, slow);
  return index;
}

template <typename T>
void fillElements(Ref array, int32_t start, int32_t count, Slot value) {
  std::fill_n(elementsOf<T>(array).data() + start, count, static_cast<T>(value.bits));
}

// The whole array or a range of it. An object would need a store check, but null is the usual value.
IntrinsicResult fill(const IntrinsicCall& call) {
  Emitter& emit = call.emit;
  const BasicType type = call.method.argumentTypes.back();
  Node* array = call.arguments[0];
  Node* value = call.arguments.back();
  if (type == BasicType::Reference && !value->isConstant()) {
    return std::nullopt;
  }
  Join slow;
  call.requireObject(array, slow);
  Node* start = emit.int32(0);
  Node* count = emit.lengthOf(array);
  if (call.arguments.size() > 2) {
    call.require(Relation::BelowOrEqual, call.arguments[2], count, slow);
    call.require(Relation::BelowOrEqual, call.arguments[1], call.arguments[2], slow);
    start = call.arguments[1];
    count = emit.binary(Opcode::Subtract, call.arguments[2], start);
  }
  if (isFloating(value->kind)) {
    value = emit.add(Opcode::Copy, integerKindLike(value->kind), {value});
  }
  const std::array fillers{vectorized<fillElements<uint8_t>>(), vectorized<fillElements<uint16_t>>(),
                           vectorized<fillElements<uint32_t>>(), vectorized<fillElements<uint64_t>>()};
  emit.callLeaf(fillers[sizeShiftOf(type)], Kind::Void, std::array{array, start, count, value}, elementMemory(type));
  return call.finish(nullptr, slow);
}

template <typename T>
int32_t hashArray(Ref array) {
  return array == Ref::Null ? 0 : polynomialHash<T>(1, elementsOf<T>(array));
}

template <typename T>
IntrinsicResult hashCode(const IntrinsicCall& call) {
  return call.callRoutine(vectorized<hashArray<T>>());
}

// The index of the first element that differs, or -1: the complement of the number of elements left unchecked.
int32_t findMismatch(Ref a, int64_t aOffset, Ref b, int64_t bOffset, int32_t length, int32_t sizeShift) {
  const size_t size = static_cast<size_t>(length) << sizeShift;
  const size_t equal = countEqualBytes(pointerAt<const uint8_t>(addressOf(decode(a)) + aOffset),
                                       pointerAt<const uint8_t>(addressOf(decode(b)) + bOffset), size);
  return equal == size ? -1 : static_cast<int32_t>(equal >> sizeShift);
}

// A buffer may be a mapped file.
int32_t findMismatchAnywhere(Ref a, int64_t aOffset, Ref b, int64_t bOffset, int32_t length, int32_t sizeShift) {
  static const auto routine = vectorized<findMismatch>();
  const auto find = [&] { return routine(a, aOffset, b, bOffset, length, sizeShift); };
  return a != Ref::Null && b != Ref::Null ? find() : unlessPageIsLost(0, find);
}

IntrinsicResult mismatch(const IntrinsicCall& call) {
  const bool isInHeap = call.arguments[0]->isNonNull && call.arguments[2]->isNonNull;
  return call.callRoutine(isInHeap ? vectorized<findMismatch>() : findMismatchAnywhere);
}

// Null unless the array's class exists and the array fits the thread's buffer.
Ref tryNewArray(Ref component, int32_t length) {
  const Class* klass = component == Ref::Null ? nullptr : classOfMirror(decode(component)).arrayClass.get();
  if (klass == nullptr || length < 0) {
    return Ref::Null;
  }
  Object* array = bumpAllocate(*Thread::current(), arraySize(sizeOf(klass->elementType), length));
  if (array != nullptr) {
    array->classWord = klass->classWord();
    asArray(array)->length = length;
    publishObject();
  }
  return encode(array);
}

IntrinsicResult newArray(const IntrinsicCall& call) {
  Join slow;
  const Class* component = KnownObjects::mirroredClass(*call.arguments[0]);
  if (Class* klass = component == nullptr ? nullptr : component->arrayClass.get()) {
    call.require(Relation::GreaterOrEqual, call.arguments[1], call.emit.int32(0), slow);
    return call.finish(call.parser.newArray(*klass, call.arguments[1]), slow);
  }
  Node* array = call.callRoutine(tryNewArray);
  call.emit.leaveIfNull(array, slow, {});
  return call.emit.refine(call.finish(array, slow), nullptr);
}

IntrinsicResult getLength(const IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* array = call.arguments[0];
  Join slow;
  call.requireObject(array, slow);
  Node* component = emit.load({.base = emit.classOf(array), .offset = offsetof(Class, component)});
  call.require(Relation::NotEqual, component, emit.int32(0), slow);
  return call.finish(emit.lengthOf(array), slow);
}

constexpr auto kIntrinsics = std::to_array<Intrinsic>({
    {"java/lang/reflect/Array", "getLength", "", getLength},
    {"java/lang/reflect/Array", "newArray", "", newArray},
    {"java/util/Arrays", "fill", "", fill},
    {"java/util/Arrays", "hashCode", "([B)I", hashCode<int8_t>},
    {"java/util/Arrays", "hashCode", "([C)I", hashCode<uint16_t>},
    {"java/util/Arrays", "hashCode", "([I)I", hashCode<int32_t>},
    {"java/util/Arrays", "hashCode", "([S)I", hashCode<int16_t>},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", "", mismatch},
    {"jdk/internal/util/Preconditions", "checkIndex", "", checkIndex},
});
static_assert(std::ranges::is_sorted(kIntrinsics, {}, &Intrinsic::holder));

}  // namespace

std::span<const Intrinsic> arrayIntrinsics() {
  return kIntrinsics;
}

}  // namespace shunt::jit
