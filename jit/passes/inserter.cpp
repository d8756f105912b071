#include "jit/passes/inserter.h"

#include "jit/ir/folding.h"
#include "runtime/model/object.h"

namespace shunt::jit {

void Inserter::place(Node& node) {
  node.block = &block_;
  block_.nodes.insert(block_.nodes.begin() + static_cast<ptrdiff_t>(position_++), &node);
}

Node* Inserter::add(Node& node) {
  if (Node* folded = fold(graph_, node)) {
    return folded;
  }
  place(node);
  return &node;
}

Node* Inserter::unary(Opcode opcode, Node* a) {
  return add(*graph_.newNode(opcode, a->kind, std::array{a}));
}

Node* Inserter::binary(Opcode opcode, Node* a, Node* b) {
  return add(*graph_.newNode(opcode, a->kind, std::array{a, b}));
}

Node* Inserter::binary(Opcode opcode, Node* a, int64_t b) {
  return binary(opcode, a, constant(isShift(opcode) ? Kind::Int : a->kind, b));
}

Node* Inserter::select(Relation relation, Node* a, Node* b, Node* x, Node* y) {
  Node& node = *graph_.newNode(Opcode::Select, x->kind, std::array{a, b, x, y});
  node.relation = relation;
  return add(node);
}

Node* Inserter::widen(Node* integer) {
  Node& node = *graph_.newNode(Opcode::Convert, Kind::Long, std::array{integer});
  node.type = BasicType::Long;
  return add(node);
}

Node* Inserter::lengthOf(Node* array) {
  Node& node = *graph_.newNode(Opcode::Load, Kind::Int, std::array{array, constant(Kind::Int, 0)});
  node.type = BasicType::Int;
  node.immediate = kArrayLengthOffset;
  return add(node);
}

}  // namespace shunt::jit
