#pragma once

#include "jit/ir/graph.h"

namespace shunt::jit {

using Values = std::span<Node* const>;

// The two ways on from a test. One that is never taken is null.
struct Fork {
  Block* yes;
  Block* no;
};

// A point where paths meet, each with its own values. A phi is made only where they differ, unless one of the paths
// may come after the code that follows has been built.
struct Join {
  Block* block = nullptr;
  std::span<Node*> values;
  bool expectsLatePaths = false;
  std::vector<bool> mayChangeLate;  // then, for each value
  Node* snapshot = nullptr;         // one that holds on all the paths
};

// A place in memory, as a Load or Store names it. Base and index are optional.
struct Place {
  Node* base = nullptr;
  Node* index = nullptr;
  uint8_t shift = 0;
  int64_t offset = 0;
  BasicType type = BasicType::Int;
  MemorySet memory = kImmutable;
  MemoryOrder order = MemoryOrder::Plain;
  const FrameState* rawState = nullptr;  // makes the access a raw one
};

inline Place elementOf(Node* array, Node* index, BasicType type) {
  return {.base = array,
          .index = index,
          .shift = static_cast<uint8_t>(sizeShiftOf(type)),
          .offset = arrayDataOffset(sizeOf(type)),
          .type = type,
          .memory = elementMemory(type)};
}

// Without the order that a volatile field asks for.
inline Place plainFieldOf(Node* object, const Field& field) {
  return {.base = object, .offset = field.offset, .type = field.type, .memory = fieldMemory(field.offset)};
}

// Appends nodes to the current block, folding what it can. After a jump there is no current block; nodes that are
// added then belong to none, and jumps do nothing.
class Emitter {
 public:
  using Inputs = std::initializer_list<Node*>;

  explicit Emitter(Graph& graph);

  Graph& graph() const { return graph_; }
  // For what is needed only until the graph has been built.
  std::pmr::monotonic_buffer_resource& scratch() { return scratch_; }
  bool isReachable() const { return current_ != nullptr; }
  // Returns whether the block can be reached.
  bool enter(Block* block);
  // Sets the current block aside, to be entered again.
  Block* leave();
  void markCold();
  // The last Snapshot, or null if something with an effect may have happened since.
  Node* snapshot() const { return snapshot_; }

  Node* int32(int64_t value) const { return graph_.constant(Kind::Int, value); }
  Node* int64(int64_t value) const { return graph_.constant(Kind::Long, value); }
  Node* address(const void* metadata) const { return int32(lowAddressOf(metadata)); }
  Node* zero(Kind kind) const { return graph_.constant(kind, 0); }
  Node* parameter(Kind kind, uint32_t number);

  // A node that is not in the graph until it is added.
  Node& make(Opcode opcode, Kind kind, Inputs inputs = {}) const { return *graph_.newNode(opcode, kind, inputs); }
  Node* add(Node& node);
  Node* add(Opcode opcode, Kind kind, Inputs inputs = {}) { return add(make(opcode, kind, inputs)); }
  // Adds a node that throws. With a handler it ends its block, and the values go along the edge there.
  void addThrowing(Node& node, Join* handler, Values values);

  Node* binary(Opcode opcode, Node* a, Node* b);
  Node* convert(BasicType type, Node* value);
  // The same value, on paths where it is known not to be null, and to be of this class if one is given.
  Node* refine(Node* object, Class* exactClass) const;

  Node& makeAccess(Opcode opcode, Kind kind, const Place& place) const;
  Node* load(const Place& place);
  void store(const Place& place, Node* value);
  void fence(MemoryOrder order);
  Node* classOf(Node* object);
  Node* lengthOf(Node* array);

  // The function takes and gives scalars, as many as C passes in registers.
  template <typename Function>
  Node* callLeaf(Function* function, Kind kind, Values arguments, MemorySet writes = kImmutable) {
    Node& call = *graph_.newNode(Opcode::LeafCall, kind, arguments);
    call.immediate = reinterpret_cast<int64_t>(function);
    call.reads = kAllMemory;
    call.writes = writes;
    return add(call);
  }
  template <typename Function>
  Node* callLeaf(Function* function, Kind kind, Inputs arguments) {
    return callLeaf(function, kind, Values(arguments));
  }

  // The code for `no` is laid out first.
  Fork branch(Relation relation, Node* a, Node* b, bool whenUnordered = false);
  Fork branchOnType(Node* object, Class& klass);
  // Ends the block in this control node, and returns its new successors.
  std::span<Block* const> finish(Node& control, size_t successorCount = 0);

  void jump(Join& join, Values values);
  void jump(Join& join, Inputs values = {}) { jump(join, std::span(values)); }
  // Jumps if the test holds, and goes on otherwise.
  void leaveIf(Relation relation, Node* a, Node* b, Join& join, Inputs values);
  void leaveIfNull(Node* object, Join& join, Inputs values);
  // Goes on at the join. Returns its first value, if there is one.
  Node* enter(const Join& join);
  // Whether the current block is still empty, and some of the paths into it give this phi a constant.
  bool hasJustMergedConstant(const Node& value) const;
  // 1 on one way and 0 on the other.
  Node* toBoolean(Fork fork);

 private:
  void append(Block& block, Node& node);
  void rememberSnapshot(const Block& block);
  Fork fork(Node& test);
  void addPath(Block& from, Join& join, Values values);
  Node* divideByConstant(Node* dividend, int64_t divisor);

  static constexpr size_t kFirstScratchSize = 16 * kKiB;

  Graph& graph_;
  std::pmr::monotonic_buffer_resource scratch_{kFirstScratchSize};
  Block* current_;
  Node* snapshot_ = nullptr;
  std::vector<Node*> snapshotOfBlock_;  // by id, of the blocks that wait to be entered
};

}  // namespace shunt::jit
