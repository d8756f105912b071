#pragma once

#include "jit/ir/graph.h"

namespace shunt::jit {

// Puts new nodes into a finished block, one after another, folding what it can.
class Inserter {
 public:
  Inserter(Graph& graph, Block& block, size_t position) : graph_(graph), block_(block), position_(position) {}
  // Before the block's last node.
  Inserter(Graph& graph, Block& block) : Inserter(graph, block, block.nodes.size() - 1) {}

  Graph& graph() const { return graph_; }
  size_t position() const { return position_; }

  Node* constant(Kind kind, int64_t value) const { return graph_.constant(kind, value); }
  void place(Node& node);
  Node* add(Node& node);
  Node* unary(Opcode opcode, Node* a);
  Node* binary(Opcode opcode, Node* a, Node* b);
  Node* binary(Opcode opcode, Node* a, int64_t b);
  Node* select(Relation relation, Node* a, Node* b, Node* x, Node* y);
  Node* widen(Node* integer);
  Node* lengthOf(Node* array);

 private:
  Graph& graph_;
  Block& block_;
  size_t position_;
};

}  // namespace shunt::jit
