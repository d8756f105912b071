#include "runtime/bytecode/operand_stack.h"

#include <algorithm>
#include <utility>

#include "runtime/bytecode/bytecodes.h"
#include "runtime/bytecode/translator.h"

namespace shunt {

Narrowness Narrowness::of(BasicType type) {
  switch (type) {
    case BasicType::Boolean:
      return of(1);
    case BasicType::Byte:
      return of(INT8_MIN);
    case BasicType::Char:
    case BasicType::Short:
      return Narrowness(bitOf(type));
    default:
      return {};
  }
}

Narrowness Narrowness::of(int32_t value) {
  const auto bitIf = [](bool fits, BasicType type) { return fits ? bitOf(type) : 0; };
  return Narrowness(
      bitIf(value == 0 || value == 1, BasicType::Boolean) | bitIf(std::in_range<int8_t>(value), BasicType::Byte) |
      bitIf(std::in_range<uint16_t>(value), BasicType::Char) | bitIf(std::in_range<int16_t>(value), BasicType::Short));
}

OperandStack::OperandStack(const Method& method, CodeBuilder& builder) : builder_(builder) {
  values_.reserve(method.maxStack);
  temporaries_.reserve(method.maxStack);
  slots_.reserve(method.maxStack + method.maxLocals);
  slots_.resize(method.argumentTypes.size());
  localSlots_.assign(method.maxLocals, kNoSlot);
  uint32_t local = 0;
  for (size_t slot = 0; slot < method.argumentTypes.size() && local < localSlots_.size(); slot++) {
    localSlots_[local] = slot;
    local += wordsOf(kindOf(method.argumentTypes[slot]));
  }
}

void OperandStack::clear() {
  while (!values_.empty()) {
    pop();
  }
}

void OperandStack::push(StackValue value) {
  if (!value.operand.isConstant) {
    slots_[value.operand.index].uses++;
  }
  values_.push_back(value);
}

void OperandStack::pushResult(Instruction& instruction, Narrowness narrowness) {
  instruction.result = freeTemporary();
  push({slotOperand(instruction.result, instruction.resultKind()), narrowness});
}

const StackValue& OperandStack::top() const {
  if (values_.empty()) [[unlikely]] {
    throw MalformedBytecode("operand stack underflow");
  }
  return values_.back();
}

StackValue OperandStack::pop() {
  const StackValue value = top();
  if (!value.operand.isConstant) {
    slots_[value.operand.index].uses--;
  }
  values_.pop_back();
  firstNewPosition_ = std::min(firstNewPosition_, values_.size());
  return value;
}

Operand OperandStack::pop(Kind kind) {
  const Operand operand = pop().operand;
  if (operand.kind != kind) [[unlikely]] {
    throw MalformedBytecode("bad type on the operand stack");
  }
  return operand;
}

size_t OperandStack::positionBelow(size_t position, uint32_t words) const {
  uint32_t passed = 0;
  while (passed < words) {
    if (position == 0) {
      throw MalformedBytecode("operand stack underflow");
    }
    const StackValue& value = values_[--position];
    passed += value.isReturnAddress() ? 1 : wordsOf(value.operand.kind);
  }
  if (passed != words) {
    throw MalformedBytecode("a long or a double is split on the operand stack");
  }
  return position;
}

void OperandStack::discard(uint32_t words) {
  const size_t depth = positionBelow(values_.size(), words);
  while (values_.size() > depth) {
    pop();
  }
}

void OperandStack::keepTop(uint32_t words) {
  const size_t first = positionBelow(values_.size(), words);
  std::rotate(values_.begin(), values_.begin() + first, values_.end());
  for (size_t dropped = 0; dropped < first; dropped++) {
    pop();
  }
  firstNewPosition_ = 0;
}

void OperandStack::duplicate(uint32_t words, uint32_t under) {
  const size_t end = values_.size();
  const size_t first = positionBelow(end, words);
  const size_t destination = positionBelow(first, under);
  for (size_t position = first; position < end; position++) {
    push(values_[position]);
  }
  std::rotate(values_.begin() + destination, values_.begin() + end, values_.end());
}

void OperandStack::swap() {
  const size_t upper = positionBelow(values_.size(), 1);
  std::swap(values_[positionBelow(upper, 1)], values_[upper]);
}

uint16_t OperandStack::newSlot() {
  slots_.emplace_back();
  return builder_.newSlot();
}

uint16_t OperandStack::slotOfLocal(uint32_t local) {
  if (local >= localSlots_.size()) [[unlikely]] {
    throw MalformedBytecode("illegal local variable number");
  }
  if (localSlots_[local] == kNoSlot) {
    localSlots_[local] = newSlot();
  }
  return localSlots_[local];
}

uint16_t OperandStack::newTemporary() {
  const uint16_t slot = temporaries_.emplace_back(newSlot());
  slots_[slot].isTemporary = true;
  return slot;
}

uint16_t OperandStack::firstTemporary() {
  return temporaries_.empty() ? newTemporary() : temporaries_.front();
}

uint16_t OperandStack::freeTemporary() {
  const auto found = std::ranges::find(temporaries_, 0U, [&](uint16_t slot) { return usesOf(slot); });
  return found == temporaries_.end() ? newTemporary() : *found;
}

void OperandStack::rename(uint16_t from, uint16_t to) {
  for (auto value = values_.rbegin(); usesOf(from) > 0; ++value) {
    if (value->isAt(slotOperand(from, value->operand.kind))) {
      value->operand.index = to;
      slots_[from].uses--;
      slots_[to].uses++;
    }
  }
}

void OperandStack::vacate(uint16_t slot) {
  if (usesOf(slot) == 0) {
    return;
  }
  const auto held = std::find_if(values_.rbegin(), values_.rend(), [&](const StackValue& value) {
    return value.isAt(slotOperand(slot, value.operand.kind));
  });
  const uint16_t temporary = freeTemporary();
  builder_.emitMove(temporary, held->operand);
  rename(slot, temporary);
}

void OperandStack::store(uint16_t slot, Kind kind) {
  if (top().isAt(slotOperand(slot, kind))) {
    pop(kind);
    return;
  }
  vacate(slot);
  const Operand value = pop(kind);
  if (isTemporary(value) && builder_.redirectResult(value.index, slot)) {
    rename(value.index, slot);
  } else {
    builder_.emitMove(slot, value);
  }
}

void OperandStack::moveTo(size_t position, uint16_t slot) {
  vacate(slot);
  Operand& operand = values_[position].operand;
  if (!hasOwnTemporary(values_[position]) || !builder_.redirectResult(operand.index, slot)) {
    builder_.emitMove(slot, operand);
  }
  if (!operand.isConstant) {
    slots_[operand.index].uses--;
  }
  operand = slotOperand(slot, operand.kind);
  slots_[slot].uses++;
}

}  // namespace shunt
