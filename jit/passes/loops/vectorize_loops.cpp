#include <algorithm>

#include "jit/codegen/assembler.h"
#include "jit/ir/vector_program.h"
#include "jit/passes/loops/counted_loop.h"
#include "jit/passes/passes.h"

// A loop that has no branch or guard left and works on each element by itself gets a VectorLoop in front, which does
// all but the last few iterations. Like an array copy it does not poll, since the size of an array bounds it.
// One integer may sum up the elements, or combine them in another way that does not depend on their order.
namespace shunt::jit {
namespace {

// Such a loop does two vectors in a turn, though that leaves more elements over.
constexpr int64_t kVectorsOfLongLoop = 8;

bool isAccess(const Node& node) {
  return node.opcode == Opcode::Load || node.opcode == Opcode::Store;
}

bool isSamePlace(const Node& a, const Node& b) {
  return a.inputs[1] == b.inputs[1] && a.immediate == b.immediate;
}

// The value that the operation leaves out of account, if the operation can be regrouped.
std::optional<int64_t> identityOf(const Node& operation) {
  if (!isInteger(operation.kind) || !Assembler::supportsVector(operation.opcode, typeOf(operation.kind))) {
    return std::nullopt;
  }
  const bool isLong = operation.kind == Kind::Long;
  switch (operation.opcode) {
    case Opcode::Add:
    case Opcode::Or:
    case Opcode::Xor:
      return 0;
    case Opcode::And:
      return -1;
    case Opcode::Minimum:
      return isLong ? INT64_MAX : INT32_MAX;
    case Opcode::Maximum:
      return isLong ? INT64_MIN : INT32_MIN;
    default:
      return std::nullopt;
  }
}

class Vectorizer {
 public:
  Vectorizer(Graph& graph, const Loop& loop, Induction& induction, const CountedExit& exit)
      : graph_(graph), loop_(loop), induction_(induction), exit_(exit) {}

  // The accesses keep their order, and what they store is computed on demand.
  bool plan() {
    const auto isInert = [](const Node* node) { return !node->hasEffect() && !isAccess(*node); };
    if (!std::ranges::all_of(loop_.header->nodes, isInert) ||
        loop_.hasNode([](const Node& node) { return node.isForLog() || (node.isTest() && !node.has(kControl)); })) {
      return false;
    }
    for (Node* node : exit_.body->nodes) {
      if (isAccess(*node) ? !planAccess(*node) : node->hasEffect()) {
        return false;
      }
    }
    for (Node* phi : loop_.header->phis) {
      if (induction_.slopeOf(phi) == nullptr && !planReduction(*phi)) {
        return false;
      }
    }
    const bool hasResult = reduction_ || std::ranges::count(steps_, Opcode::Store, &Step::opcode) != 0;
    return hasResult && steps_.size() + (reduction_ ? 1 : 0) <= VectorProgram::kMaxSteps &&
           scalarCount_ <= VectorProgram::kMaxScalars &&
           inputs_.size() - scalarCount_ <= VectorProgram::kMaxAddresses &&
           exit_.usuallyRuns(static_cast<float>(laneCount()));
  }

  void build() {
    vectorsPerTurn_ = exit_.usuallyRuns(static_cast<float>(kVectorsOfLongLoop * laneCount())) ? 2 : 1;
    Iteration first(graph_, loop_);
    Inserter& at = first.at();
    Node* count = countElements(first);
    Node& vector = *graph_.newNode(Opcode::VectorLoop, reduction_ ? total_->kind : Kind::Void);
    for (Node* input : inputs_) {
      vector.inputs.push_back(loop_.isInvariant(*input) ? input : addressOf(*input, first));
    }
    vector.inputs.push_back(at.binary(Opcode::ShiftLeft, at.widen(count), sizeShiftOf(type_)));
    vector.type = type_;
    vector.reads = reads_;
    vector.writes = writes_;
    if (const auto raw = std::ranges::find(accesses_, true, &Node::isRaw); raw != accesses_.end()) {
      vector.isRaw = true;
      vector.state = (*raw)->state;
    }
    vector.immediate =
        reinterpret_cast<int64_t>(graph_.make<VectorProgram>(graph_.copy(steps_), reduction_, vectorsPerTurn_));
    at.place(vector);
    for (Node* phi : loop_.header->phis) {
      Node*& start = phi->inputs[loop_.entryEdge()];
      if (phi != total_) {
        start = at.binary(Opcode::Add, start, at.binary(Opcode::Multiply, count, induction_.slopeOf(phi)));
      }
    }
    if (reduction_) {
      Node*& start = total_->inputs[loop_.entryEdge()];
      start = at.binary(reduction_->opcode, start, &vector);
      if (isBiased_) {
        start = at.binary(Opcode::Add, start, at.binary(Opcode::Multiply, at.widen(count), INT32_MIN));
      }
    }
    if (mustDiffer_.empty() && exit_.alwaysEnds()) {
      loop_.removePoll();
    }
    exit_.expectIterations(static_cast<float>(laneCount() * vectorsPerTurn_) / 2);
  }

 private:
  using Step = VectorProgram::Step;

