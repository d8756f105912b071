#pragma once

#include <optional>

#include "jit/ir/graph.h"
#include "jit/passes/range.h"

namespace shunt::jit {

// What is known of a graph's integers at one point of a walk down the dominator tree: a range for each, and bounds of
// the form x <= y + constant.
class IntegerFacts {
 public:
  explicit IntegerFacts(const Graph& graph);

  // Forgets what was learnt in blocks that do not dominate this one.
  void enter(const Block& block);
  // Derives what follows from the node's inputs. It holds wherever the node is available.
  void define(const Node& node);
  void define(const Node& node, const Range& range) { values_[node.id].defined = range; }
  void learn(Relation relation, const Node& a, const Node& b);

  Range rangeOf(const Node& node) const;
  bool proves(Relation relation, const Node& a, const Node& b) const;
  std::optional<bool> decide(Relation relation, const Node& a, const Node& b) const;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  // The subject is in `range`, and at most `ceiling` + `offset` if there is a ceiling.
  struct Fact {
    Range range;
    const Node* ceiling;
    int64_t offset;
    uint32_t subject;
    uint32_t previous;  // of the same subject
    const Block* block;
  };

  struct Value {
    std::optional<Range> defined;
    uint32_t latestFact = kNone;
  };

  Range learntRangeOf(const Node& node) const;
  void addFact(const Node& subject, const Range& range, const Node* ceiling = nullptr, int64_t offset = 0);
  void learnAtMost(const Node& a, const Node& b, int64_t offset);
  void learnDifferent(const Node& a, const Node& b);
  void defineCeiling(const Node& node);
  bool isExactSum(const Node& node) const;
  bool provesAtMost(const Node& a, const Node& b, Range::Bound offset, int depth) const;

  const Block* block_ = nullptr;
  std::vector<Value> values_;
  std::vector<Fact> facts_;
};

}  // namespace shunt::jit
