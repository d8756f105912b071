#include "jit/build/parser.h"

#include <algorithm>

#include "runtime/bytecode/liveness.h"
#include "runtime/bytecode/translator.h"
#include "runtime/linker/async_requests.h"
#include "runtime/model/descriptor.h"

namespace shunt::jit {

void buildGraph(Graph& graph, const Task& task) {
  Compilation compilation(graph, task);
  Parser(compilation, registerCodeOf(*task.method), nullptr).parseRoot();
  graph.position = {};
  graph.sortBlocks();
}

Parser::Parser(Compilation& compilation, const RegisterCode& code, Parser* caller)
    : compilation_(compilation),
      emit_(compilation.emitter),
      code_(code),
      caller_(caller),
      depth_(caller == nullptr ? 0 : caller->depth_ + 1),
      index_(caller == nullptr ? compilation.task.loop.value_or(0) : 0),
      flow_(code, index_, memory()),
      profile_(chooseProfile()),
      frequencyOfOneRun_(findFrequencyOfOneRun()),
      slots_(std::max<size_t>(code.slotCount, code.method->argumentTypes.size()), memory()),
      entries_(flow_.size(), memory()),
      pendingRanks_(std::pmr::polymorphic_allocator<>(memory())),
      listed_(memory()),
      outgoing_(memory()) {
  listed_.reserve(slots_.size());
  outgoing_.reserve(slots_.size());
  emit_.graph().hasHandlers |= !code.handlers.empty();
}

// The code for a loop has no stack check, whose error would pass over the method's handlers and leave its locks held.
// It is entered only where its frame fits.
void Parser::parseRoot() {
  const Method& method = *code_.method;
  if (compilation_.task.loop) {
    Node* frame = emit_.parameter(Kind::Long, 0);
    for (const auto [slot, kind] : liveSlotsOf(flow_.regionAt(index_))) {
      slots_[slot] = emit_.load({.base = frame, .offset = slot * int64_t{sizeof(Slot)}, .type = typeOf(kind)});
    }
  } else {
    for (uint32_t number = 0; number < method.argumentTypes.size(); number++) {
      slots_[number] = emit_.parameter(kindOf(method.argumentTypes[number]), number);
    }
    const std::vector<std::string_view> types = splitMethodDescriptor(method.descriptor->view()).parameters;
    for (size_t i = 0; i < types.size() && method.handleLinker == HandleLinker::None; i++) {
      declareType(*slots_[method.argumentTypes.size() - types.size() + i], types[i]);
    }
    // A handle linker checks its receiver itself.
    if (!method.access.isStatic() && method.handleLinker == HandleLinker::None) {
      slots_[0]->isNonNull = true;
    }
    poll(RuntimeFunction::CheckStack);
  }
  parseFromEntry();
}

void Parser::parseFromEntry() {
  if (compilation_.task.isProfiling && (caller_ != nullptr || !compilation_.task.loop)) {
    increment(profile_->calls());
  }
  if (compilation_.task.isProfiling) {
    startPromotionCounters();
  }
  jumpTo(index_);
  while (!pendingRanks_.empty()) {
    const uint32_t rank = pendingRanks_.top();
    pendingRanks_.pop();
    parseRegion(flow_.regionOfRank(rank));
  }
}

void Parser::parseRegion(uint32_t region) {
  region_ = &flow_[region];
  index_ = region_->start;
  emit_.graph().position = position();
  const Join& join = entries_[region].join;
  emit_.enter(join);
  const std::span<const LiveSlot> live = liveSlotsOf(region);
  for (size_t i = 0; i < join.values.size(); i++) {
    slots_[live[i].slot] = join.values[i];
  }
  if (region_->isCatcher()) {
    parseCatcher(*region_);
    return;
  }
  frequency_ = findFrequency();
  if (instruction().isJumpTarget) {
    count(&MethodProfile::Counts::entered);
  }
  if (isRegionUnreached()) {
    deoptimize(DeoptReason::UnreachedCode);
  }
  if (region_->isHeader && emit_.isReachable()) {
    if (compilation_.task.maySpeculate() && !flow_.isIrreducible()) {
      emit_.add(Opcode::LoopAnchor, Kind::Void, {snapshot()})->state = frameState();
    }
    pollInLoop();
  }
  countIterationTowardsPromotion();
  for (; index_ < region_->end && emit_.isReachable(); index_++) {
    emit_.graph().position = position();
    parseInstruction();
    isCountedEarly_ = false;
  }
  jumpTo(region_->end);
}

std::span<const Parser::LiveSlot> Parser::liveSlotsOf(uint32_t region) {
  std::optional<std::span<const LiveSlot>>& live = entries_[region].liveSlots;
  if (!live) {
    listed_.clear();
    listLiveSlots(flow_[region]);
    live = copyInto(emit_.scratch(), listed_);
  }
  return *live;
}

void Parser::listLiveSlots(const Region& region) {
  const Liveness& liveness = Liveness::of(code_);
  if (!region.isCatcher()) {
    liveness.forEachLiveBefore(region.start, [&](uint16_t slot, Kind kind) { listed_.push_back({slot, kind}); });
    return;
  }
  std::vector<bool> isListed(slots_.size() + 1);
  isListed[code_.exceptionSlot] = true;
  for (const Handler* handler : region.handlers) {
    liveness.forEachLiveBefore(handler->target, [&](uint16_t slot, Kind kind) {
      if (!isListed[slot]) {
        isListed[slot] = true;
        listed_.push_back({slot, kind});
      }
    });
  }
}

// For each live slot of a header, whether a path that comes late may give it another value. The others need no phi,
// and so keep in the loop what is known of them.
std::vector<bool> Parser::findChangingValues(uint32_t region) {
  std::vector<bool> isWritten(slots_.size() + 1, flow_.isIrreducible());
  const uint32_t lastRank = flow_.lastRankOfLoop(region);
  for (uint32_t rank = flow_[region].rank; rank <= lastRank; rank++) {
    const Region& member = flow_[flow_.regionOfRank(rank)];
    for (const Instruction& each : code_.instructions.subspan(member.start, member.end - member.start)) {
      if (each.hasResult()) {
        isWritten[each.result] = true;
      }
    }
    if (member.isCatcher()) {
      isWritten[code_.exceptionSlot] = true;
    }
  }
  std::vector<bool> changes;
  for (const LiveSlot& live : liveSlotsOf(region)) {
    changes.push_back(isWritten[live.slot]);
  }
  return changes;
}

Join& Parser::prepareEntry(uint32_t region) {
  outgoing_.clear();
  for (const LiveSlot& live : liveSlotsOf(region)) {
    outgoing_.push_back(slots_[live.slot]);
  }
  Join& join = entries_[region].join;
  if (join.block == nullptr) {
    join.expectsLatePaths = flow_[region].isHeader || flow_.isIrreducible();
    if (join.expectsLatePaths) {
      join.mayChangeLate = findChangingValues(region);
    }
    pendingRanks_.push(flow_[region].rank);
  }
  return join;
}

void Parser::jumpTo(uint32_t instruction) {
  if (emit_.isReachable()) {
    Join& join = prepareEntry(flow_.regionAt(instruction));
    emit_.jump(join, outgoing_);
  }
}

const FrameState* Parser::frameState() {
  if (state_ == nullptr || state_->instruction != index_) {
    state_ = emit_.graph().make<FrameState>(caller_ == nullptr ? nullptr : caller_->frameState(), &code_, index_);
  }
  return state_;
}

void Parser::poll(RuntimeFunction function) {
  Node& node = emit_.make(Opcode::Poll, Kind::Void);
  node.function = function;
  node.state = frameState();
  emit_.add(node);
}

bool Parser::isCoveredByHandler() const {
  return hasHandlerAt(code_, index_) || (caller_ != nullptr && caller_->isCoveredByHandler());
}

// A poll has no edge to a handler. Where one covers it, throwing what the thread is asked to is left to the
// interpreter.
void Parser::pollInLoop() {
  if (!isCoveredByHandler()) {
    poll(RuntimeFunction::Poll);
    return;
  }
  Node& node = emit_.make(Opcode::Poll, Kind::Void, {snapshot()});
  node.function = RuntimeFunction::PollWithoutThrowing;
  node.reason = DeoptReason::Request;
  node.state = frameState();
  emit_.add(node);
}

Node& Parser::makeCountdown(RuntimeFunction function, int32_t runs) {
  Node& node = emit_.make(Opcode::Countdown, Kind::Void);
  node.function = function;
  node.immediate = lowAddressOf(emit_.graph().holdings.makeCounter<Countdown>(runs, false));
  return node;
}

void Parser::countTowardsRecompilation() {
  if (compilation_.task.mayBeRecompiled()) {
    Node& node = makeCountdown(RuntimeFunction::Reprofile, compilation_.task.patience());
    node.state = frameState();
    emit_.add(node);
  }
}

}  // namespace shunt::jit
