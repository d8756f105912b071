#include <algorithm>
#include <cstring>

#include "jit/build/intrinsics.h"
#include "jit/build/vector_loops.h"
#include "runtime/dispatch/subtype.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/object_layout.h"
#include "runtime/jdk/builtins/array_copy.h"
#include "runtime/jdk/signals/faults.h"
#include "runtime/model/known.h"

namespace shunt::jit {
namespace {

template <typename T>
void moveElements(Ref source, int32_t sourceIndex, Ref target, int32_t targetIndex, int32_t count) {
  T* to = elementsOf<T>(target).data() + targetIndex;
  const T* from = elementsOf<T>(source).data() + sourceIndex;
  if constexpr (std::is_same_v<T, Ref>) {
    copyReferences(to, from, count);
  } else {
    copyPrimitives(to, from, count * sizeof(T));
  }
}

auto* moverOf(const Class& arrayClass) {
  constexpr std::array kMovers{moveElements<uint8_t>, moveElements<uint16_t>, moveElements<uint32_t>,
                               moveElements<uint64_t>};
  return arrayClass.shape == Shape::ReferenceArray ? moveElements<Ref> : kMovers[sizeShiftOf(arrayClass.elementType)];
}

bool contains(Ref array, int32_t start, int32_t count) {
  return (start | count) >= 0 && int64_t{start} + count <= asArray(decode(array))->length;
}

// Gives 0, having done nothing, if the copy might throw.
int32_t tryCopy(Ref source, int32_t sourceIndex, Ref target, int32_t targetIndex, int32_t count) {
  if (source == Ref::Null || target == Ref::Null) {
    return 0;
  }
  const Class& sourceClass = decode(source)->klass();
  const Class& targetClass = decode(target)->klass();
  if (!targetClass.isArray() || (&sourceClass != &targetClass && !isSubtype(sourceClass, targetClass)) ||
      !contains(source, sourceIndex, count) || !contains(target, targetIndex, count)) {
    return 0;
  }
  moverOf(targetClass)(source, sourceIndex, target, targetIndex, count);
  return 1;
}

// Loads everything before it stores anything, since the ranges may overlap. Narrow elements go several at a time.
bool copyInline(const IntrinsicCall& call, BasicType type) {
  constexpr int64_t kMaxMoves = 4;
  const Node& count = *call.arguments[4];
  if (!count.isConstant() || count.immediate < 0) {
    return false;
  }
  const int64_t size = count.immediate * sizeOf(type);
  BasicType unit = type;
  if (sizeOf(type) < sizeOf(BasicType::Int) && size >= sizeOf(BasicType::Int)) {
    unit = size >= sizeOf(BasicType::Long) ? BasicType::Long : BasicType::Int;
  }
  const int64_t step = sizeOf(unit);
  if (size > kMaxMoves * step) {
    return false;
  }
  // The last move ends where the range does, and so may repeat a part of the one before.
  const auto placeIn = [&](size_t array, int64_t offset) {
    Place place = elementOf(call.arguments[array], call.arguments[array + 1], type);
    place.offset += std::min(offset, size - step);
    place.type = unit;
    return place;
  };
  std::vector<Node*> values;
  for (int64_t offset = 0; offset < size; offset += step) {
    values.push_back(call.emit.load(placeIn(0, offset)));
  }
  for (int64_t offset = 0; offset < size; offset += step) {
    call.emit.store(placeIn(2, offset), values[offset / step]);
  }
  return true;
}

// The arguments are those of System.arraycopy, and have been checked.
void copyAlike(const IntrinsicCall& call, const Class& klass) {
  if (!copyInline(call, klass.elementType)) {
    call.emit.callLeaf(moverOf(klass), Kind::Void, call.arguments, elementMemory(klass.elementType));
  }
}

IntrinsicResult copy(const IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* source = call.arguments[0];
  Node* target = call.arguments[2];
  const Class* klass = target->exactClass != nullptr ? target->exactClass : source->exactClass;
  Join slow;
  // If one is an array of primitives, the other is of the same class unless the copy is going to throw.
  const bool areAlike = klass != nullptr && (klass->shape == Shape::PrimitiveArray ||
                                             (klass->isArray() && source->exactClass == target->exactClass));
  if (!call.parser.isOptimizing() || !areAlike) {
    emit.leaveIf(Relation::Equal, emit.callLeaf(tryCopy, Kind::Int, call.arguments, kAllMemory), emit.int32(0), slow,
                 {});
    return call.finish(nullptr, slow);
  }
  for (const size_t array : {0, 2}) {
    call.requireObject(call.arguments[array], slow);
    call.require(Relation::Equal, emit.classOf(call.arguments[array]), emit.address(klass), slow);
    call.requireRange(call.arguments[array + 1], call.arguments[4], emit.lengthOf(call.arguments[array]), slow);
  }
  copyAlike(call, *klass);
  return call.finish(nullptr, slow);
}

bool isPlainlyCloneable(const Class& klass) {
  return klass.isArray() ||
         (klass.shape == Shape::Instance && !klass.hasFinalizer && isSubtype(klass, known::cloneable.get()));
}

// Null unless the copy is a plain one and fits the thread's buffer, where it needs no card marks.
Ref tryClone(Ref reference) {
  Object* original = decode(reference);
  const Class& klass = original->klass();
  if (!isPlainlyCloneable(klass)) {
    return Ref::Null;
  }
  const size_t size = sizeOfObject(original, klass);
  Object* copy = bumpAllocate(*Thread::current(), size);
  if (copy != nullptr) {
    copy->classWord = original->classWord;
    std::memcpy(copy + 1, original + 1, size - sizeof(Object));
    publishObject();
  }
  return encode(copy);
}

Node* cloneArray(const IntrinsicCall& call, Node* original) {
  Emitter& emit = call.emit;
  Node* length = emit.lengthOf(original);
  Node* array = call.parser.newArray(*original->exactClass, length);
  const std::array arguments{original, emit.int32(0), array, emit.int32(0), length};
  copyAlike({.parser = call.parser, .emit = emit, .method = call.method, .arguments = arguments},
            *original->exactClass);
  return array;
}

Node* cloneInstance(const IntrinsicCall& call, Node* original) {
  Node* result = call.parser.newInstance(*original->exactClass);
  for (const Class* holder = original->exactClass; holder != nullptr; holder = holder->super) {
    for (const Field& field : holder->fields) {
      if (!field.access.isStatic()) {
        call.emit.store(plainFieldOf(result, field), call.emit.load(plainFieldOf(original, field)));
      }
    }
  }
  return result;
}

// With a known class, the copy is an allocation that the passes understand.
IntrinsicResult clone(const IntrinsicCall& call) {
  constexpr uint32_t kLargestInlineClone = 64;
  Node* original = call.parser.guessOnlyClass(call.arguments[0]);
  const Class* klass = original->exactClass;
  if (call.parser.isOptimizing() && klass != nullptr && isPlainlyCloneable(*klass)) {
    if (klass->isArray()) {
      return cloneArray(call, original);
    }
    if (klass->isInitialized() && klass->instanceSize <= kLargestInlineClone) {
      return cloneInstance(call, original);
    }
  }
  Join slow;
  Node* result = call.callRoutine(tryClone);
  call.emit.leaveIfNull(result, slow, {});
  return call.emit.refine(call.finish(result, slow), original->exactClass);
}

// Either may be a mapped file.
void copyMemory(Ref source, int64_t sourceOffset, Ref target, int64_t targetOffset, int64_t size) {
  const void* from = pointerAt<const void>(addressOf(decode(source)) + sourceOffset);
  void* to = pointerAt<void>(addressOf(decode(target)) + targetOffset);
  unlessPageIsLost(to, [=] { return std::memmove(to, from, size); });
}

IntrinsicResult copyRaw(const IntrinsicCall& call) {
  call.emit.callLeaf(copyMemory, Kind::Void, call.arguments.subspan(1), kAllMemory);
  return nullptr;
}

constexpr auto kIntrinsics = std::to_array<Intrinsic>({
    {"java/lang/Object", "clone", "", clone},
    {"java/lang/System", "arraycopy", "", copy},
    {kUnsafe, "copyMemory0", "", copyRaw},
});
static_assert(std::ranges::is_sorted(kIntrinsics, {}, &Intrinsic::holder));

}  // namespace

std::span<const Intrinsic> copyIntrinsics() {
  return kIntrinsics;
}

}  // namespace shunt::jit
