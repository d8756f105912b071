#pragma once

#include <optional>
#include <vector>

#include "jit/ir/graph.h"

// The objects that escape analysis keeps out of the real heap. One is named by its origin: the node that would allocate
// it, or the phi at which several became one.
namespace shunt::jit {

// What an object consists of, and how to make it after all.
struct Blueprint {
  const Node* allocation;
  int32_t length;  // of an array
  std::vector<VirtualLayout::Part> parts;
  bool mayBeDelayed;  // no handler waits for its allocation to fail

  // Nothing for an object that is too large, or that the collector treats specially.
  static std::optional<Blueprint> of(const Node& allocation);

  bool isBox() const { return allocation->opcode == Opcode::Box; }
  bool matches(const Blueprint& other) const;
  // The part that is exactly what this Load or Store names.
  std::optional<size_t> partAt(const Node& access) const;
};

struct ObjectState {
  Node* origin = nullptr;
  const Blueprint* blueprint = nullptr;
  Node* real = nullptr;       // once it has been allocated; the rest is then out of date
  std::vector<Node*> values;  // of the parts: real values, or origins
  uint32_t lockCount = 0;
  uint32_t referenceCount = 0;  // on an edge: the variables and parts that lead to it

  bool isVirtual() const { return real == nullptr; }
};

// The state at one point of the graph. Virtual objects never refer to each other in a cycle.
struct VirtualHeap {
  std::vector<ObjectState> objects;
  // Whether an OutOfMemoryError could leave the compiled code from here without passing over a handler.
  bool mayFail = false;
  // An exception is on its way to a handler. An allocation that called the runtime would take it for its own.
  bool isThrowing = false;

  ObjectState* find(const Node* origin);
  ObjectState* findVirtual(const Node* origin);
  bool leadsTo(const Node* from, const Node* to);
  // Counts one more reference to this value, and on the first, those from its parts.
  void countReference(const Node* value);
};

}  // namespace shunt::jit
