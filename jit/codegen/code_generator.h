#pragma once

#include <functional>

#include "jit/code/compiled_code.h"
#include "jit/codegen/moves.h"
#include "jit/codegen/register_allocator.h"
#include "jit/codegen/sequences.h"

namespace shunt::jit {

// Emits a graph whose registers are allocated, and describes its frames. A node writes its result after it has read
// its inputs for the last time. Slow paths follow all blocks, and leave the allocated registers as they were.
class CodeGenerator {
 public:
  CodeGenerator(const Graph& graph, const Allocation& allocation, CompiledCode& description);

  MachineCode generate();

 private:
  // Frames, blocks and control flow: code_generator.cpp.
  void generatePrologue();
  void planBlocks();
  void generateBlock(const Block& block);
  void generateNode(const Node& node);
  void generateArithmetic(const Node& node);
  void generateBranch(const Node& node);
  void branchOnRelation(const Node& node, bool outcome, Label target);
  void generateSwitch(Register key, std::span<const SwitchCase> cases, const Block& block);
  void generateReturn(const Node& node);
  void spillDefinition(const Node& value);
  std::optional<Move> moveOf(const Transfer& transfer) const;
  std::vector<Move> movesOf(std::span<const Transfer> transfers) const;
  Label labelOf(const Block& block) const { return labels_[destinations_[block.index]->index]; }
  bool isNext(const Block& block) const { return destinations_[block.index] == next_; }
  void jumpTo(const Block& block);

  int32_t slotOffsetOf(const Node& value) const;
  Location locationOf(Placement placement) const;
  Location inputLocation(const Node& node, size_t number) const;
  Register input(const Node& node, size_t number) const { return allocation_.nodes[node.id].inputs[number]; }
  Source source(const Node& node, size_t number) const;
  Register result(const Node& node) const { return allocation_.nodes[node.id].result; }

  // Calls, slow paths and safepoints: generate_calls.cpp.
  void generateCall(const Node& node);
  void generateIndirectCall(const Node& node);
  void generateLeafCall(const Node& node);
  void generateCheck(const Node& node);
  void generatePoll(const Node& node);
  void generateCountdown(const Node& node);
  void generateRuntimeCall(const Node& node);
  // A label at which this code will be emitted.
  Label outOfLine(std::function<void()> generate);
  // Gives the label of a slow path that calls the function and goes on at `resume`, with the result in kResultRegister.
  Label slowPath(const Node& node, RuntimeFunction function, std::vector<Source> arguments,
                 std::optional<Label> resume);
  void callRuntime(RuntimeFunction function, std::span<const Source> arguments);
  void recordSafepoint(const Node& node);
  Label landingOf(const Block& block);
  const FrameState* keep(const FrameState* state);

  // Memory, allocation, types and locks: generate_objects.cpp.
  Address addressOf(const Node& access);
  void generateStore(const Node& node);
  void generateAtomic(const Node& node);
  void dirtyCard(Address address);
  void generateNew(const Node& node);
  void generateTypeTest(Register object, const Class& klass, bool outcome, Label target);
  void branchUnlessCastable(const Node& node, Label target);
  void generateCheckCast(const Node& node);
  void generateCheckStore(const Node& node);
  void generateMonitorEnter(const Node& node);
  void generateMonitorExit(const Node& node);

  // The site log: generate_counts.cpp.
  void generateCount(const Node& node);
  void generateSetCheckpoint(const Node& node);
  void undoCounts(Checkpoint checkpoint);
  void notePosition(BytecodePosition position);

  // generate_vectors.cpp.
  void generateVectorLoop(const Node& node);

  // Guards and exits: generate_guards.cpp.
  void generateGuard(const Node& node);
  void generateExit(const Node& node);
  uint32_t describeValues(const Node& node);

  const Graph& graph_;
  const Allocation& allocation_;
  CompiledCode& description_;
  Assembler masm_;
  uint32_t outgoingWords_ = 0;

  // By block index.
  std::vector<Label> labels_;
  std::vector<std::vector<Move>> exitMoves_;
  std::vector<const Block*> destinations_;  // of a block that would only jump, where it leads; else itself
  const Block* next_ = nullptr;

  struct OutOfLine {
    Label label;
    BytecodePosition position;
    std::function<void()> generate;
  };

  BytecodePosition position_;  // of the code that is being emitted
  std::deque<OutOfLine> outOfLine_;
  std::vector<std::pair<size_t, Label>> landings_;  // by the index of the safepoint
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<const FrameState*, const FrameState*> keptStates_{&memory_};
  std::vector<Register> observedRegisters_;  // by node id, at the exit that is being described
};

}  // namespace shunt::jit
