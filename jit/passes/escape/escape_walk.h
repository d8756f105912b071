#pragma once

#include <deque>
#include <set>

#include "jit/passes/escape/live_references.h"
#include "jit/passes/escape/virtual_heap.h"

// Partial escape analysis, after Stadler, Würthinger and Mössenböck. A walk in reverse postorder runs the graph on a
// virtual heap: an allocation only adds an object to it, and accesses, tests and locks of that object are answered on
// the spot. The object is allocated where it first has to be real, and so only on the paths where it has to.
//
// The walk hopes for the best, at a loop's header above all. If that proves wrong it notes a lesson and goes on; in the
// end its edits are undone, and the next walk knows better.
namespace shunt::jit {

struct EscapeLessons {
  std::set<const Node*> neverVirtual;
  std::set<std::pair<const Block*, const Node*>> realInLoop;  // a header, and an object's origin
};

class EscapeWalk {
 public:
  EscapeWalk(Graph& graph, LiveReferences& liveness, EscapeLessons& lessons);

  // Either edits the graph, leaving dead nodes and blocks behind; or changes nothing and returns false.
  bool run();

 private:
  // A point where nodes can be added, and the heap there. On an edge, they go before the last node of its block.
  struct Position {
    Block* block = nullptr;
    size_t predecessor = 0;  // of an edge: its index at the target
    VirtualHeap heap;
  };
  struct Draft {
    bool isReached = false;
    std::vector<Position> edges;
    VirtualHeap heapAtStart;
    std::vector<Node*> newPhis;
    std::vector<Node*> nodes;  // but the last
    std::optional<size_t> onlySuccessor;
  };
  // What a walk knows of a node of the graph as it was.
  struct Fact {
    Node* value = nullptr;  // if the node is replaced: a real value, or an origin
    bool isOrigin = false;
    bool isSaved = false;
    uint32_t allocationCount = 0;
    std::vector<const Node*> aliases;  // of an origin: the nodes that it replaces
  };
  // One value for each edge into a block.
  using Column = std::vector<Node*>;

  // Straight code: escape_walk.cpp.
  void visit(Block& block);
  bool absorb(Node& node);
  bool absorbAllocation(Node& node);
  bool absorbLoad(Node& load, ObjectState& object);
  bool absorbStore(const Node& store, ObjectState& object);
  std::optional<bool> outcomeOf(Node& test);
  void settleIdentityTest(Node& test);
  void keep(Node& node);
  Node* describe(Node* value);
  Node* describeObject(const ObjectState& object);
  Node* realize(Position& position, Node* value);
  Node* allocate(Position& position, const ObjectState& object);
  Node& emit(const Position& position, Opcode opcode, Kind kind, std::span<Node* const> inputs);
  Node& place(const Position& position, Node& node);
  Node* valueOf(Node* node) const;
  bool isOrigin(const Node* value) const;
  void replace(const Node& node, Node* value);
  void save(Node& node);
  void setInput(Node& node, size_t index, Node* value);
  void pin(const Node* origin);
  void commit();
  void undo();

  // Edges, merges and loops: escape_merge.cpp.
  void follow(Block& from, Block& to);
  bool isNamedAt(const Node& origin, const Block& block);
  void merge(Block& block);
  void mergePhi(Node& phi, const Column& values);
  bool canShareIdentity(const Node& phi, const Column& origins);
  Node* mergeValues(const Column& values);
  void mergeObject(Node* origin);
  void mergeParts(Node* origin, const Column& origins);
  Node* joinReal(Column values, bool mayChange);
  void closeLoop(Block& header, Position& edge);
  void closeObject(Block& header, const ObjectState& expected, Position& edge);
  void distrust(const Block& header, const Node* origin);

  Graph& graph_;
  LiveReferences& liveness_;
  EscapeLessons& lessons_;
  std::vector<Draft> drafts_;
  std::vector<Fact> facts_;
  std::deque<Blueprint> blueprints_;
  std::vector<std::pair<Node*, Node>> saved_;
  std::unordered_map<const Node*, Node*> descriptions_;  // for snapshots, while the heap stays as it is
  Position here_;
  bool isInHeader_ = false;
  bool hasFailed_ = false;
  uint32_t originCount_ = 0;
  uint32_t allocationCount_ = 0;
};

}  // namespace shunt::jit
