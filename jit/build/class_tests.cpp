#include "jit/build/class_tests.h"

#include <algorithm>

namespace shunt::jit {
namespace {

constexpr uint32_t kMaskBits = 64;
// Up to this many classes, comparing class words is cheaper than loading the id.
constexpr size_t kFewClasses = 2;

Test compareWithEach(Emitter& emit, Node* classWord, std::span<Class* const> classes) {
  Node* match = emit.address(classes.front());
  for (const Class* klass : classes.subspan(1)) {
    match = select(emit, {Relation::Equal, classWord, emit.address(klass)}, classWord, match);
  }
  return {Relation::Equal, classWord, match};
}

}  // namespace

Node* idOfClass(Emitter& emit, Node* classWord) {
  return emit.load({.base = classWord, .offset = offsetof(Class, id)});
}

void relyOnIds(Emitter& emit, std::span<Class* const> classes) {
  for (const Class* klass : classes) {
    emit.graph().holdings.relyOn(klass);
  }
}

Test isOneOf(Emitter& emit, Node* classWord, std::span<Class* const> classes) {
  const auto [lowest, highest] = std::ranges::minmax(classes, {}, &Class::id);
  const uint32_t span = highest->id - lowest->id + 1;
  if (classes.size() <= kFewClasses || (span > kMaskBits && span != classes.size())) {
    return compareWithEach(emit, classWord, classes);
  }
  relyOnIds(emit, classes);
  Node* position = emit.binary(Opcode::Subtract, idOfClass(emit, classWord), emit.int32(lowest->id));
  const Test isInSpan{Relation::Below, position, emit.int32(span)};
  if (span == classes.size()) {
    return isInSpan;
  }
  uint64_t members = 0;
  for (const Class* klass : classes) {
    members |= uint64_t{1} << (klass->id - lowest->id);
  }
  Node* shifted = emit.binary(Opcode::ShiftRightUnsigned, emit.int64(static_cast<int64_t>(members)), position);
  Node* bit = emit.binary(Opcode::And, emit.convert(BasicType::Int, shifted), emit.int32(1));
  return {Relation::NotEqual, select(emit, isInSpan, bit, emit.int32(0)), emit.int32(0)};
}

Node* select(Emitter& emit, const Test& test, Node* x, Node* y) {
  if (isFloating(x->kind)) {
    const Kind bits = x->kind == Kind::Double ? Kind::Long : Kind::Int;
    Node* selected = select(emit, test, emit.add(Opcode::Copy, bits, {x}), emit.add(Opcode::Copy, bits, {y}));
    return emit.add(Opcode::Copy, x->kind, {selected});
  }
  Node& node = emit.make(Opcode::Select, x->kind, {test.a, test.b, x, y});
  node.relation = test.relation;
  return emit.add(node);
}

}  // namespace shunt::jit
