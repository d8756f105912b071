#include "runtime/bytecode/code_builder.h"

#include <algorithm>
#include <numeric>

#include "runtime/bytecode/translator.h"
#include "runtime/support/hashing.h"

namespace shunt {
namespace {

constexpr uint32_t kMostSlots = 65'000;
// How far back a result is redirected: enough for a cast, or for a constructor with a few computed arguments.
constexpr uint32_t kRedirectWindow = 8;

template <typename T>
std::span<T> copyUnlessEmpty(Arena& arena, std::span<const T> source) {
  return source.empty() ? std::span<T>() : arena.copy(source);
}

}  // namespace

CodeBuilder::CodeBuilder(Method& method) : method_(method), slotCount_(method.argumentTypes.size()) {
  constexpr size_t kSpare = 8;
  const size_t size = method.bytecode.size();
  blocks_.reserve(kSpare);
  constants_.reserve(kSpare);
  instructions_.reserve((size / 2) + kSpare);
  operands_.reserve(size + kSpare);
}

uint16_t CodeBuilder::newSlot() {
  if (slotCount_ == kMostSlots) {
    throw MalformedBytecode("the method needs more than 65000 slots");
  }
  return slotCount_++;
}

Operand CodeBuilder::constant(Slot value, Kind kind) {
  uint16_t& index = recentConstants_[(value.bits * kHashMultiplier64) >> (64 - kRecentConstantBits)];
  if (index >= constants_.size() || constants_[index].bits != value.bits) {
    if (constants_.size() > UINT16_MAX) {
      throw MalformedBytecode("the method has too many constants");
    }
    index = constants_.size();
    constants_.push_back(value);
  }
  return {.index = index, .kind = kind, .isConstant = true};
}

BlockId CodeBuilder::newBlock(uint64_t position) {
  blocks_.push_back({.position = position});
  return blocks_.size() - 1;
}

void CodeBuilder::startBlock(BlockId block) {
  current_ = block;
  blocks_[block].first = instructions_.size();
  sealResults();
}

Instruction& CodeBuilder::emit(Operation operation, BasicType type, std::initializer_list<Operand> operands) {
  Instruction& instruction = instructions_.emplace_back();
  instruction.operation = operation;
  instruction.type = type;
  instruction.bci = bci_;
  instruction.firstOperand = operands_.size();
  for (const Operand operand : operands) {
    addOperand(operand);
  }
  blocks_[current_].end = instructions_.size();
  return instruction;
}

void CodeBuilder::emitMove(uint16_t slot, Operand source) {
  emit(Operation::Move, typeOfKind(source.kind), {source}).result = slot;
}

void CodeBuilder::emitJump(BlockId target) {
  emit(Operation::Jump, BasicType::Void).detail = target;
}

void CodeBuilder::emitSwitch(Operand key, std::span<const SwitchCase> cases, BlockId defaultTarget) {
  emit(Operation::Switch, BasicType::Int, {key}).detail = pendingSwitches_.size();
  pendingSwitches_.push_back({.cases = {cases.begin(), cases.end()}, .defaultTarget = defaultTarget});
}

void CodeBuilder::addOperand(Operand operand) {
  operands_.push_back(operand);
  instructions_.back().operandCount++;
}

void CodeBuilder::addSite(InvokeKind kind) {
  instructions_.back().link.set(siteKinds_.size());
  siteKinds_.push_back(kind);
}

void CodeBuilder::addHandler(uint32_t rank, BlockId target, uint16_t catchTypeIndex) {
  const uint32_t index = instructions_.size() - 1;
  firstRedirectable_ = index;
  if (rank >= newestCoverage_.size()) {
    newestCoverage_.resize(rank + 1);
  }
  if (newestCoverage_[rank] != 0) {
    Coverage& last = coverages_[newestCoverage_[rank] - 1];
    if (last.block == current_ && last.handler.target == target && !anyCanThrow(last.handler.end, index)) {
      last.handler.end = index + 1;
      return;
    }
  }
  const Handler handler{.start = index, .end = index + 1, .target = target, .catchTypeIndex = catchTypeIndex};
  coverages_.push_back({.rank = rank, .block = current_, .handler = handler});
  newestCoverage_[rank] = coverages_.size();
}

Instruction* CodeBuilder::newest() {
  return instructions_.size() > blocks_[current_].first ? &instructions_.back() : nullptr;
}

bool CodeBuilder::reads(const Instruction& instruction, uint16_t slot) const {
  return std::ranges::any_of(std::span(operands_).subspan(instruction.firstOperand, instruction.operandCount),
                             [&](Operand operand) { return !operand.isConstant && operand.index == slot; });
}

bool CodeBuilder::anyCanThrow(uint32_t start, uint32_t end) const {
  return std::ranges::any_of(std::span(instructions_).subspan(start, end - start), &Instruction::canThrow);
}

bool CodeBuilder::redirectResult(uint16_t from, uint16_t to) {
  const size_t reach = std::min<size_t>(instructions_.size() - firstRedirectable_, kRedirectWindow);
  for (size_t back = 1; back <= reach; back++) {
    Instruction& instruction = instructions_[instructions_.size() - back];
    if (instruction.result == from) {
      instruction.result = to;
      for (Operand& later : std::span(operands_).subspan(instruction.firstOperand + instruction.operandCount)) {
        if (!later.isConstant && later.index == from) {
          later.index = to;
        }
      }
      return true;
    }
    if (instruction.result == to || reads(instruction, to)) {
      break;
    }
  }
  return false;
}

// Puts the instructions in their final order, without the jumps that lead to the very next one.
void CodeBuilder::placeBlocks() {
  std::vector<BlockId> order(blocks_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](BlockId block) { return std::pair(blocks_[block].position, block); });
  std::vector<Instruction> placed;
  placed.reserve(instructions_.size());
  for (size_t i = 0; i < order.size(); i++) {
    Block& block = blocks_[order[i]];
    const Instruction& last = instructions_[block.end - 1];
    const bool fallsIntoNext = last.operation == Operation::Jump && i + 1 < order.size() && last.detail == order[i + 1];
    block.address = placed.size();
    placed.insert(placed.end(), instructions_.begin() + block.first,
                  instructions_.begin() + block.end - (fallsIntoNext ? 1 : 0));
  }
  instructions_ = std::move(placed);
}

