#include "jit/code/stubs.h"
#include "jit/codegen/code_generator.h"
#include "jit/codegen/lowering.h"

namespace shunt::jit {

void CodeGenerator::generateCall(const Node& node) {
  std::vector<Move> moves;
  moves.reserve(node.inputs.size());
  for (size_t i = 0; i < node.inputs.size(); i++) {
    Location to = Location::inRegister(kScratchB);
    if (i < node.argumentCount()) {
      to = i < kArgumentRegisters.size() ? Location::inRegister(kArgumentRegisters[i])
                                         : Location::onStack((i - kArgumentRegisters.size()) * kWordSize);
    }
    moves.push_back({.kind = node.inputs[i]->kind, .from = inputLocation(node, i), .to = to});
  }
  emitParallelMoves(masm_, std::move(moves));

  if (node.opcode == Opcode::CallDirect) {
    masm_.move(Kind::Int, kMethodRegister, node.immediate);
    masm_.call({.method = &node.target<Method>()});
  } else if (node.opcode == Opcode::CallCached) {
    masm_.call({.address = stubs().of(RuntimeFunction::ResolveCall).address, .mayChange = true});
  } else {
    generateIndirectCall(node);
  }
  recordSafepoint(node);
  if (node.kind != Kind::Void) {
    masm_.move(node.kind, result(node), kResultRegister);
  }
}

void CodeGenerator::generateIndirectCall(const Node& node) {
  const Label call = masm_.newLabel();
  if (node.opcode == Opcode::CallComputed) {
    masm_.move(Kind::Int, kMethodRegister, kScratchB);
  } else {
    lookUpInTables(masm_, node.target<CallSite>(), outOfLine([this, call] {
                     masm_.move(Kind::Long, kScratchB, stubs().of(RuntimeFunction::ResolveCall).address);
                     masm_.jump(call);
                   }));
  }
  loadEntry(masm_);
  masm_.bind(call);
  masm_.call(kScratchB);
}

void CodeGenerator::generateLeafCall(const Node& node) {
  std::vector<Move> moves;
  moves.reserve(node.inputs.size());
  for (size_t i = 0; i < node.inputs.size(); i++) {
    const Location to = Location::inRegister(argumentRegister(node, i));
    moves.push_back({.kind = node.inputs[i]->kind, .from = inputLocation(node, i), .to = to});
  }
  emitParallelMoves(masm_, std::move(moves));
  masm_.move(Kind::Long, kScratchA, node.immediate);
  callNative(masm_, kScratchA);
  if (node.kind != Kind::Void) {
    masm_.move(node.kind, result(node), isFloating(node.kind) ? nativeFloatingRegister(0) : kResultRegister);
  }
}

void CodeGenerator::generateCheck(const Node& node) {
  std::vector<Source> arguments;
  if (node.function == RuntimeFunction::ThrowIndexOutOfBounds) {
    arguments = {source(node, 0), source(node, 1)};
  }
  branchOnRelation(node, false, slowPath(node, node.function, std::move(arguments), std::nullopt));
}

void CodeGenerator::generatePoll(const Node& node) {
  const Label resume = masm_.newLabel();
  Label slow = slowPath(node, node.function, {}, resume);
  if (node.hasSnapshot()) {
    // The exit comes before the safepoint, which would not update what only the snapshot holds.
    slow = outOfLine([this, &node, poll = slow] {
      masm_.branch(BasicType::Boolean, Relation::Equal, inThread(offsetof(Thread, asyncRequests)), 0, poll);
      generateExit(node);
    });
  }
  masm_.branch(BasicType::Long, Relation::Above, inThread(offsetof(Thread, stackTripwire)), kStackPointer, slow);
  masm_.bind(resume);
}

void CodeGenerator::generateCountdown(const Node& node) {
  const Label resume = masm_.newLabel();
  const Address counter = at({}, node.immediate + offsetof(Countdown, remaining));
  masm_.countDown(counter, slowPath(node, node.function, {node.immediate}, resume));
  masm_.bind(resume);
  // Another thread may have done the linking.
  masm_.fence(MemoryOrder::Acquire);
}

void CodeGenerator::generateRuntimeCall(const Node& node) {
  std::vector<Source> arguments;
  arguments.reserve(node.inputs.size());
  for (size_t i = 0; i < node.inputs.size(); i++) {
    arguments.push_back(source(node, i));
  }
  callRuntime(node.function, arguments);
  recordSafepoint(node);
  if (node.kind != Kind::Void) {
    masm_.move(node.kind, result(node), kResultRegister);
  }
}

Label CodeGenerator::outOfLine(std::function<void()> generate) {
  return outOfLine_.emplace_back(masm_.newLabel(), position_, std::move(generate)).label;
}

Label CodeGenerator::slowPath(const Node& node, RuntimeFunction function, std::vector<Source> arguments,
                              std::optional<Label> resume) {
  return outOfLine([this, &node, function, arguments = std::move(arguments), resume] {
    callRuntime(function, arguments);
    recordSafepoint(node);
    if (resume) {
      masm_.jump(*resume);
    }
  });
}

void CodeGenerator::callRuntime(RuntimeFunction function, std::span<const Source> arguments) {
  constexpr std::array kRegisters{kScratchA, kScratchB};
  for (size_t i = 0; i < arguments.size(); i++) {
    masm_.move(Kind::Int, kRegisters.at(i), arguments[i]);
  }
  masm_.call(stubs().of(function));
}

// For the call that has just been emitted.
void CodeGenerator::recordSafepoint(const Node& node) {
  std::vector<int32_t>& roots = description_.roots;
  const auto firstRoot = static_cast<uint32_t>(roots.size());
  for (const auto [value, reg] : allocation_.nodes[node.id].references) {
    if (reg.exists()) {
      roots.push_back(savedRegisterOffset(reg));
    }
    if (!reg.exists() || allocation_.nodes[value->id].isSpilledAtDefinition) {
      roots.push_back(slotOffsetOf(*value));
    }
  }
  if (&node == &node.block->last()) {
    landings_.emplace_back(description_.safepoints.size(), landingOf(*node.block));
  }
  description_.safepoints.push_back({.returnOffset = masm_.offset(),
                                     .firstRoot = firstRoot,
                                     .rootCount = static_cast<uint32_t>(roots.size() - firstRoot),
                                     .state = keep(node.state)});
}

Label CodeGenerator::landingOf(const Block& block) {
  if (exitMoves_[block.index].empty()) {
    return labelOf(*block.handler());
  }
  return outOfLine([this, &block] {
    emitParallelMoves(masm_, exitMoves_[block.index]);
    masm_.jump(labelOf(*block.handler()));
  });
}

// Copies the state out of the graph's memory.
const FrameState* CodeGenerator::keep(const FrameState* state) {
  if (state == nullptr) {
    return nullptr;
  }
  const FrameState*& kept = keptStates_[state];
  if (kept == nullptr) {
    const FrameState* caller = keep(state->caller);
    kept = &description_.states.emplace_back(caller, state->code, state->instruction);
  }
  return kept;
}

}  // namespace shunt::jit
