#include <algorithm>
#include <utility>

#include "jit/ir/folding.h"
#include "jit/passes/loops/counted_loop.h"
#include "jit/passes/passes.h"
#include "runtime/sitelog/counting.h"
#include "runtime/support/options.h"

// A new loop goes in front of the original. It runs several iterations a turn, with one test and one poll, while that
// many are left; the original runs the rest. Only the original leaves for the code behind, so nothing there changes.
namespace shunt::jit {
namespace {

constexpr int64_t kMaxStride = 1 << 10;
// The original runs up to a turn's worth of iterations, so the loop should be good for a few turns.
constexpr float kLeastTurns = 2;
// Where fewer iterations fit into a turn, the test and the poll are a small part of each.
constexpr size_t kLeastFit = 3;

size_t sizeOf(const Loop& loop) {
  size_t size = 0;
  for (const Block* block : loop.blocks) {
    size += std::ranges::count_if(block->nodes, [](const Node* node) {
      return !node->has(kVirtual) && !node->isForLog() && node->opcode != Opcode::Goto &&
             node->opcode != Opcode::LoopAnchor;
    });
  }
  return size;
}

size_t countsIn(const Loop& loop) {
  size_t counts = 0;
  for (const Block* block : loop.blocks) {
    counts += std::ranges::count(block->nodes, Opcode::Count, &Node::opcode);
  }
  return counts;
}

bool isSmallConstant(const Node* slope) {
  return slope != nullptr && slope->isConstant() && std::abs(slope->immediate) <= kMaxStride;
}

bool endsInDeoptimization(const Block& block) {
  return block.last().opcode == Opcode::Deoptimize;
}

bool isCostly(const Node& node) {
  return node.has(kCall) || (node.has(kSafepoint) && node.opcode != Opcode::Poll) || node.opcode == Opcode::Switch;
}

class Unroller {
 public:
  Unroller(Graph& graph, const Loop& loop, Induction& induction, const CountedExit& exit)
      : graph_(graph), loop_(loop), induction_(induction), exit_(exit) {
    findEffects();
  }

  // An iteration can leave by another exit only if the original may do that iteration again.
  bool canUnroll() const {
    return loop_.header->predecessors.size() == 2 && std::ranges::all_of(loop_.blocks, [&](const Block* block) {
             return block->handler() == nullptr && std::ranges::all_of(block->successors, [&](const Block* next) {
                      return loop_.contains(*next) || block == exit_.block || endsInDeoptimization(*next) ||
                             block->index < firstEffect_;
                    });
           });
  }

  void unroll(uint32_t factor) {
    Node* limit = limitOfTurns(factor);
    start_ = &makeStart();
    Iteration turn(graph_, loop_, *start_);
    turn.poll();
    Node* counter = turn.valueOf(exit_.counter);
    turnSnapshot_ = firstEffect_ == kNoEffect ? turn.snapshot() : nullptr;
    if (turnSnapshot_ != nullptr) {
      addForCounts(*start_, Opcode::SetCheckpoint, Checkpoint::Turn);
    }
    std::vector<Node*> values(start_->phis.begin(), start_->phis.end());
    Block* end = &branchToRest(counter, limit, values);
    for (uint32_t number = 0; number < factor; number++) {
      addForCounts(*end, Opcode::SetCheckpoint, Checkpoint::Iteration);
      end = &copyIteration(*end, number, values);
    }
    jump(*end, *start_, values);
    if (exit_.alwaysEnds() && !hasOtherExits_) {
      loop_.removePoll();
    }
    exit_.expectIterations(static_cast<float>(factor) / 2);
  }

  bool canFlatten() const {
    return canUnroll() && std::ranges::all_of(loop_.blocks, [&](const Block* block) {
             return block == exit_.block || std::ranges::all_of(block->successors, [&](const Block* next) {
                      return loop_.contains(*next) || endsInDeoptimization(*next);
                    });
           });
  }

  // Puts all the iterations in front. What is left of the original is the way from its header to its exit.
  void flatten(uint32_t iterations) {
    std::vector<Node*> values = leaveEntry();
    Block* end = loop_.preheader;
    for (uint32_t number = 0; number < iterations; number++) {
      end = &copyIteration(*end, number, values);
    }
    jump(*end, *loop_.header, values);
    loop_.removePoll();
    std::erase(loop_.header->nodes, loop_.anchor);
    graph_.keepOnlySuccessor(*exit_.block, exit_.block->successors[0] == exit_.body ? 1 : 0);
  }

 private:
  static constexpr uint32_t kNoEffect = UINT32_MAX;

  void findEffects() {
    const auto first = std::ranges::find_if(
        loop_.blocks, [](const Block* block) { return std::ranges::any_of(block->nodes, &Node::hasEffect); });
    firstEffect_ = first == loop_.blocks.end() ? kNoEffect : (*first)->index;
  }

  // What is done again must first take back its counts for the site log.
  void addForCounts(Block& block, Opcode opcode, Checkpoint checkpoint) {
    if (isCounted_) {
      Node& node = *graph_.newNode(opcode, Kind::Void);
      node.checkpoint = checkpoint;
      Inserter(graph_, block).place(node);
    }
  }

