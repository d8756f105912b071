#include "jit/passes/vectors/vector_plan.h"

#include <algorithm>
#include <functional>

#include "jit/codegen/assembler.h"

namespace shunt::jit {
namespace {

// These bound the work: the paths through a body are followed one by one, and accesses are compared in pairs.
constexpr size_t kMaxBlocks = 16;
constexpr size_t kMaxNodes = 200;
constexpr size_t kMaxOverlaps = 12;
constexpr size_t kMaxReductions = 4;

// Vectors get longer, and then a turn gets two of them, as long as the loop usually has this many turns.
constexpr uint32_t kLeastTurns = 4;
constexpr uint32_t kLeastVectorsToAlign = 32;
// An addition in order waits for the one before, and in that time the scalar loop computes about this many nodes.
constexpr size_t kFreeStepsInOrder = 6;

bool isAccess(const Node& node) {
  return node.opcode == Opcode::Load || node.opcode == Opcode::Store;
}

// An index as a value plus a constant.
std::pair<const Node*, int64_t> splitIndex(const Node& access) {
  const Node& index = *access.inputs[1];
  return index.isWithConstant(Opcode::Add)
             ? std::pair<const Node*, int64_t>(index.inputs[0], index.inputs[1]->immediate)
             : std::pair<const Node*, int64_t>(&index, 0);
}

bool isSlow(const VectorStep& step) {
  return step.opcode == Opcode::Divide || step.opcode == Opcode::SquareRoot;
}

class Planner {
 public:
  Planner(Graph& graph, const Loop& loop, Induction& induction, const CountedExit& exit)
      : graph_(graph), loop_(loop), induction_(induction), exit_(exit) {}

  std::optional<VectorPlan> run() && {
    const bool isPossible = loop_.blocks.size() <= kMaxBlocks &&
                            std::ranges::all_of(loop_.blocks, [&](const Block* block) { return admit(*block); }) &&
                            nodeCount_ <= kMaxNodes && !plan_.accesses.empty() && findOverlaps() && planParts();
    return isPossible ? std::optional(std::move(plan_)) : std::nullopt;
  }

 private:
  // Every lane takes both ways of a branch, so those may only compute.
  bool admit(const Block& block) {
    const Opcode last = block.last().opcode;
    const auto staysInLoop = [&](const Block* successor) {
      return &block == exit_.block || loop_.contains(*successor);
    };
    if ((last != Opcode::Goto && last != Opcode::Branch) || !std::ranges::all_of(block.successors, staysInLoop)) {
      return false;
    }
    nodeCount_ += block.nodes.size();
    return std::all_of(block.nodes.begin(), block.nodes.end() - 1, [&](Node* node) {
      if (isAccess(*node)) {
        return loop_.alwaysRuns(block) && admitAccess(*node);
      }
      return !node->hasEffect() && !node->isTest() && !node->isForLog();
    });
  }

  // All go through their arrays element by element, and the same way.
  bool admitAccess(Node& access) {
    const Node* slope = induction_.slopeOf(access.inputs[1]);
    if (slope == nullptr || !(slope->isConstant(1) || slope->isConstant(-1))) {
      return false;
    }
    if (plan_.accesses.empty()) {
      plan_.direction = static_cast<int32_t>(slope->immediate);
    }
    plan_.accesses.push_back(&access);
    const Node& array = *access.inputs[0];
    return slope->isConstant(plan_.direction) && array.kind == Kind::Reference && loop_.isInvariant(array) &&
           access.type != BasicType::Reference && access.shift == sizeShiftOf(access.type) &&
           access.order == MemoryOrder::Plain && !access.isRaw;
  }

  bool planParts() {
    std::vector<Node*> totals;
    std::ranges::copy_if(loop_.header->phis, std::back_inserter(totals),
                         [&](Node* phi) { return induction_.slopeOf(phi) == nullptr; });
    if (totals.empty()) {
      return stores() && planPart(nullptr);
    }
    return totals.size() <= (stores() ? 1 : kMaxReductions) &&
           std::ranges::all_of(totals, [&](Node* phi) { return planPart(phi); }) && areCompatible();
  }

  bool stores() const { return std::ranges::count(plan_.accesses, Opcode::Store, &Node::opcode) != 0; }

