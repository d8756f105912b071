#pragma once

#include "jit/codegen/target.h"
#include "jit/ir/graph.h"

namespace shunt::jit {

// A value in a register; without one, in its spill slot or a constant.
struct Placement {
  const Node* value;
  Register reg;
};

struct Transfer {
  Placement from;
  Placement to;

  bool isSpill() const { return from.value == to.value && !to.reg.exists(); }
};

// What one node is given.
struct Assignment {
  std::span<const Transfer> before;       // spills and reloads, one after the other
  std::span<const Register> inputs;       // only observed ones and a call's or KeepAlive's may be in slots
  std::span<const Placement> references;  // that are live across the node, if objects may move meanwhile
  Register result;

  // Of the node's value.
  std::optional<uint32_t> slot;
  bool isSpilledAtDefinition = false;  // then its slot is good for all its life, and other spills are left out
};

struct Allocation {
  std::vector<Assignment> nodes;                 // by id
  std::vector<std::span<const Transfer>> exits;  // by block index: at once, along a Goto or to the handler
  uint32_t slotCount = 0;
};

// Needs a lowered graph with ordered blocks, whose memory the result shares.
Allocation allocateRegisters(Graph& graph);

}  // namespace shunt::jit
