#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/bytecode/code_builder.h"

namespace shunt {

// The types narrower than int whose range a value is known to be in.
class Narrowness {
 public:
  Narrowness() = default;
  // Of any value of this type.
  static Narrowness of(BasicType type);
  static Narrowness of(int32_t value);

  bool fits(BasicType type) const { return (types_ & bitOf(type)) != 0; }
  Narrowness commonWith(Narrowness other) const { return Narrowness(types_ & other.types_); }
  bool operator==(const Narrowness&) const = default;

 private:
  explicit Narrowness(uint32_t types) : types_(types) {}
  static constexpr uint32_t bitOf(BasicType type) { return 1U << static_cast<uint32_t>(type); }

  uint8_t types_ = 0;
};

// What the bytecode has on its stack, as the place where the value is: a constant, a local's slot or a temporary.
// A subroutine's return address is a constant of kind Void, whose index is the Context.
struct StackValue {
  Operand operand;
  Narrowness narrowness;

  bool isReturnAddress() const { return operand.kind == Kind::Void; }
  bool isAt(Operand other) const { return operand.index == other.index && operand.isConstant == other.isConstant; }
};

// The operand stack while a method is translated, and the slots behind it. Pushing emits nothing. A value is copied
// only when its slot is about to be written, so a slot that the stack names always holds what was pushed.
class OperandStack {
 public:
  OperandStack(const Method& method, CodeBuilder& builder);

  std::span<const StackValue> values() const { return values_; }
  void clear();

  void push(StackValue value);
  // Gives the instruction a temporary for its result. That may be one of its operands.
  void pushResult(Instruction& instruction, Narrowness narrowness = {});
  const StackValue& top() const;
  StackValue pop();
  Operand pop(Kind kind);

  // The sizes are in words of the bytecode's stack.
  void discard(uint32_t words);
  void keepTop(uint32_t words);
  void duplicate(uint32_t words, uint32_t under);
  void swap();

  uint16_t slotOfLocal(uint32_t local);
  // Pops into the slot of a local.
  void store(uint16_t slot, Kind kind);
  // Moves what the stack has in this slot to a temporary.
  void vacate(uint16_t slot);
  // Brings the value at this position into a slot that no other value has.
  void moveTo(size_t position, uint16_t slot);

  // The first one that the stack does not use.
  uint16_t freeTemporary();
  uint16_t firstTemporary();
  bool isTemporary(Operand operand) const { return !operand.isConstant && slots_[operand.index].isTemporary; }
  uint32_t usesOf(uint16_t slot) const { return slots_[slot].uses; }
  bool hasOwnTemporary(const StackValue& value) const {
    return isTemporary(value.operand) && usesOf(value.operand.index) == 1;
  }

  // The values from here up were pushed after the last call of markDepth.
  size_t firstNewPosition() const { return firstNewPosition_; }
  void markDepth() { firstNewPosition_ = values_.size(); }

  uint16_t newSlot();

 private:
  struct SlotState {
    uint32_t uses = 0;
    bool isTemporary = false;
  };

  static constexpr uint16_t kNoSlot = 0xFFFF;

  uint16_t newTemporary();
  void rename(uint16_t from, uint16_t to);
  // The position that lies this many words below `position`.
  size_t positionBelow(size_t position, uint32_t words) const;

  CodeBuilder& builder_;
  std::vector<StackValue> values_;
  std::vector<SlotState> slots_;
  std::vector<uint16_t> localSlots_;
  std::vector<uint16_t> temporaries_;
  size_t firstNewPosition_ = 0;
};

}  // namespace shunt