  // A turn may start if the counter has not reached this. It saturates, so that no turn starts near an overflow.
  Node* limitOfTurns(uint32_t factor) {
    Inserter at(graph_, *loop_.preheader);
    const int64_t margin = ((factor - 1) * std::abs(exit_.stride->immediate)) - (exit_.includesLimit() ? 1 : 0);
    return exit_.countsUp()
               ? at.binary(Opcode::Add, at.binary(Opcode::Maximum, exit_.limit, INT32_MIN + margin), -margin)
               : at.binary(Opcode::Add, at.binary(Opcode::Minimum, exit_.limit, INT32_MAX - margin), margin);
  }

  static void jump(Block& from, Block& to, std::span<Node* const> values) {
    Graph::addEdge(from, to);
    for (size_t i = 0; i < values.size(); i++) {
      to.phis[i]->inputs.push_back(values[i]);
    }
  }

  // Parts the preheader from the header, and returns what it gave the phis.
  std::vector<Node*> leaveEntry() {
    std::vector<Node*> values;
    for (const Node* phi : loop_.header->phis) {
      values.push_back(phi->inputs[loop_.entryEdge()]);
    }
    Graph::removeEdge(*loop_.preheader, *loop_.header);
    return values;
  }

  Block& makeStart() {
    Block& start = graph_.newJumpBlock();
    for (const Node* phi : loop_.header->phis) {
      graph_.newPhi(start, phi->kind);
    }
    jump(*loop_.preheader, start, leaveEntry());
    return start;
  }

  // Returns the block in which the turn goes on.
  Block& branchToRest(Node* counter, Node* limit, std::span<Node* const> values) {
    Node& test = start_->last();
    test.opcode = Opcode::Branch;
    test.relation = exit_.countsUp() ? Relation::GreaterOrEqual : Relation::LessOrEqual;
    test.inputs = {counter, limit};
    Block& rest = graph_.newJumpBlock();
    Block& body = graph_.newJumpBlock();
    Graph::addEdge(*start_, rest);
    Graph::addEdge(*start_, body);
    jump(rest, *loop_.header, values);
    return body;
  }

  // The first iteration has shown its index to be valid, so those of the others cannot have wrapped around. That index
  // is scaled once for all, which leaves the address's own shift to the reference.
  void foldIndex(const Node& original, Node& access, Block& block, uint32_t number) {
    const Node* slope = induction_.slopeOf(original.inputs[1]);
    if (!isSmallConstant(slope) || original.inputs[0]->kind != Kind::Reference || !loop_.alwaysRuns(*original.block) ||
        original.inputs[1]->isConstant()) {
      return;
    }
    Node*& offset = firstOffsets_[&original];
    if (offset == nullptr) {
      Inserter at = loop_.isInvariant(*original.inputs[1]) ? Inserter(graph_, *loop_.preheader)
                                                           : Inserter(graph_, block, block.nodes.size());
      offset =
          access.shift == 0 ? access.inputs[1] : at.binary(Opcode::ShiftLeft, at.widen(access.inputs[1]), access.shift);
    }
    access.inputs[1] = offset;
    access.immediate += number * slope->immediate * (int64_t{1} << std::exchange(access.shift, 0));
  }

  void copyNodes(const Block& from, Block& to, Copies& copies, uint32_t number) {
    for (const Node* node : from.nodes) {
      if (node->opcode == Opcode::LoopAnchor || node->opcode == Opcode::Poll) {
        continue;
      }
      Node& copy = copies.copy(graph_, *node);
      if (start_ != nullptr && (copy.opcode == Opcode::Load || copy.opcode == Opcode::Store)) {
        foldIndex(*node, copy, to, number);
      }
      // With one snapshot for the whole turn, no value is computed merely for the guards.
      if (copy.has(kDeoptimizes) && turnSnapshot_ != nullptr && loop_.contains(from)) {
        copy.inputs.back() = turnSnapshot_;
        copy.checkpoint = isCounted_ ? Checkpoint::Turn : Checkpoint::None;
      }
      Graph::append(to, copy);
    }
  }

  Block& copyBlock(const Block& block, Copies& copies, uint32_t number) {
    Block& copy = *graph_.newBlock();
    copy.isCold = block.isCold;
    copy.likelihood = block.likelihood;
    if (&block != loop_.header) {
      for (const Node* phi : block.phis) {
        copy.phis.push_back(&copies.copy(graph_, *phi));
        copy.phis.back()->block = &copy;
      }
    }
    copyNodes(block, copy, copies, number);
    return copy;
  }

  Block& copyExit(const Block& exit, Copies& copies, std::span<Node* const> values) {
    if (endsInDeoptimization(exit)) {
      return copyBlock(exit, copies, 0);
    }
    hasOtherExits_ = true;
    Block& retry = graph_.newJumpBlock();
    retry.isCold = true;
    addForCounts(retry, Opcode::UndoCounts, Checkpoint::Iteration);
    jump(retry, *loop_.header, values);
    return retry;
  }

