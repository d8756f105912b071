#include "jit/ir/node.h"

#include "runtime/model/object.h"

namespace shunt::jit {
namespace {

bool readsHeader(const Node& node, int64_t offset) {
  return node.opcode == Opcode::Load && node.immediate == offset && node.reads == kImmutable &&
         node.inputs[0]->kind == Kind::Reference && node.inputs[1]->isConstant(0);
}

}  // namespace

bool Node::isClassWord() const {
  return readsHeader(*this, offsetof(Object, classWord));
}

bool Node::isArrayLength() const {
  return readsHeader(*this, kArrayLengthOffset);
}

bool Node::isComparison() const {
  return opcode == Opcode::Branch || opcode == Opcode::Guard || opcode == Opcode::Check || opcode == Opcode::Select;
}

bool Node::isTest() const {
  return has(kControl | kDeoptimizes) || opcode == Opcode::Check || opcode == Opcode::CheckCast ||
         opcode == Opcode::CheckStore;
}

bool Node::hasEffect() const {
  return !isRemovable() && !isTest() && !isForLog() && opcode != Opcode::Poll && opcode != Opcode::LoopAnchor;
}

bool Node::isSpeculable() const {
  if ((opcode == Opcode::Divide || opcode == Opcode::Remainder) && isInteger(kind)) {
    return inputs[1]->isConstant() && inputs[1]->immediate != 0;
  }
  return isRemovable() && opcode != Opcode::Load;
}

}  // namespace shunt::jit