  int64_t laneCount() const { return Assembler::vectorSize() / sizeOf(type_); }

  uint8_t addStep(Opcode opcode, BasicType type, size_t a, size_t b) {
    steps_.push_back({.opcode = opcode, .type = type, .a = static_cast<uint8_t>(a), .b = static_cast<uint8_t>(b)});
    return steps_.size() - 1;
  }

  uint8_t addStep(Opcode opcode, size_t a, size_t b) { return addStep(opcode, type_, a, b); }

  uint8_t addScalar(Node& value, BasicType type) {
    scalarCount_++;
    inputs_.push_back(&value);
    return addStep(Opcode::Copy, type, inputs_.size() - 1, 0);
  }

  // Works on the bits of the lanes, whatever their type.
  uint8_t addMasking(Opcode opcode, uint8_t step, int64_t mask) {
    const BasicType type = sizeOf(type_) == sizeof(int64_t) ? BasicType::Long : BasicType::Int;
    return addStep(opcode, type, step, addScalar(*graph_.constant(kindOf(type), mask), type));
  }

  int64_t signBit() const { return sizeOf(type_) == sizeof(int64_t) ? INT64_MIN : INT32_MIN; }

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
    reads_ |= access.reads;
    writes_ |= access.writes;
    const std::optional<uint8_t> value = access.opcode == Opcode::Store ? stepFor(*access.inputs[2], 0) : 0;
    stepOf_[&access] = addStep(access.opcode, inputFor(access), value.value_or(0));
    return value.has_value();
  }

  std::optional<uint8_t> planSignChange(const Node& node, size_t depth) {
    const std::optional<uint8_t> a = stepFor(*node.inputs[0], depth);
    if (!a) {
      return std::nullopt;
    }
    if (!isFloating(node.kind)) {
      return addStep(Opcode::Subtract, addScalar(*graph_.constant(node.kind, 0), type_), *a);
    }
    return node.opcode == Opcode::Negate ? addMasking(Opcode::Xor, *a, signBit())
                                         : addMasking(Opcode::And, *a, ~signBit());
  }

  // Each long lane gets the sum of the two ints in it. A bias of 2^31 each makes them unsigned.
  std::optional<uint8_t> planWidening(const Node& term) {
    if (term.opcode != Opcode::Convert || term.inputs[0]->kind != Kind::Int) {
      return std::nullopt;
    }
    const std::optional<uint8_t> ints = stepFor(*term.inputs[0], 0);
    if (!ints) {
      return std::nullopt;
    }
    constexpr int32_t kHalf = bitsOf(Kind::Int);
    isBiased_ = true;
    const uint8_t biased = addMasking(Opcode::Xor, *ints, signBit());
    const uint8_t upper = addStep(Opcode::ShiftRightUnsigned, BasicType::Long, biased, kHalf);
    const uint8_t raised = addStep(Opcode::ShiftLeft, BasicType::Long, biased, kHalf);
    const uint8_t lower = addStep(Opcode::ShiftRightUnsigned, BasicType::Long, raised, kHalf);
    return addStep(Opcode::Add, BasicType::Long, upper, lower);
  }

  // No step can be made of the phi, so nothing else that the VectorLoop computes depends on it.
  bool planReduction(Node& phi) {
    const Node& next = *phi.inputs[1 - loop_.entryEdge()];
    const std::optional<int64_t> identity = identityOf(next);
    if (reduction_ || accesses_.empty() || !identity || std::ranges::count(next.inputs, &phi) != 1) {
      return false;
    }
    Node& term = *next.inputs[next.inputs[0] == &phi ? 1 : 0];
    std::optional<uint8_t> step;
    if (type_ == typeOf(phi.kind)) {
      step = stepFor(term, 0);
    } else if (type_ == BasicType::Int && next.opcode == Opcode::Add) {
      step = planWidening(term);
    }
    if (step) {
      total_ = &phi;
      reduction_ = {.opcode = next.opcode, .step = *step, .identity = *identity};
    }
    return step.has_value();
  }

  // The lanes of a narrow type hold only the low bits of the ints that the program computes.
  std::optional<uint8_t> planOperation(const Node& node, size_t depth) {
    if (node.kind == kindOf(type_) && (node.opcode == Opcode::Negate || node.opcode == Opcode::Absolute)) {
      return planSignChange(node, depth);
    }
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
      return stepOf_[&value] = addScalar(value, type_);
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
    Node* count =
        at.binary(Opcode::And, at.binary(Opcode::Subtract, exit_.limit, start), -laneCount() * vectorsPerTurn_);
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
  MemorySet reads_ = kImmutable;
  MemorySet writes_ = kImmutable;
  std::vector<Step> steps_;
  std::unordered_map<const Node*, uint8_t> stepOf_;
  std::vector<Node*> inputs_;  // invariant scalars, and accesses
  size_t scalarCount_ = 0;
  std::vector<const Node*> accesses_;
  std::vector<std::pair<Node*, Node*>> mustDiffer_;
  std::optional<VectorProgram::Reduction> reduction_;
  Node* total_ = nullptr;  // the reduction's phi
  uint32_t vectorsPerTurn_ = 1;
  bool isBiased_ = false;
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
