#include <algorithm>

#include "jit/codegen/assembler.h"
#include "jit/passes/passes.h"
#include "jit/passes/vectors/vector_plan.h"

// A counted loop that has no guard left gets VectorLoops in front, which do all but the last few iterations. Like an
// array copy they do not poll, since the size of an array bounds them.
namespace shunt::jit {
namespace {

class Builder {
 public:
  Builder(Graph& graph, const Loop& loop, Induction& induction, const CountedExit& exit, const VectorPlan& plan)
      : graph_(graph),
        loop_(loop),
        induction_(induction),
        exit_(exit),
        plan_(plan),
        first_(graph, loop),
        at_(first_.at()),
        zero_(graph.constant(Kind::Int, 0)) {}

  void run() {
    Node* count = countIterations();
    Node* done = count;
    std::vector<Node*> results;
    for (const VectorPlan::Part& part : plan_.parts) {
      results.push_back(addVectorLoop(part, count));
      if (part.reduction && part.reduction->isFloatingExtreme()) {
        Node* mark = at_.constant(results.back()->kind, part.reduction->markOfNaN());
        done = at_.select(Relation::Equal, results.back(), mark, zero_, done);
      }
    }
    for (size_t i = 0; i < results.size(); i++) {
      if (const std::optional<Reduction>& reduction = plan_.parts[i].reduction) {
        Node* nothing = at_.constant(reduction->kind(), reduction->identity());
        Node* result = done == count ? results[i] : at_.select(Relation::Equal, done, zero_, nothing, results[i]);
        startOf(*reduction->phi) = reduction->combine(at_, startOf(*reduction->phi), result);
      }
    }
    for (Node* phi : loop_.header->phis) {
      if (Node* slope = induction_.slopeOf(phi)) {
        startOf(*phi) = at_.binary(Opcode::Add, startOf(*phi), at_.binary(Opcode::Multiply, done, slope));
      }
    }
    if (plan_.overlaps.empty() && done == count && exit_.alwaysEnds()) {
      loop_.removePoll();
    }
    exit_.expectIterations(static_cast<float>(plan_.granule) / 2);
  }

 private:
  Node*& startOf(Node& phi) const { return phi.inputs[loop_.entryEdge()]; }

  // Of those that pass the exit. Each has an element of its own, so their number fits an int.
  Node* countIterations() {
    Node* low = first_.valueOf(exit_.counter);
    Node* high = exit_.limit;
    if (!exit_.countsUp()) {
      std::swap(low, high);
    }
    Node* all = at_.binary(Opcode::Add, at_.binary(Opcode::Subtract, high, low), exit_.includesLimit() ? 1 : 0);
    Node* count = at_.select(Relation::Less, low, high, at_.binary(Opcode::And, all, -int64_t{plan_.granule}), zero_);
    for (const auto& [earlier, later] : plan_.overlaps) {
      Node* earlierIndex = first_.valueOf(earlier->inputs[1]);
      Node* distance = at_.binary(Opcode::Subtract, first_.valueOf(later->inputs[1]), earlierIndex);
      Node* lead = at_.binary(Opcode::Multiply, distance, plan_.direction);
      Node* inOneArray = at_.select(Relation::Below, at_.binary(Opcode::Add, lead, -1),
                                    at_.constant(Kind::Int, VectorPlan::kLeastLead - 1), zero_, count);
      count = at_.select(Relation::Equal, earlier->inputs[0], later->inputs[0], inOneArray, count);
    }
    return count;
  }

  Node* addVectorLoop(const VectorPlan::Part& part, Node* count) {
    Node& node = *graph_.newNode(Opcode::VectorLoop, part.reduction ? part.reduction->kind() : Kind::Void);
    for (Node* input : part.inputs) {
      node.inputs.push_back(loop_.isInvariant(*input) ? input : addressOf(*input));
    }
    node.inputs.push_back(at_.binary(Opcode::Multiply, at_.widen(count), plan_.direction));
    for (const Node* access : plan_.accesses) {
      node.reads |= access->reads;
      node.writes |= access->writes;
    }
    node.immediate = reinterpret_cast<int64_t>(graph_.make<VectorProgram>(part.program));
    at_.place(node);
    return &node;
  }

  // No safepoint comes between this and the VectorLoop.
  Node* addressOf(const Node& access) {
    Node& address =
        *graph_.newNode(Opcode::AddressOf, Kind::Long, std::array{access.inputs[0], first_.valueOf(access.inputs[1])});
    address.shift = access.shift;
    address.immediate = access.immediate;
    at_.place(address);
    return &address;
  }

  Graph& graph_;
  const Loop& loop_;
  Induction& induction_;
  const CountedExit& exit_;
  const VectorPlan& plan_;
  Iteration first_;
  Inserter& at_;
  Node* zero_;
};

}  // namespace

void vectorizeLoops(Graph& graph) {
  if (Assembler::vectorSize() == 0) {
    return;
  }
  for (const Loop& loop : findLoops(graph)) {
    if (!loop.isInnermost) {
      continue;
    }
    Induction induction(graph, loop);
    const std::optional<CountedExit> exit = findCountedExit(loop, induction);
    if (!exit || !(exit->stride->isConstant(1) || exit->stride->isConstant(-1))) {
      continue;
    }
    if (const std::optional<VectorPlan> plan = planVectors(graph, loop, induction, *exit)) {
      Builder(graph, loop, induction, *exit, *plan).run();
    }
  }
}

}  // namespace shunt::jit
