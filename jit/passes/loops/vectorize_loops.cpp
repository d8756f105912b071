#include <algorithm>

#include "jit/codegen/assembler.h"
#include "jit/ir/vector_program.h"
#include "jit/passes/loops/counted_loop.h"
#include "jit/passes/passes.h"

// A loop that has no branch or guard left and works on each element by itself gets a VectorLoop in front, which does
// all but the last few iterations. Like an array copy it does not poll, since the size of an array bounds it.
namespace shunt::jit {
namespace {

bool isAccess(const Node& node) {
  return node.opcode == Opcode::Load || node.opcode == Opcode::Store;
}

bool isSamePlace(const Node& a, const Node& b) {
  return a.inputs[1] == b.inputs[1] && a.immediate == b.immediate;
}

class Vectorizer {
 public:
  Vectorizer(Graph& graph, const Loop& loop, Induction& induction, const CountedExit& exit)
      : graph_(graph), loop_(loop), induction_(induction), exit_(exit) {}

  // The accesses keep their order, and what they store is computed on demand.
  bool plan() {
    const auto hasSlope = [&](Node* phi) { return induction_.slopeOf(phi) != nullptr; };
    const auto isInert = [](const Node* node) { return !node->hasEffect() && !isAccess(*node); };
    if (!std::ranges::all_of(loop_.header->phis, hasSlope) || !std::ranges::all_of(loop_.header->nodes, isInert) ||
        loop_.hasNode([](const Node& node) { return node.isForLog() || (node.isTest() && !node.has(kControl)); })) {
      return false;
    }
    for (Node* node : exit_.body->nodes) {
      if (isAccess(*node) ? !planAccess(*node) : node->hasEffect()) {
        return false;
      }
    }
    return std::ranges::count(steps_, Opcode::Store, &Step::opcode) != 0 && steps_.size() <= VectorProgram::kMaxSteps &&
           scalarCount_ <= VectorProgram::kMaxScalars &&
           inputs_.size() - scalarCount_ <= VectorProgram::kMaxAddresses &&
           exit_.usuallyRuns(static_cast<float>(laneCount()));
  }

  void build() {
    Iteration first(graph_, loop_);
    Inserter& at = first.at();
    Node* count = countElements(first);
    Node& vector = *graph_.newNode(Opcode::VectorLoop, Kind::Void);
    for (Node* input : inputs_) {
      vector.inputs.push_back(loop_.isInvariant(*input) ? input : addressOf(*input, first));
    }
    vector.inputs.push_back(at.binary(Opcode::ShiftLeft, at.widen(count), sizeShiftOf(type_)));
    vector.type = type_;
    vector.writes = writes_;
    if (const auto raw = std::ranges::find(accesses_, true, &Node::isRaw); raw != accesses_.end()) {
      vector.isRaw = true;
      vector.state = (*raw)->state;
    }
    vector.immediate = reinterpret_cast<int64_t>(graph_.make<VectorProgram>(graph_.copy(steps_)));
    at.place(vector);
    for (Node* phi : loop_.header->phis) {
      Node*& start = phi->inputs[loop_.entryEdge()];
      start = at.binary(Opcode::Add, start, at.binary(Opcode::Multiply, count, induction_.slopeOf(phi)));
    }
    if (mustDiffer_.empty() && exit_.alwaysEnds()) {
      loop_.removePoll();
    }
    exit_.expectIterations(static_cast<float>(laneCount()) / 2);
  }

 private:
  using Step = VectorProgram::Step;

  int64_t laneCount() const { return Assembler::vectorSize() / sizeOf(type_); }

  uint8_t addStep(Opcode opcode, size_t a, size_t b) {
    steps_.push_back({.opcode = opcode, .a = static_cast<uint8_t>(a), .b = static_cast<uint8_t>(b)});
    return steps_.size() - 1;
  }

  // An access stands for the address of its first element.
  size_t inputFor(Node& access) {
    const auto found = std::ranges::find_if(inputs_, [&](const Node* input) {
      return !loop_.isInvariant(*input) && input->inputs[0] == access.inputs[0] && isSamePlace(*input, access);
    });
    if (found != inputs_.end()) {
      return found - inputs_.begin();
    }
    inputs_.push_back(&access);
    return inputs_.size() - 1;
  }

  // An element that one iteration stores and another uses would get out of order. Only the same array can have one.
  bool planOrder(const Node& access) {
    for (const Node* other : accesses_) {
      if ((access.opcode == Opcode::Store || other->opcode == Opcode::Store) && !isSamePlace(access, *other)) {
        if (access.inputs[0] == other->inputs[0]) {
          return false;
        }
        mustDiffer_.emplace_back(access.inputs[0], other->inputs[0]);
      }
    }
    accesses_.push_back(&access);
    return true;
  }