  // After a NaN the scalar loop starts afresh, so nothing may have been done that cannot be taken back.
  bool areCompatible() const {
    const auto has = [&](auto property) {
      return std::ranges::any_of(plan_.parts, [&](const auto& part) { return std::invoke(property, *part.reduction); });
    };
    return !has(&Reduction::isFloatingExtreme) || (!stores() && !has(&Reduction::isInOrder));
  }

  bool planPart(Node* total) {
    VectorSteps steps;
    LoopLanes lanes(graph_, loop_, induction_, plan_.direction, steps);
    const std::optional<Reduction> reduction = total == nullptr ? std::nullopt : Reduction::find(*total, loop_, lanes);
    if (total != nullptr && !reduction) {
      return false;
    }
    for (Node* access : plan_.accesses) {
      lanes.addAccess(*access);
    }
    if (reduction) {
      reduction->plan(loop_, lanes, steps);
    }
    std::optional<VectorSteps::Plan> finished = steps.finish(graph_);
    if (!finished) {
      return false;
    }
    VectorProgram& program = finished->program;
    program.direction = plan_.direction;
    chooseLanes(program, finished->widestLane);
    plan_.granule = std::max(plan_.granule, program.granule());
    plan_.parts.push_back({.program = program, .inputs = std::move(finished->inputs), .reduction = reduction});
    return pays(plan_.parts.back());
  }

  void chooseLanes(VectorProgram& program, uint32_t widestLane) const {
    const auto fillsTurnsOf = [&](uint32_t lanes) {
      return exit_.usuallyRuns(static_cast<float>(kLeastTurns * lanes));
    };
    program.shortLanes = Assembler::kLeastVectorSize / widestLane;
    program.lanes = program.shortLanes;
    while (program.lanes * widestLane < Assembler::vectorSize() && fillsTurnsOf(2 * program.lanes)) {
      program.lanes *= 2;
    }
    program.vectorsPerTurn = fillsTurnsOf(2 * program.lanes) ? 2 : 1;
    if (!program.reduction && program.lanes > program.shortLanes &&
        exit_.usuallyRuns(static_cast<float>(kLeastVectorsToAlign * program.lanes))) {
      program.alignedStore = &*std::ranges::find(program.body, VectorStep::Action::Store, &VectorStep::action);
    }
  }

  // A step counts as much as a node.
  bool pays(const VectorPlan::Part& part) const {
    const VectorProgram& program = part.program;
    const bool onlyWaits = part.reduction && part.reduction->isInOrder() && !stores() &&
                           program.body.size() <= kFreeStepsInOrder && std::ranges::none_of(program.body, isSlow);
    return !onlyWaits && 2 * program.body.size() <= program.lanes * nodeCount_ &&
           exit_.usuallyRuns(static_cast<float>(2 * program.shortLanes));
  }

  bool findOverlaps() {
    for (size_t later = 0; later < plan_.accesses.size(); later++) {
      for (size_t earlier = 0; earlier < later; earlier++) {
        if (!admitPair(*plan_.accesses[earlier], *plan_.accesses[later])) {
          return false;
        }
      }
    }
    return plan_.overlaps.size() <= kMaxOverlaps;
  }

  bool admitPair(const Node& earlier, const Node& later) {
    if (((earlier.writes & (later.reads | later.writes)) | (later.writes & earlier.reads)) == 0) {
      return true;
    }
    if (earlier.shift != later.shift || earlier.immediate != later.immediate) {
      return false;
    }
    const auto [earlierIndex, earlierOffset] = splitIndex(earlier);
    const auto [laterIndex, laterOffset] = splitIndex(later);
    if (earlierIndex == laterIndex) {
      const int32_t lead = static_cast<int32_t>((laterOffset - earlierOffset) * plan_.direction);
      if (lead <= 0 || lead >= VectorPlan::kLeastLead) {
        return true;
      }
      if (earlier.inputs[0] == later.inputs[0]) {
        return false;
      }
    }
    plan_.overlaps.push_back({.earlier = &earlier, .later = &later});
    return true;
  }

  Graph& graph_;
  const Loop& loop_;
  Induction& induction_;
  const CountedExit& exit_;
  size_t nodeCount_ = 0;
  VectorPlan plan_;
};

}  // namespace

std::optional<VectorPlan> planVectors(Graph& graph, const Loop& loop, Induction& induction, const CountedExit& exit) {
  return Planner(graph, loop, induction, exit).run();
}

}  // namespace shunt::jit
