#include "runtime/bytecode/control_flow.h"

#include <algorithm>

#include "runtime/bytecode/bytecodes.h"
#include "runtime/bytecode/translator.h"

namespace shunt {
namespace {

// In bytecodes translated, stack values saved and handlers attached: 64 for each byte of the largest method.
constexpr uint64_t kMostEffort = uint64_t{1} << 22;

}  // namespace

ControlFlow::ControlFlow(const Method& method, Joining joining, const UsableStacks& usableStacks, CodeBuilder& builder,
                         OperandStack& stack)
    : method_(method),
      joining_(joining),
      usableStacks_(usableStacks),
      builder_(builder),
      stack_(stack),
      subroutines_(method),
      places_(method.bytecode.size() + 1) {
  findTargets();
  blocks_.emplace_back();
  builder_.startBlock(builder_.newBlock(0));
}

void ControlFlow::markTarget(uint32_t bci) {
  if (bci >= method_.bytecode.size()) {
    throw MalformedBytecode("a jump or a handler leads outside the code");
  }
  places_[bci].isTarget = true;
}

void ControlFlow::findTargets() {
  const std::span<const uint8_t> code = method_.bytecode;
  for (uint32_t bci = 0; bci < code.size();) {
    const Bytecode bytecode = decodeBytecode(code, bci);
    places_[bci].startsInstruction = true;
    forEachTarget(code, bytecode, [&](uint32_t target) { markTarget(target); });
    bci = bytecode.next;
  }
  for (const BytecodeHandler& handler : method_.handlers) {
    markTarget(handler.handlerBci);
    places_[handler.handlerBci].isHandler = true;
  }
  if (std::ranges::any_of(places_, [](const Place& place) { return place.isTarget && !place.startsInstruction; })) {
    throw MalformedBytecode("a jump or a handler leads into the middle of an instruction");
  }
  // So that running off the end is noticed as an edge.
  places_.back().isTarget = true;
}

void ControlFlow::spend(uint32_t effort) {
  effort_ += effort;
  if (effort_ > kMostEffort) [[unlikely]] {
    throw MalformedBytecode("the method's subroutines, handlers or operand stack make it too large to translate");
  }
}

std::optional<ControlFlow::Start> ControlFlow::startNextBlock() {
  while (!pending_.empty() && !hasFailed_) {
    const BlockId id = pending_.top().second;
    pending_.pop();
    Block& block = blocks_[id];
    block.isStarted = true;
    context_ = block.context;
    builder_.startBlock(id);
    builder_.setBci(block.bci);
    stack_.clear();
    for (const EntryValue& entry : block.entry) {
      stack_.push(entry.value);
    }
    stack_.markDepth();
    if (block.role != Role::Edge) {
      return Start{.bci = block.bci, .isNullFailure = block.role == Role::NullFailure};
    }
    jumpTo(block.bci);
  }
  return std::nullopt;
}

// Leaves the subroutines that can no longer return.
Context ControlFlow::contextAt(Context context, uint32_t bci, std::span<const StackValue> stack) {
  if (bci == method_.bytecode.size()) {
    throw MalformedBytecode("control falls off the end of the code");
  }
  return subroutines_.liveContext(context, bci, [&](Context call) {
    return std::ranges::any_of(
        stack, [&](const StackValue& value) { return value.isReturnAddress() && value.operand.index == call; });
  });
}

// A handler's block is made on demand, since its stack is known beforehand.
BlockId ControlFlow::findBlock(Context context, uint32_t bci) {
  BlockId id = places_[bci].newestBlock;
  while (id != kNoBlock && blocks_[id].context != context) {
    id = blocks_[id].sibling;
  }
  if (id == kNoBlock && places_[bci].isHandler) {
    id = newBlock(context, bci, Role::Bytecode);
    const StackValue exception = caughtException();
    if (!usableStacks_.contains(bci)) {
      blocks_[id].entry = {{.value = exception, .isWritable = true}};
    }
  }
  return id;
}

BlockId ControlFlow::newBlock(Context context, uint32_t bci, Role role) {
  const uint64_t place = role == Role::NullFailure ? method_.bytecode.size() : bci;
  const uint64_t position = (uint64_t{context} << 32) | (place << 8) | static_cast<uint8_t>(role);
  const BlockId id = builder_.newBlock(position);
  Block& block = blocks_.emplace_back();
  block.bci = bci;
  block.context = context;
  block.role = role;
  if (role == Role::Bytecode) {
    block.sibling = std::exchange(places_[bci].newestBlock, id);
  }
  pending_.emplace(position, id);
  return id;
}

BlockId ControlFlow::newLastBlock() {
  blocks_.emplace_back();
  return builder_.newBlock(UINT64_MAX);
}

StackValue ControlFlow::caughtException() {
  exceptionSlot_ = stack_.firstTemporary();
  return {slotOperand(exceptionSlot_, Kind::Reference), {}};
}

void ControlFlow::recordEntry(BlockId block) {
  spend(stack_.values().size());
  for (StackValue value : stack_.values()) {
    if (joining_ == Joining::General) {
      value.narrowness = {};
    }
    blocks_[block].entry.push_back({.value = value, .isWritable = stack_.hasOwnTemporary(value)});
  }
}

// Merges what is known of the values, and returns whether they are all where the block expects them.
bool ControlFlow::matchesEntry(BlockId block) {
  const std::span<const StackValue> values = stack_.values();
  const std::span<EntryValue> entry = blocks_[block].entry;
  if (values.size() != entry.size()) {
    throw MalformedBytecode("inconsistent stack height");
  }
  spend(values.size());
  bool matches = true;
  for (size_t position = 0; position < values.size(); position++) {
    const StackValue& value = values[position];
    StackValue& expected = entry[position].value;
    const bool isInPlace = value.isAt(expected.operand);
    if (value.operand.kind != expected.operand.kind || (value.isReturnAddress() && !isInPlace)) {
      throw MalformedBytecode("mismatched types on the operand stack");
    }
    const Narrowness common = expected.narrowness.commonWith(value.narrowness);
    hasFailed_ |= blocks_[block].isStarted && common != expected.narrowness;
    hasFailed_ |= !isInPlace && !entry[position].isWritable;
    expected.narrowness = common;
    matches &= isInPlace;
  }
  return matches;
}

void ControlFlow::conformToEntry(BlockId block) {
  if (matchesEntry(block) || hasFailed_) {
    return;
  }
  const std::span<const EntryValue> entry = blocks_[block].entry;
  for (size_t position = 0; position < entry.size(); position++) {
    if (!stack_.values()[position].isAt(entry[position].value.operand)) {
      stack_.moveTo(position, entry[position].value.operand.index);
    }
  }
}

void ControlFlow::jumpTo(uint32_t bci) {
  jumpTo(context_, bci);
}

void ControlFlow::jumpTo(Context context, uint32_t bci) {
  if (const auto usable = usableStacks_.find(bci); usable != usableStacks_.end()) {
    stack_.keepTop(usable->second);
  }
  const std::span<const StackValue> values = stack_.values();
  context = contextAt(context, bci, values);
  BlockId block = findBlock(context, bci);
  if (block == kNoBlock) {
    const size_t first = joining_ == Joining::Optimistic ? stack_.firstNewPosition() : 0;
    for (size_t position = first; position < values.size(); position++) {
      if (!values[position].isReturnAddress() && !stack_.hasOwnTemporary(values[position])) {
        stack_.moveTo(position, stack_.freeTemporary());
      }
    }
    block = newBlock(context, bci, Role::Bytecode);
    recordEntry(block);
  } else {
    conformToEntry(block);
  }
  builder_.emitJump(block);
}

BlockId ControlFlow::branchTarget(uint32_t bci) {
  stack_.markDepth();
  const Context context = contextAt(context_, bci, stack_.values());
  BlockId block = findBlock(context, bci);
  const bool dropsValues = usableStacks_.contains(bci);
  if (block != kNoBlock && !dropsValues && matchesEntry(block)) {
    return block;
  }
  const bool takesStackAsItIs =
      block == kNoBlock && !dropsValues && (joining_ == Joining::Optimistic || stack_.values().empty());
  block = newBlock(context, bci, takesStackAsItIs ? Role::Bytecode : Role::Edge);
  recordEntry(block);
  return block;
}

void ControlFlow::callSubroutine(uint32_t bci, uint32_t returnBci) {
  const Context callee = subroutines_.enter(context_, returnBci);
  stack_.push({{.index = callee, .kind = Kind::Void, .isConstant = true}, {}});
  jumpTo(callee, bci);
}

void ControlFlow::storeReturnAddress(uint32_t local) {
  subroutines_.noteStored(stack_.pop().operand.index, local);
}

void ControlFlow::returnFromSubroutine(uint32_t local) {
  const Subroutines::Call& call = subroutines_.callEndedBy(context_, local);
  jumpTo(call.caller, call.returnBci);
}

bool ControlFlow::addHandlers(uint32_t bci) {
  for (uint32_t rank = 0; rank < method_.handlers.size(); rank++) {
    const BytecodeHandler& handler = method_.handlers[rank];
    if (bci >= handler.startBci && bci < handler.endBci) {
      spend(1);
      const BlockId block = findBlock(contextAt(context_, handler.handlerBci, {}), handler.handlerBci);
      builder_.addHandler(rank, block, handler.catchTypeIndex);
      if (handler.catchTypeIndex == 0) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace shunt