  bool planAccess(Node& access) {
    type_ = accesses_.empty() ? access.type : type_;
    const Node* slope = induction_.slopeOf(access.inputs[1]);
    const bool isNextElement = slope != nullptr && slope->isConstant(1) && access.shift == sizeShiftOf(type_) &&
                               access.inputs[0]->kind == Kind::Reference && loop_.isInvariant(*access.inputs[0]);
    if (!isNextElement || access.type != type_ || type_ == BasicType::Reference || access.order != MemoryOrder::Plain ||
        steps_.size() > VectorProgram::kMaxSteps || !planOrder(access)) {
      return false;
    }
    writes_ |= access.writes;
    const std::optional<uint8_t> value = access.opcode == Opcode::Store ? stepFor(*access.inputs[2], 0) : 0;
    stepOf_[&access] = addStep(access.opcode, inputFor(access), value.value_or(0));
    return value.has_value();
  }

  // The lanes of a narrow type hold only the low bits of the ints that the program computes.
  std::optional<uint8_t> planOperation(const Node& node, size_t depth) {
    if (node.kind != kindOf(type_) || !Assembler::supportsVector(node.opcode, type_)) {
      return std::nullopt;
    }
    const std::optional<uint8_t> a = stepFor(*node.inputs.front(), depth);
    if (isShift(node.opcode)) {
      const int64_t count = node.inputs[1]->isConstant() ? node.inputs[1]->immediate & (bitsOf(node.kind) - 1) : 0;
      const bool isPossible = a && count != 0 && sizeOf(type_) >= sizeof(int32_t);
      return isPossible ? std::optional(addStep(node.opcode, *a, count)) : std::nullopt;
    }
    const std::optional<uint8_t> b = a ? stepFor(*node.inputs.back(), depth) : std::nullopt;
    return a && b ? std::optional(addStep(node.opcode, *a, *b)) : std::nullopt;
  }

  std::optional<uint8_t> stepFor(Node& value, size_t depth) {
    if (const auto found = stepOf_.find(&value); found != stepOf_.end()) {
      return found->second;
    }
    if (depth + steps_.size() > VectorProgram::kMaxSteps) {
      return std::nullopt;
    }
    if (loop_.isInvariant(value)) {
      scalarCount_++;
      inputs_.push_back(&value);
      return stepOf_[&value] = addStep(Opcode::Copy, inputs_.size() - 1, 0);
    }
    const std::optional<uint8_t> step = planOperation(value, depth + 1);
    if (step) {
      stepOf_[&value] = *step;
    }
    return step;
  }

  // Each iteration has an element of its own, so their number fits an int.
  Node* countElements(Iteration& first) {
    Inserter& at = first.at();
    Node* zero = at.constant(Kind::Int, 0);
    Node* start = first.valueOf(exit_.counter);
    Node* count = at.binary(Opcode::And, at.binary(Opcode::Subtract, exit_.limit, start), -laneCount());
    count = at.select(Relation::Less, start, exit_.limit, count, zero);
    for (const auto& [a, b] : mustDiffer_) {
      count = at.select(Relation::NotEqual, a, b, count, zero);
    }
    return count;
  }

  // No safepoint comes between this and the VectorLoop.
  Node* addressOf(const Node& access, Iteration& first) {
    Node& address =
        *graph_.newNode(Opcode::AddressOf, Kind::Long, std::array{access.inputs[0], first.valueOf(access.inputs[1])});
    address.shift = access.shift;
    address.immediate = access.immediate;
    first.at().place(address);
    return &address;
  }

  Graph& graph_;
  const Loop& loop_;
  Induction& induction_;
  const CountedExit& exit_;
  BasicType type_ = BasicType::Void;
  MemorySet writes_ = kImmutable;
  std::vector<Step> steps_;
  std::unordered_map<const Node*, uint8_t> stepOf_;
  std::vector<Node*> inputs_;  // invariant scalars, and accesses
  size_t scalarCount_ = 0;
  std::vector<const Node*> accesses_;
  std::vector<std::pair<Node*, Node*>> mustDiffer_;
};

}  // namespace

void vectorizeLoops(Graph& graph) {
  for (const Loop& loop : findLoops(graph)) {
    if (Assembler::vectorSize() == 0 || loop.blocks.size() != 2) {
      continue;
    }
    Induction induction(graph, loop);
    const std::optional<CountedExit> exit = findCountedExit(loop, induction);
    if (!exit || exit->block != loop.header || !exit->stride->isConstant(1) || exit->body->successors.size() != 1) {
      continue;
    }
    if (Vectorizer vectorizer(graph, loop, induction, *exit); vectorizer.plan()) {
      vectorizer.build();
    }
  }
}

}  // namespace shunt::jit
