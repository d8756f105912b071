#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "runtime/bytecode/register_code.h"

namespace shunt {

using BlockId = uint32_t;

// Collects register code a block at a time, in any order. A block is entered only at its start, and may branch out
// anywhere. Until layOut, every target is a BlockId.
class CodeBuilder {
 public:
  explicit CodeBuilder(Method& method);

  uint16_t newSlot();
  Operand constant(Slot value, Kind kind);

  // Blocks are laid out by ascending position.
  BlockId newBlock(uint64_t position);
  void startBlock(BlockId block);
  void setBci(uint32_t bci) { bci_ = bci; }

  // The reference lasts until the next instruction.
  Instruction& emit(Operation operation, BasicType type, std::initializer_list<Operand> operands = {});
  void emitMove(uint16_t slot, Operand source);
  void emitJump(BlockId target);
  void emitSwitch(Operand key, std::span<const SwitchCase> cases, BlockId defaultTarget);

  // These add to the newest instruction. Of the handlers that cover it, the lowest rank is tried first.
  void addOperand(Operand operand);
  void addSite(InvokeKind kind);
  void addHandler(uint32_t rank, BlockId target, uint16_t catchTypeIndex);

  // Null if the block is still empty.
  Instruction* newest();
  // Has a recent instruction write `to` in place of `from`, if nothing since then can tell the difference.
  bool redirectResult(uint16_t from, uint16_t to);
  // No result from before here is redirected, since control can leave here.
  void sealResults() { firstRedirectable_ = instructions_.size(); }

  // The finished code, without sites. It points into the builder.
  RegisterCode layOut(uint16_t exceptionSlot);
  // Copies that into the arena, and gives each Invoke its site.
  const RegisterCode& install(const RegisterCode& code, Arena& arena) const;

 private:
  struct Block {
    uint64_t position;
    uint32_t first = 0;
    uint32_t end = 0;
    uint32_t address = 0;  // of its first instruction, once laid out
  };

  // A run of one block in which a handler covers all that can throw.
  struct Coverage {
    uint32_t rank;
    BlockId block;
    Handler handler;
  };

  struct PendingSwitch {
    std::vector<SwitchCase> cases;
    BlockId defaultTarget;
  };

  static constexpr uint32_t kRecentConstantBits = 6;

  bool reads(const Instruction& instruction, uint16_t slot) const;
  bool anyCanThrow(uint32_t start, uint32_t end) const;
  void placeBlocks();
  uint32_t resolveTarget(BlockId block);
  void resolveHandlers();

  Method& method_;
  uint32_t slotCount_;
  uint16_t bci_ = 0;
  BlockId current_ = 0;
  uint32_t firstRedirectable_ = 0;
  std::vector<Block> blocks_;
  std::vector<Instruction> instructions_;
  std::vector<Operand> operands_;
  std::vector<Slot> constants_;
  std::array<uint16_t, size_t{1} << kRecentConstantBits> recentConstants_{};  // indices, by a hash of the value
  std::vector<InvokeKind> siteKinds_;                                         // an Invoke's link is its index here
  std::vector<PendingSwitch> pendingSwitches_;
  std::vector<Coverage> coverages_;
  std::vector<uint32_t> newestCoverage_;  // for each rank, an index into coverages_ plus one
  std::vector<SwitchTable> switches_;
  std::vector<Handler> handlers_;
};

constexpr BasicType typeOfKind(Kind kind) {
  constexpr std::array kTypes{BasicType::Void,  BasicType::Int,    BasicType::Long,
                              BasicType::Float, BasicType::Double, BasicType::Reference};
  return kTypes[static_cast<size_t>(kind)];
}

constexpr Operand slotOperand(uint16_t slot, Kind kind) {
  return {.index = slot, .kind = kind, .isConstant = false};
}

}  // namespace shunt