  // Takes the values of the header's phis, and leaves those for the next iteration. Returns the copy of the latch.
  Block& copyIteration(Block& before, uint32_t number, std::vector<Node*>& values) {
    Copies copies;
    for (size_t i = 0; i < values.size(); i++) {
      copies.set(*loop_.header->phis[i], values[i]);
    }
    std::unordered_map<const Block*, Block*> blocks;
    for (const Block* block : loop_.blocks) {
      blocks[block] = &copyBlock(*block, copies, number);
    }
    Graph::addEdge(before, *blocks[loop_.header]);
    for (const Block* block : loop_.blocks) {
      Block& copy = *blocks[block];
      for (const Block* predecessor : block->predecessors) {
        if (block != loop_.header) {
          copy.predecessors.push_back(blocks[predecessor]);
        }
      }
      for (const Block* next : block->successors) {
        if (next != loop_.header && loop_.contains(*next)) {
          copy.successors.push_back(blocks[next]);
        } else if (next != loop_.header && block != exit_.block) {
          Graph::addEdge(copy, copyExit(*next, copies, values));
        }
      }
    }
    graph_.keepOnlySuccessor(*blocks[exit_.block], 0);
    const size_t backEdge = loop_.header->indexOfPredecessor(*loop_.lastCommon);
    for (size_t i = 0; i < values.size(); i++) {
      values[i] = copies.of(loop_.header->phis[i]->inputs[backEdge]);
    }
    return *blocks[loop_.lastCommon];
  }

  Graph& graph_;
  const Loop& loop_;
  Induction& induction_;
  const CountedExit& exit_;
  uint32_t firstEffect_ = kNoEffect;  // the index of the first block that has one
  bool isCounted_ = countsIn(loop_) != 0;
  bool hasOtherExits_ = false;
  Block* start_ = nullptr;  // of a turn; null when flattening
  Node* turnSnapshot_ = nullptr;
  std::unordered_map<const Node*, Node*> firstOffsets_;
};

void unrollLoop(Graph& graph, const Loop& loop) {
  if (loop.hasNode(isCostly)) {
    return;
  }
  Induction induction(graph, loop);
  const std::optional<CountedExit> exit = findCountedExit(loop, induction);
  if (!exit || !isSmallConstant(exit->stride) || kLeastFit * sizeOf(loop) > options.maxUnrolledSize) {
    return;
  }
  uint32_t factor = std::bit_floor(std::min<size_t>(options.maxUnrollFactor, options.maxUnrolledSize / sizeOf(loop)));
  while (factor > 1 && !exit->usuallyRuns(kLeastTurns * static_cast<float>(factor))) {
    factor /= 2;
  }
  if (factor < 2 || factor * countsIn(loop) > sitelog::kMaxUndoneRecords) {
    return;
  }
  // Slopes are found from the edge that the new loop will take over.
  for (Node* phi : loop.header->phis) {
    induction.slopeOf(phi);
  }
  if (Unroller unroller(graph, loop, induction, *exit); unroller.canUnroll()) {
    unroller.unroll(factor);
  }
}

// Nothing unless it is a constant of at most `most`.
std::optional<uint32_t> countIterations(Graph& graph, const Loop& loop, const CountedExit& exit, size_t most) {
  if (!exit.limit->isConstant() || !exit.stride->isConstant()) {
    return std::nullopt;
  }
  const Node& start = *Iteration(graph, loop).valueOf(exit.counter);
  for (uint32_t count = 0; count <= most && start.isConstant(); count++) {
    const auto counter = static_cast<int32_t>(start.immediate + (count * exit.stride->immediate));
    if (!holds(exit.relation, counter, exit.limit->immediate)) {
      return count;
    }
  }
  return std::nullopt;
}

void flattenLoop(Graph& graph, const Loop& loop) {
  Induction induction(graph, loop);
  const std::optional<CountedExit> exit = findCountedExit(loop, induction);
  if (!exit) {
    return;
  }
  const size_t most = std::min<size_t>(options.maxUnrollFactor, options.maxUnrolledSize / sizeOf(loop));
  const std::optional<uint32_t> iterations = countIterations(graph, loop, *exit, most);
  if (Unroller unroller(graph, loop, induction, *exit); iterations && unroller.canFlatten()) {
    unroller.flatten(*iterations);
  }
}

// The innermost loops, while the graph has not grown too much.
void transformLoops(Graph& graph, void (*transform)(Graph&, const Loop&)) {
  const size_t maxNodeCount = (2 * size_t{graph.size()}) + (8 * size_t{options.maxUnrolledSize});
  for (const Loop& loop : findLoops(graph)) {
    if (graph.size() < maxNodeCount && loop.isInnermost) {
      transform(graph, loop);
    }
  }
  graph.sortBlocks();
  simplifyFlow(graph);
}

}  // namespace

void flattenLoops(Graph& graph) {
  transformLoops(graph, flattenLoop);
}

void unrollLoops(Graph& graph) {
  transformLoops(graph, unrollLoop);
}

}  // namespace shunt::jit
