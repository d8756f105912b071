#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include "runtime/bytecode/operand_stack.h"
#include "runtime/bytecode/subroutines.h"
#include "runtime/bytecode/verifier/usable_stack.h"

namespace shunt {

// How the stack crosses into a block. The first edge to arrive decides where the values are, and later ones conform.
enum class Joining : uint8_t {
  // What was on the stack before a conditional stays where it is, which suits all that javac emits for expressions.
  // If a later edge cannot conform, the translation has failed.
  Optimistic,
  // Each value gets a temporary of its own, and nothing is known about it. This cannot fail.
  General,
};

// Finds the blocks of a method as its translation reaches them, and carries the operand stack along the edges.
class ControlFlow {
 public:
  // Starts the block that comes before the first bytecode.
  ControlFlow(const Method& method, Joining joining, const UsableStacks& usableStacks, CodeBuilder& builder,
              OperandStack& stack);

  struct Start {
    uint32_t bci;
    bool isNullFailure;
  };

  // Starts a block that has been reached, and sets up its stack. Nothing once all are done.
  std::optional<Start> startNextBlock();
  bool hasFailed() const { return hasFailed_; }
  bool startsBlock(uint32_t bci) const { return places_[bci].isTarget; }
  // Bounds what the copying of subroutines and stacks can cost.
  void spend(uint32_t effort);

  // These three end the block.
  void jumpTo(uint32_t bci);
  void callSubroutine(uint32_t bci, uint32_t returnBci);
  void returnFromSubroutine(uint32_t local);
  void storeReturnAddress(uint32_t local);
  // The target for a branch or a switch. Emits nothing.
  BlockId branchTarget(uint32_t bci);
  // The target for when this bytecode finds its receiver null.
  BlockId nullFailureTarget(uint32_t bci) { return newBlock(context_, bci, Role::NullFailure); }

  // Covers the newest instruction by the handlers of this bci. Returns whether one of them catches everything.
  bool addHandlers(uint32_t bci);
  uint16_t exceptionSlot() const { return exceptionSlot_; }
  // Of the handlers that are not the bytecode's.
  StackValue caughtException();
  BlockId newLastBlock();

 private:
  static constexpr BlockId kNoBlock = 0;  // nothing leads to the first block

  struct Place {
    BlockId newestBlock = kNoBlock;
    bool startsInstruction = false;
    bool isTarget = false;
    bool isHandler = false;
  };

  struct EntryValue {
    StackValue value;
    bool isWritable;  // in a temporary of its own
  };

  // The order of blocks at one bci. An edge block holds the moves that a branch needs on the way to its target.
  enum class Role : uint8_t { Prologue, Edge, Bytecode, NullFailure };

  struct Block {
    uint32_t bci = 0;
    Context context = kOutermost;
    Role role = Role::Prologue;
    bool isStarted = false;
    BlockId sibling = kNoBlock;  // the same bci in another context
    std::vector<EntryValue> entry;
  };

  void findTargets();
  void markTarget(uint32_t bci);
  Context contextAt(Context context, uint32_t bci, std::span<const StackValue> stack);
  BlockId findBlock(Context context, uint32_t bci);
  BlockId newBlock(Context context, uint32_t bci, Role role);
  void recordEntry(BlockId block);
  void jumpTo(Context context, uint32_t bci);
  bool matchesEntry(BlockId block);
  void conformToEntry(BlockId block);

  const Method& method_;
  Joining joining_;
  const UsableStacks& usableStacks_;  // an edge into one of these drops the rest of the stack
  CodeBuilder& builder_;
  OperandStack& stack_;
  Subroutines subroutines_;
  std::vector<Place> places_;  // by bci, and one for the end
  std::vector<Block> blocks_;  // by BlockId
  // In the order of layout, so that the forward edges into a block mostly come before it is translated.
  using Pending = std::pair<uint64_t, BlockId>;
  std::priority_queue<Pending, std::vector<Pending>, std::greater<>> pending_;
  Context context_ = kOutermost;
  uint16_t exceptionSlot_ = 0;
  uint64_t effort_ = 0;
  bool hasFailed_ = false;
};

}  // namespace shunt
