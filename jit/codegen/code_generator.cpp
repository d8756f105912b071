#include "jit/codegen/code_generator.h"

#include <algorithm>

#include "jit/code/stubs.h"
#include "jit/codegen/layout.h"
#include "jit/codegen/lowering.h"

namespace shunt::jit {
namespace {

// The stack has room for a frame of this size beyond its limit, so the check can wait until the frame is there.
constexpr int32_t kLargestUncheckedFrame = 4 * kKiB;
constexpr uint32_t kLoopAlignment = 32;
constexpr size_t kFewestCasesForTable = 4;
constexpr int64_t kMostTableEntriesPerCase = 4;

size_t stackArgumentCount(const Node& node) {
  const size_t arguments = node.has(kCall) ? node.argumentCount() : 0;
  return arguments > kArgumentRegisters.size() ? arguments - kArgumentRegisters.size() : 0;
}

}  // namespace

CodeGenerator::CodeGenerator(const Graph& graph, const Allocation& allocation, CompiledCode& description)
    : graph_(graph), allocation_(allocation), description_(description) {
  for (const Block* block : graph.blocks) {
    for (const Node* node : block->nodes) {
      outgoingWords_ = std::max<uint32_t>(outgoingWords_, stackArgumentCount(*node));
    }
  }
  description.frameSize = frameSizeFor(outgoingWords_ + allocation.slotCount);
}

MachineCode CodeGenerator::generate() {
  planBlocks();
  std::vector<const Block*> order = layOutBlocks(graph_);
  std::erase_if(order, [&](const Block* block) { return destinations_[block->index] != block; });
  std::vector<bool> isLoopAligned(graph_.blocks.size());
  generatePrologue();
  for (size_t i = 0; i < order.size(); i++) {
    next_ = i + 1 < order.size() ? order[i + 1] : nullptr;
    if (const Block* loop = order[i]->loop; loop != nullptr && !isLoopAligned[loop->index]) {
      isLoopAligned[loop->index] = true;
      masm_.align(kLoopAlignment);
    }
    generateBlock(*order[i]);
  }
  for (; !outOfLine_.empty(); outOfLine_.pop_front()) {
    masm_.bind(outOfLine_.front().label);
    notePosition(outOfLine_.front().position);
    outOfLine_.front().generate();
  }
  for (const auto [safepoint, label] : landings_) {
    description_.safepoints[safepoint].landingOffset = masm_.offsetOf(label);
  }
  return masm_.finish();
}

void CodeGenerator::planBlocks() {
  const auto isSpilledOnEntry = [&](const Node* phi) {
    return allocation_.nodes[phi->id].isSpilledAtDefinition && result(*phi).exists();
  };
  labels_.reserve(graph_.blocks.size());
  exitMoves_.reserve(graph_.blocks.size());
  destinations_.reserve(graph_.blocks.size());
  for (const Block* block : graph_.blocks) {
    labels_.push_back(masm_.newLabel());
    exitMoves_.push_back(movesOf(allocation_.exits[block->index]));
    const bool onlyJumps = block != graph_.entry && block->nodes.front()->opcode == Opcode::Goto &&
                           exitMoves_.back().empty() && std::ranges::none_of(block->phis, isSpilledOnEntry);
    destinations_.push_back(onlyJumps ? block->successors[0] : block);
  }
  // Every cycle has a Poll, so this ends.
  for (const Block*& destination : destinations_) {
    while (destinations_[destination->index] != destination) {
      destination = destinations_[destination->index];
    }
  }
}

void CodeGenerator::generatePrologue() {
  const int32_t frameSize = description_.frameSize;
  if (frameSize > kLargestUncheckedFrame && !description_.task.loop) {
    const Label overflow = outOfLine([this] { masm_.jump(stubs().of(RuntimeFunction::ThrowStackOverflow)); });
    masm_.loadAddress(kScratchA, {.base = kStackPointer, .offset = -frameSize});
    masm_.branch(BasicType::Long, Relation::Above, inThread(offsetof(Thread, stackLimit)), kScratchA, overflow);
  }
  masm_.enterFrame(frameSize);
  std::vector<Move> moves;
  for (const Node* parameter : graph_.entry->phis) {
    const auto number = static_cast<size_t>(parameter->immediate);
    const Location from = number < kArgumentRegisters.size()
                              ? Location::inRegister(kArgumentRegisters[number])
                              : Location::onStack(frameSize + ((number - kArgumentRegisters.size()) * kWordSize));
    moves.push_back({.kind = parameter->kind, .from = from, .to = locationOf({parameter, result(*parameter)})});
  }
  emitParallelMoves(masm_, std::move(moves));
}

int32_t CodeGenerator::slotOffsetOf(const Node& value) const {
  return static_cast<int32_t>(outgoingWords_ + *allocation_.nodes[value.id].slot) * kWordSize;
}

Location CodeGenerator::locationOf(Placement placement) const {
  if (placement.value->isConstant()) {
    return {.constant = placement.value->immediate};
  }
  return placement.reg.exists() ? Location::inRegister(placement.reg)
                                : Location::onStack(slotOffsetOf(*placement.value));
}

Location CodeGenerator::inputLocation(const Node& node, size_t number) const {
  return locationOf({.value = node.inputs[number], .reg = input(node, number)});
}

Source CodeGenerator::source(const Node& node, size_t number) const {
  return node.inputs[number]->isConstant() ? Source(node.inputs[number]->immediate) : Source(input(node, number));
}

// Nothing if the value is there already.
std::optional<Move> CodeGenerator::moveOf(const Transfer& transfer) const {
  if (transfer.isSpill() && allocation_.nodes[transfer.to.value->id].isSpilledAtDefinition) {
    return std::nullopt;
  }
  const Move move{.kind = transfer.to.value->kind, .from = locationOf(transfer.from), .to = locationOf(transfer.to)};
  return move.from == move.to ? std::nullopt : std::optional(move);
}

std::vector<Move> CodeGenerator::movesOf(std::span<const Transfer> transfers) const {
  std::vector<Move> moves;
  for (const Transfer& transfer : transfers) {
    if (const std::optional<Move> move = moveOf(transfer)) {
      moves.reserve(transfers.size());
      moves.push_back(*move);
    }
  }
  return moves;
}

void CodeGenerator::spillDefinition(const Node& value) {
  if (allocation_.nodes[value.id].isSpilledAtDefinition && result(value).exists()) {
    masm_.store(typeOf(value.kind), at(kStackPointer, slotOffsetOf(value)), result(value));
  }
}

void CodeGenerator::generateBlock(const Block& block) {
  masm_.bind(labelOf(block));
  for (const Node* phi : block.phis) {
    spillDefinition(*phi);
  }
  for (const Node* node : block.nodes) {
    notePosition(node->position);
    for (const Transfer& transfer : allocation_.nodes[node->id].before) {
      if (const std::optional<Move> move = moveOf(transfer)) {
        emitMove(masm_, *move);
      }
    }
    const uint32_t begin = masm_.offset();
    generateNode(*node);
    if (node->isRaw) {
      description_.rawAccesses.push_back(
          {.beginOffset = begin, .endOffset = masm_.offset(), .result = result(*node), .state = keep(node->state)});
    }
    spillDefinition(*node);
  }
  if (block.handler() != nullptr) {
    jumpTo(*block.successors[0]);
  }
}

void CodeGenerator::jumpTo(const Block& block) {
  if (!isNext(block)) {
    masm_.jump(labelOf(block));
  }
}

void CodeGenerator::generateNode(const Node& node) {
  const Address pendingException = inThread(offsetof(Thread, pendingException));
  switch (node.opcode) {
    case Opcode::KnownObject:
      return masm_.load(BasicType::Reference, result(node), at({}, node.immediate));
    case Opcode::CurrentThread:
      return masm_.load(BasicType::Reference, result(node), inThread(offsetof(Thread, threadObject)));
    case Opcode::Load:
      return masm_.load(node.type, result(node), addressOf(node), node.order);
    case Opcode::Store:
      return generateStore(node);
    case Opcode::AddToMemory:
      return masm_.addTo(kindOf(node.type), addressOf(node), source(node, 2));
    case Opcode::AddressOf:
      return masm_.loadAddress(result(node), addressOf(node));
    case Opcode::VectorLoop:
      return generateVectorLoop(node);
    case Opcode::CompareAndExchange:
    case Opcode::Exchange:
    case Opcode::FetchAndAdd:
      return generateAtomic(node);
    case Opcode::Fence:
      return masm_.fence(node.order);
    case Opcode::KeepAlive:
      return;
    case Opcode::Count:
      return generateCount(node);
    case Opcode::SetCheckpoint:
      return generateSetCheckpoint(node);
    case Opcode::UndoCounts:
      return undoCounts(node.checkpoint);
    case Opcode::Catch:
      masm_.load(BasicType::Reference, result(node), pendingException);
      return masm_.store(BasicType::Reference, pendingException, 0);
    case Opcode::Raise:
      return masm_.store(BasicType::Reference, pendingException, input(node, 0));
    case Opcode::Check:
      return generateCheck(node);
    case Opcode::CheckCast:
      return generateCheckCast(node);
    case Opcode::CheckStore:
      return generateCheckStore(node);
    case Opcode::Guard:
    case Opcode::GuardType:
    case Opcode::GuardHierarchy:
      return generateGuard(node);
    case Opcode::Deoptimize:
      return generateExit(node);
    case Opcode::New:
    case Opcode::NewArray:
      return generateNew(node);
    case Opcode::MonitorEnter:
      return generateMonitorEnter(node);
    case Opcode::MonitorExit:
      return generateMonitorExit(node);
    case Opcode::Poll:
      return generatePoll(node);
    case Opcode::Countdown:
      return generateCountdown(node);
    case Opcode::RuntimeCall:
      return generateRuntimeCall(node);
    case Opcode::LeafCall:
      return generateLeafCall(node);
    case Opcode::CallDirect:
    case Opcode::CallComputed:
    case Opcode::CallCached:
    case Opcode::CallByTable:
      return generateCall(node);
    case Opcode::Goto:
      emitParallelMoves(masm_, exitMoves_[node.block->index]);
      return jumpTo(*node.block->successors[0]);
    case Opcode::Branch:
    case Opcode::BranchOnType:
      return generateBranch(node);
    case Opcode::Switch:
      return generateSwitch(input(node, 0), node.cases, *node.block);
    case Opcode::Return:
      return generateReturn(node);
    case Opcode::Unwind:
      masm_.leaveFrame(description_.frameSize);
      return masm_.jump(stubs().unwind);
    case Opcode::Unreachable:
      return masm_.trap();
    default:
      return generateArithmetic(node);
  }
}

void CodeGenerator::generateArithmetic(const Node& node) {
  const Kind kind = node.inputs[0]->kind;
  if (hasMemoryOperand(node)) {
    masm_.binary(node.opcode, node.kind, result(node), input(node, 2), addressOf(node));
  } else if (node.opcode == Opcode::Copy && kind == Kind::Long && node.kind == Kind::Reference) {
    masm_.convert(kind, BasicType::Int, result(node), input(node, 0));
  } else if (node.opcode == Opcode::Copy) {
    masm_.move(node.kind, result(node), source(node, 0));
  } else if (node.opcode == Opcode::Convert) {
    masm_.convert(kind, node.type, result(node), input(node, 0));
  } else if (node.opcode == Opcode::Compare) {
    masm_.compare(kind, result(node), input(node, 0), source(node, 1), node.whenUnordered);
  } else if (node.opcode == Opcode::Select) {
    masm_.select(kind, node.relation, input(node, 0), source(node, 1), node.kind, result(node), input(node, 2),
                 input(node, 3));
  } else if (node.opcode == Opcode::MultiplyAdd) {
    masm_.multiplyAdd(kind, result(node), input(node, 0), input(node, 1), input(node, 2));
  } else if (node.inputs.size() == 1) {
    masm_.unary(node.opcode, kind, result(node), input(node, 0));
  } else {
    masm_.binary(node.opcode, kind, result(node), input(node, 0), source(node, 1));
  }
}

void CodeGenerator::generateBranch(const Node& node) {
  const Block& yes = *node.block->successors[0];
  const Block& no = *node.block->successors[1];
  // Where neither comes next, the likelier one gets the branch and is spared the jump.
  const bool outcome = isNext(no) || (!isNext(yes) && yes.frequency >= no.frequency);
  const Label target = labelOf(outcome ? yes : no);
  if (node.opcode == Opcode::BranchOnType) {
    generateTypeTest(input(node, 0), *node.klass, outcome, target);
  } else {
    branchOnRelation(node, outcome, target);
  }
  jumpTo(outcome ? no : yes);
}

void CodeGenerator::branchOnRelation(const Node& node, bool outcome, Label target) {
  const Kind kind = node.inputs[0]->kind;
  const Relation relation = outcome ? node.relation : negated(node.relation);
  if (hasMemoryOperand(node)) {
    masm_.branch(node.type, relation, addressOf(node), source(node, 2), target);
  } else if (node.inputs[0]->isConstant()) {
    masm_.branch(kind, mirrored(relation), input(node, 1), source(node, 0), target);
  } else {
    masm_.branch(kind, relation, input(node, 0), source(node, 1), target, node.whenUnordered == outcome);
  }
}

// Halves the cases until they are few or dense.
void CodeGenerator::generateSwitch(Register key, std::span<const SwitchCase> cases, const Block& block) {
  const auto labelFor = [&](uint32_t successor) { return labelOf(*block.successors[successor]); };
  if (cases.size() < kFewestCasesForTable) {
    for (const SwitchCase& switchCase : cases) {
      masm_.branch(Kind::Int, Relation::Equal, key, switchCase.key, labelFor(switchCase.target));
    }
    masm_.jump(labelFor(0));
    return;
  }
  const int64_t least = cases.front().key;
  const int64_t range = cases.back().key - least + 1;
  if (range > std::ssize(cases) * kMostTableEntriesPerCase) {
    const size_t half = cases.size() / 2;
    const Label upperHalf = masm_.newLabel();
    masm_.branch(Kind::Int, Relation::GreaterOrEqual, key, cases[half].key, upperHalf);
    generateSwitch(key, cases.first(half), block);
    masm_.bind(upperHalf);
    generateSwitch(key, cases.subspan(half), block);
    return;
  }
  std::vector<Label> table(range, labelFor(0));
  for (const SwitchCase& switchCase : cases) {
    table[switchCase.key - least] = labelFor(switchCase.target);
  }
  const Register index = least == 0 ? key : kScratchA;
  if (least != 0) {
    masm_.binary(Opcode::Subtract, Kind::Int, index, key, least);
  }
  masm_.branch(Kind::Int, Relation::AboveOrEqual, index, range, labelFor(0));
  masm_.jumpByTable(index, table);
}

void CodeGenerator::generateReturn(const Node& node) {
  if (!node.inputs.empty()) {
    masm_.move(node.inputs[0]->kind, kResultRegister, source(node, 0));
  }
  masm_.leaveFrame(description_.frameSize);
  masm_.ret();
}

}  // namespace shunt::jit