uint32_t CodeBuilder::resolveTarget(BlockId block) {
  const uint32_t address = blocks_[block].address;
  instructions_[address].isJumpTarget = true;
  return address;
}

void CodeBuilder::resolveHandlers() {
  for (Coverage& coverage : coverages_) {
    const Block& block = blocks_[coverage.block];
    coverage.handler.start += block.address - block.first;
    coverage.handler.end += block.address - block.first;
    coverage.handler.target = resolveTarget(coverage.handler.target);
  }
  std::ranges::sort(coverages_, {},
                    [](const Coverage& coverage) { return std::pair(coverage.rank, coverage.handler.start); });
  const Coverage* previous = nullptr;
  for (const Coverage& coverage : coverages_) {
    const Handler& handler = coverage.handler;
    if (previous != nullptr && previous->rank == coverage.rank && previous->handler.target == handler.target &&
        !anyCanThrow(previous->handler.end, handler.start)) {
      handlers_.back().end = handler.end;
    } else {
      handlers_.push_back(handler);
    }
    previous = &coverage;
  }
}

RegisterCode CodeBuilder::layOut(uint16_t exceptionSlot) {
  placeBlocks();
  for (Instruction& instruction : instructions_) {
    if (instruction.operation == Operation::Branch || instruction.operation == Operation::Jump) {
      instruction.detail = resolveTarget(instruction.detail);
    }
  }
  for (PendingSwitch& pending : pendingSwitches_) {
    for (SwitchCase& switchCase : pending.cases) {
      switchCase.target = resolveTarget(switchCase.target);
    }
    switches_.push_back({.cases = pending.cases, .defaultTarget = resolveTarget(pending.defaultTarget)});
  }
  resolveHandlers();

  RegisterCode code;
  code.method = &method_;
  code.slotCount = slotCount_;
  code.exceptionSlot = exceptionSlot;
  code.instructions = instructions_;
  code.operands = operands_;
  code.constants = constants_;
  code.switches = switches_;
  code.handlers = handlers_;
  return code;
}

const RegisterCode& CodeBuilder::install(const RegisterCode& code, Arena& arena) const {
  // Field by field, since stale bytes in the padding would look like pointers out of the arena.
  RegisterCode& copy = *arena.make<RegisterCode>();
  copy.method = code.method;
  copy.slotCount = code.slotCount;
  copy.exceptionSlot = code.exceptionSlot;
  copy.instructions = arena.copy(code.instructions);
  copy.operands = copyUnlessEmpty(arena, code.operands);
  copy.constants = copyUnlessEmpty(arena, code.constants);
  copy.handlers = copyUnlessEmpty(arena, code.handlers);

  if (!code.switches.empty()) {
    const std::span<SwitchTable> switches = arena.makeArray<SwitchTable>(code.switches.size());
    for (size_t index = 0; index < switches.size(); index++) {
      switches[index].cases = copyUnlessEmpty(arena, code.switches[index].cases);
      switches[index].defaultTarget = code.switches[index].defaultTarget;
    }
    copy.switches = switches;
  }

  if (!siteKinds_.empty()) {
    copy.sites = arena.makeArray<CallSite>(siteKinds_.size());
  }
  auto site = copy.sites.begin();
  for (const Instruction& instruction : copy.instructions) {
    if (instruction.operation == Operation::Invoke) {
      site->kind = siteKinds_[instruction.link.get()];
      site->caller = &method_;
      instruction.link.set(lowAddressOf(&*site++));
    }
  }
  return copy;
}

}  // namespace shunt
