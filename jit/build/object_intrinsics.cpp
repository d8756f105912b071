#include <algorithm>

#include "jit/build/intrinsics.h"
#include "runtime/dispatch/subtype.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/references.h"
#include "runtime/jdk/builtins/clocks.h"
#include "runtime/jdk/stacks/callers.h"
#include "runtime/threads/event.h"

namespace shunt::jit {
namespace {

template <MemoryOrder Order>
IntrinsicResult fence(const IntrinsicCall& call) {
  call.emit.fence(Order);
  return nullptr;
}

IntrinsicResult keepAlive(const IntrinsicCall& call) {
  call.emit.add(Opcode::KeepAlive, Kind::Void, {call.arguments[0]});
  return nullptr;
}

IntrinsicResult currentThread(const IntrinsicCall& call) {
  return call.emit.add(Opcode::CurrentThread, Kind::Reference);
}

IntrinsicResult onSpinWait(const IntrinsicCall& call) {
  call.callRoutine(relaxCpu);
  return nullptr;
}

IntrinsicResult getClass(const IntrinsicCall& call) {
  return call.parser.mirrorOf(call.emit.classOf(call.arguments[0]));
}

int32_t assignHash(Ref object) {
  return identityHash(*Thread::current(), decode(object));
}

IntrinsicResult identityHashCode(const IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* object = call.arguments[0];
  Join result;
  emit.leaveIfNull(object, result, {emit.int32(0)});
  Node* markWord = emit.load({.base = object, .offset = offsetof(Object, markWord), .memory = kAllMemory});
  Node* hash = emit.binary(Opcode::ShiftRightUnsigned, markWord, emit.int32(mark::kHashShift));
  emit.leaveIf(Relation::NotEqual, hash, emit.int32(0), result, {hash});
  emit.markCold();
  emit.jump(result, {emit.callLeaf(assignHash, Kind::Int, {object})});
  return emit.enter(result);
}

Node* classOfMirrorNode(Emitter& emit, Node* mirror) {
  return emit.load({.base = mirror, .offset = kMirrorClassOffset});
}

IntrinsicResult isInstance(const IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* object = call.arguments[1];
  if (Class* klass = KnownObjects::mirroredClass(*call.arguments[0])) {
    return klass->isPrimitive() ? emit.int32(0) : call.parser.instanceOf(object, *klass);
  }
  return call.parser.instanceOf(object, classOfMirrorNode(emit, call.arguments[0]));
}

IntrinsicResult cast(const IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* object = call.arguments[1];
  Join passes;
  Join slow;
  emit.leaveIfNull(object, passes, {});
  emit.leaveIf(Relation::Equal, *isInstance(call), emit.int32(0), slow, {});
  emit.jump(passes);
  emit.enter(passes);
  call.finish(object, slow);
  return object;
}

// Whether the Class has this shape, or either of these.
template <Shape First, Shape Last>
IntrinsicResult hasShape(const IntrinsicCall& call) {
  Emitter& emit = call.emit;
  if (const Class* klass = KnownObjects::mirroredClass(*call.arguments[0])) {
    return emit.int32(klass->shape == First || klass->shape == Last ? 1 : 0);
  }
  Node* shape = emit.load(
      {.base = classOfMirrorNode(emit, call.arguments[0]), .offset = offsetof(Class, shape), .type = BasicType::Byte});
  Join result;
  emit.leaveIf(Relation::Equal, shape, emit.int32(static_cast<int32_t>(First)), result, {emit.int32(1)});
  if (Last != First) {
    emit.leaveIf(Relation::Equal, shape, emit.int32(static_cast<int32_t>(Last)), result, {emit.int32(1)});
  }
  emit.jump(result, {emit.int32(0)});
  return emit.enter(result);
}

IntrinsicResult allocateInstance(const IntrinsicCall& call) {
  Class* klass = KnownObjects::mirroredClass(*call.arguments[1]);
  if (klass == nullptr || klass->shape != Shape::Instance || klass->access.isAbstract() || !klass->isInitialized()) {
    return std::nullopt;
  }
  return call.parser.newInstance(*klass);
}

IntrinsicResult getModifiers(const IntrinsicCall& call) {
  if (const Class* klass = KnownObjects::mirroredClass(*call.arguments[0])) {
    return call.emit.int32(klass->modifiers.bits);
  }
  Node* klass = classOfMirrorNode(call.emit, call.arguments[0]);
  return call.emit.load({.base = klass, .offset = offsetof(Class, modifiers), .type = BasicType::Char});
}

IntrinsicResult isInterface(const IntrinsicCall& call) {
  Emitter& emit = call.emit;
  if (const Class* klass = KnownObjects::mirroredClass(*call.arguments[0])) {
    return emit.int32(klass->isInterface() ? 1 : 0);
  }
  Node* access = emit.load(
      {.base = classOfMirrorNode(emit, call.arguments[0]), .offset = offsetof(Class, access), .type = BasicType::Char});
  return emit.convert(BasicType::Boolean,
                      emit.binary(Opcode::ShiftRight, access, emit.int32(std::countr_zero(AccessFlags::kInterface))));
}

IntrinsicResult getSuperclass(const IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* none = emit.zero(Kind::Reference);
  Node* super = emit.load({.base = classOfMirrorNode(emit, call.arguments[0]), .offset = offsetof(Class, super)});
  Join result;
  emit.leaveIf(Relation::Equal, super, emit.int32(0), result, {none});
  emit.leaveIf(Relation::NotEqual, *isInterface(call), emit.int32(0), result, {none});
  emit.jump(result, {call.parser.mirrorOf(super)});
  return emit.enter(result);
}

int32_t mirrorsSupertype(Ref supertype, Ref klass) {
  return isSubtype(classOfMirror(decode(klass)), classOfMirror(decode(supertype))) ? 1 : 0;
}

IntrinsicResult isAssignableFrom(const IntrinsicCall& call) {
  const Class* supertype = KnownObjects::mirroredClass(*call.arguments[0]);
  const Class* klass = KnownObjects::mirroredClass(*call.arguments[1]);
  if (supertype != nullptr && klass != nullptr) {
    return call.emit.int32(isSubtype(*klass, *supertype) ? 1 : 0);
  }
  Join slow;
  call.requireObject(call.arguments[1], slow);
  Join result;
  call.emit.leaveIf(Relation::Equal, call.arguments[0], call.arguments[1], result, {call.emit.int32(1)});
  call.emit.jump(result, {call.callRoutine(mirrorsSupertype)});
  return call.finish(call.emit.enter(result), slow);
}

IntrinsicResult refersTo(const IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* referent = emit.load({.base = call.arguments[0],
                              .offset = referenceReferent.offset(),
                              .type = BasicType::Reference,
                              .memory = kAllMemory,
                              .order = MemoryOrder::Acquire});
  return emit.toBoolean(emit.branch(Relation::Equal, referent, call.arguments[1]));
}

// Known if the method that asks has been inlined into its caller.
IntrinsicResult getCallerClass(const IntrinsicCall& call) {
  const FrameState* asker = call.parser.frameState();
  if (!asker->code->method->isCallerSensitive) {
    return std::nullopt;
  }
  for (const FrameState* state = asker->caller; state != nullptr; state = state->caller) {
    if (const Method& method = *state->code->method; !isGoBetween(method)) {
      return call.parser.objects().inCell(method.holder->mirrorCell);
    }
  }
  return std::nullopt;
}

template <int64_t (*Clock)()>
IntrinsicResult readClock(const IntrinsicCall& call) {
  return call.callRoutine(Clock);
}

constexpr auto kIntrinsics = std::to_array<Intrinsic>({
    {"java/lang/Class", "cast", "", cast},
    {"java/lang/Class", "getModifiers", "", getModifiers},
    {"java/lang/Class", "getSuperclass", "", getSuperclass},
    {"java/lang/Class", "isArray", "", hasShape<Shape::ReferenceArray, Shape::PrimitiveArray>},
    {"java/lang/Class", "isAssignableFrom", "", isAssignableFrom},
    {"java/lang/Class", "isInstance", "", isInstance},
    {"java/lang/Class", "isInterface", "", isInterface},
    {"java/lang/Class", "isPrimitive", "", hasShape<Shape::Primitive, Shape::Primitive>},
    {"java/lang/Object", "getClass", "", getClass},
    {"java/lang/Object", "hashCode", "", identityHashCode},
    {"java/lang/System", "currentTimeMillis", "", readClock<currentTimeMillis>},
    {"java/lang/System", "identityHashCode", "", identityHashCode},
    {"java/lang/System", "nanoTime", "", readClock<nanoTime>},
    {"java/lang/Thread", "currentThread", "", currentThread},
    {"java/lang/Thread", "onSpinWait", "", onSpinWait},
    {"java/lang/ref/Reference", "reachabilityFence", "", keepAlive},
    {"java/lang/ref/Reference", "refersTo0", "", refersTo},
    {kUnsafe, "allocateInstance", "", allocateInstance},
    {kUnsafe, "fullFence", "", fence<MemoryOrder::Volatile>},
    {kUnsafe, "loadFence", "", fence<MemoryOrder::Acquire>},
    {kUnsafe, "storeFence", "", fence<MemoryOrder::Release>},
    {"jdk/internal/reflect/Reflection", "getCallerClass", "", getCallerClass},
});
static_assert(std::ranges::is_sorted(kIntrinsics, {}, &Intrinsic::holder));

}  // namespace

std::span<const Intrinsic> objectIntrinsics() {
  return kIntrinsics;
}

}  // namespace shunt::jit
