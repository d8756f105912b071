#include "jit/build/parser.h"

#include <algorithm>

#include "jit/ir/folding.h"
#include "runtime/bytecode/arithmetic.h"
#include "runtime/bytecode/liveness.h"
#include "runtime/bytecode/translator.h"
#include "runtime/linker/resolution.h"
#include "runtime/model/descriptor.h"
#include "runtime/model/known.h"

namespace shunt::jit {
namespace {

Slot floatRemainder(Slot a, Slot b) {
  return Slot::of(java::remainder(a.asFloat(), b.asFloat()));
}

Slot doubleRemainder(Slot a, Slot b) {
  return Slot::of(java::remainder(a.asDouble(), b.asDouble()));
}

DeoptReason reasonFor(RuntimeFunction thrower) {
  switch (thrower) {
    case RuntimeFunction::ThrowNullPointer:
      return DeoptReason::NullCheck;
    case RuntimeFunction::ThrowDivisionByZero:
      return DeoptReason::DivisionByZero;
    default:
      return DeoptReason::RangeCheck;
  }
}

}  // namespace

void buildGraph(Graph& graph, const Task& task) {
  Compilation compilation(graph, task);
  Parser(compilation, registerCodeOf(*task.method), nullptr).parseRoot();
  graph.position = {};
  graph.sortBlocks();
  graph.applyReplacements();
}

Parser::Parser(Compilation& compilation, const RegisterCode& code, Parser* caller)
    : compilation_(compilation),
      emit_(compilation.emitter),
      code_(code),
      caller_(caller),
      depth_(caller == nullptr ? 0 : caller->depth_ + 1),
      index_(caller == nullptr ? compilation.task.loop.value_or(0) : 0),
      flow_(code, index_),
      profile_(chooseProfile()),
      frequencyOfOneRun_(findFrequencyOfOneRun()),
      slots_(std::max<size_t>(code.slotCount, code.method->argumentTypes.size())),
      entries_(flow_.size()) {
  emit_.graph().hasHandlers |= !code.handlers.empty();
}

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
  }
  poll(RuntimeFunction::CheckStack);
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
  for (size_t i = 0; i < join.values.size(); i++) {
    slots_[liveSlotsOf(region)[i].slot] = join.values[i];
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
    poll(RuntimeFunction::Poll);
  }
  countIterationTowardsPromotion();
  for (; index_ < region_->end && emit_.isReachable(); index_++) {
    emit_.graph().position = position();
    parseInstruction();
    isCountedEarly_ = false;
  }
  jumpTo(region_->end);
}

const std::vector<Parser::LiveSlot>& Parser::liveSlotsOf(uint32_t region) {
  std::optional<std::vector<LiveSlot>>& live = entries_[region].liveSlots;
  if (live) {
    return *live;
  }
  live.emplace();
  const Liveness& liveness = Liveness::of(code_);
  if (!flow_[region].isCatcher()) {
    liveness.forEachLiveBefore(flow_[region].start, [&](uint16_t slot, Kind kind) { live->push_back({slot, kind}); });
    return *live;
  }
  std::vector<bool> isListed(slots_.size() + 1);
  isListed[code_.exceptionSlot] = true;
  for (const Handler* handler : flow_[region].handlers) {
    liveness.forEachLiveBefore(handler->target, [&](uint16_t slot, Kind kind) {
      if (!isListed[slot]) {
        isListed[slot] = true;
        live->push_back({slot, kind});
      }
    });
  }
  return *live;
}

// For each live slot of a header, whether a path that comes late may give it another value. The others need no phi,
// and so keep in the loop what is known of them.
std::vector<bool> Parser::findChangingValues(uint32_t region) {
  std::vector<bool> isWritten(slots_.size() + 1, flow_.isIrreducible());
  isWritten[code_.exceptionSlot] = true;
  for (uint32_t rank = flow_[region].rank; rank <= flow_.lastRankOfLoop(region); rank++) {
    const Region& member = flow_[flow_.regionOfRank(rank)];
    for (const Instruction& each : code_.instructions.subspan(member.start, member.end - member.start)) {
      isWritten[each.hasResult() ? each.result : code_.exceptionSlot] = true;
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

void Parser::parseCatcher(const Region& catcher) {
  emit_.markCold();
  Node* exception = emit_.add(Opcode::Catch, Kind::Reference);
  exception->isNonNull = true;
  if (catcher.isHeader) {
    poll(RuntimeFunction::Poll);
  }
  const auto catchTypeOf = [&](const Handler* handler) {
    return handler->catchTypeIndex == 0 ? &known::object.get()
                                        : resolvedClassOrNull(*code_.method->holder, handler->catchTypeIndex);
  };
  std::vector<Class*> catchTypes;
  std::ranges::transform(catcher.handlers, std::back_inserter(catchTypes), catchTypeOf);

  // Resolving a catch type may run Java and replace the exception, so then the runtime picks the handler.
  Node* picked = nullptr;
  if (std::ranges::count(catchTypes, nullptr) != 0) {
    Node& match = emit_.make(Opcode::RuntimeCall, Kind::Long, {exception});
    match.function = RuntimeFunction::MatchHandler;
    match.state = frameState();
    match.writes = kAllMemory;
    exception = emit_.add(Opcode::Copy, Kind::Reference, {emit_.add(match)});
    picked = emit_.binary(Opcode::ShiftRight, &match, emit_.int32(32));
  }
  for (size_t i = 0; i < catcher.handlers.size(); i++) {
    const Handler& handler = *catcher.handlers[i];
    const Fork match = picked == nullptr
                           ? emit_.branchOnType(exception, *catchTypes[i])
                           : emit_.branch(Relation::Equal, picked, emit_.int64(&handler - code_.handlers.data()));
    emit_.enter(match.yes);
    slots_[code_.exceptionSlot] = exception;
    jumpTo(handler.target);
    emit_.enter(match.no);
  }
  emit_.add(Opcode::Raise, Kind::Void, {exception});
  leaveWithException();
}

bool Parser::hasHandler() const {
  return flow_.catcherOf(index_) || (caller_ != nullptr && caller_->hasHandler());
}

// Where an exception of the current instruction goes, if it stays in this compilation.
Join* Parser::prepareHandler() {
  if (const std::optional<uint32_t> catcher = flow_.catcherOf(index_)) {
    return &prepareEntry(*catcher);
  }
  outgoing_.clear();
  return hasHandler() ? &unwinds_ : nullptr;
}

void Parser::goToHandler() {
  emit_.markCold();
  if (emit_.isReachable() && flow_.catcherOf(index_)) {
    Join& handler = *prepareHandler();
    emit_.jump(handler, outgoing_);
  } else {
    leaveWithException();
  }
}

void Parser::leaveWithException() {
  if (caller_ != nullptr && caller_->hasHandler()) {
    emit_.jump(unwinds_);
  } else {
    emit_.finish(emit_.make(Opcode::Unwind, Kind::Void));
  }
}

const FrameState* Parser::frameState() {
  if (state_ == nullptr || state_->instruction != index_) {
    state_ = emit_.graph().make<FrameState>(caller_ == nullptr ? nullptr : caller_->frameState(), &code_, index_);
  }
  return state_;
}

Node* Parser::addThrowing(Node& node) {
  if (emit_.isReachable() && decide(node) != true) {
    node.state = frameState();
    Join* handler = prepareHandler();
    emit_.addThrowing(node, handler, outgoing_);
  }
  return node.kind == Kind::Void ? nullptr : &node;
}

void Parser::check(Relation relation, Node* a, Node* b, RuntimeFunction thrower) {
  if (const DeoptReason reason = reasonFor(thrower); options.useGuards && mayGuess(reason)) {
    guard(relation, a, b, reason);
    return;
  }
  Node& node = emit_.make(Opcode::Check, Kind::Void, {a, b});
  node.relation = relation;
  node.function = thrower;
  addThrowing(node);
}

void Parser::checkNotNull(Node* object) {
  if (!object->isNonNull) {
    check(Relation::NotEqual, object, emit_.zero(Kind::Reference), RuntimeFunction::ThrowNullPointer);
  }
}

Node* Parser::callRuntime(RuntimeFunction function, Kind kind, Emitter::Inputs arguments) {
  Node& node = emit_.make(Opcode::RuntimeCall, kind, arguments);
  node.function = function;
  node.writes = kAllMemory;
  return addThrowing(node);
}

void Parser::throwFromRuntime(RuntimeFunction thrower, Emitter::Inputs arguments) {
  emit_.markCold();
  callRuntime(thrower, Kind::Void, arguments);
  emit_.finish(emit_.make(Opcode::Unreachable, Kind::Void));
}

void Parser::poll(RuntimeFunction function) {
  Node& node = emit_.make(Opcode::Poll, Kind::Void);
  node.function = function;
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

Node* Parser::operand(size_t number) const {
  const Operand& operand = code_.operandsOf(instruction())[number];
  return operand.isConstant ? emit_.graph().constant(operand.kind, code_.constants[operand.index].asLong())
                            : slots_[operand.index];
}

void Parser::setResult(Node* value) {
  if (instruction().hasResult()) {
    slots_[instruction().result] = value;
  }
}

void Parser::parseInstruction() {
  switch (instruction().operation) {
    case Operation::Move:
      return setResult(operand(0));
    case Operation::Add:
      return parseArithmetic(Opcode::Add);
    case Operation::Subtract:
      return parseArithmetic(Opcode::Subtract);
    case Operation::Multiply:
      return parseArithmetic(Opcode::Multiply);
    case Operation::Divide:
      return parseArithmetic(Opcode::Divide);
    case Operation::Remainder:
      return parseArithmetic(Opcode::Remainder);
    case Operation::And:
      return parseArithmetic(Opcode::And);
    case Operation::Or:
      return parseArithmetic(Opcode::Or);
    case Operation::Xor:
      return parseArithmetic(Opcode::Xor);
    case Operation::ShiftLeft:
      return parseArithmetic(Opcode::ShiftLeft);
    case Operation::ShiftRight:
      return parseArithmetic(Opcode::ShiftRight);
    case Operation::ShiftRightUnsigned:
      return parseArithmetic(Opcode::ShiftRightUnsigned);
    case Operation::Negate:
      return setResult(emit_.add(Opcode::Negate, operand(0)->kind, {operand(0)}));
    case Operation::Convert:
      return setResult(emit_.convert(instruction().type, operand(0)));
    case Operation::Compare:
      return parseCompare();
    case Operation::Branch:
      return parseBranch();
    case Operation::Jump:
      return jumpTo(instruction().detail);
    case Operation::Switch:
      return parseSwitch();
    case Operation::Return:
      return parseReturn();
    case Operation::Throw:
      return parseThrow();
    case Operation::LoadConstant:
    case Operation::LoadAppendix:
      return parseConstant();
    case Operation::GetField:
      return parseField(operand(0), nullptr);
    case Operation::PutField:
      return parseField(operand(0), operand(1));
    case Operation::GetStatic:
      return parseField(nullptr, nullptr);
    case Operation::PutStatic:
      return parseField(nullptr, operand(0));
    case Operation::ArrayLength:
      checkNotNull(operand(0));
      return setResult(emit_.lengthOf(operand(0)));
    case Operation::ArrayLoad:
      return parseArrayLoad();
    case Operation::ArrayStore:
      return parseArrayStore();
    case Operation::New:
      return parseNew();
    case Operation::NewArray:
      return parseNewArray();
    case Operation::NewMultiArray:
      return parseNewMultiArray();
    case Operation::RegisterFinalizer:
      return parseRegisterFinalizer();
    case Operation::CheckCast:
      return parseCheckCast();
    case Operation::InstanceOf:
      return parseInstanceOf();
    case Operation::MonitorEnter:
      return parseMonitor(Opcode::MonitorEnter);
    case Operation::MonitorExit:
      return parseMonitor(Opcode::MonitorExit);
    case Operation::FindLinkedTarget:
      return parseLinkedTarget();
    case Operation::Invoke:
      return parseInvoke();
    case Operation::Observe:
      fatal("an observed method is only ever interpreted");
  }
}

void Parser::parseArithmetic(Opcode opcode) {
  Node* a = operand(0);
  Node* b = operand(1);
  if (isFloating(a->kind) && opcode == Opcode::Remainder) {
    setResult(emit_.callLeaf(a->kind == Kind::Float ? floatRemainder : doubleRemainder, a->kind, {a, b}));
    return;
  }
  if (!isFloating(a->kind) && (opcode == Opcode::Divide || opcode == Opcode::Remainder)) {
    check(Relation::NotEqual, b, emit_.zero(b->kind), RuntimeFunction::ThrowDivisionByZero);
  }
  setResult(emit_.binary(opcode, a, b));
}

void Parser::parseCompare() {
  Node& node = emit_.make(Opcode::Compare, Kind::Int, {operand(0), operand(1)});
  node.whenUnordered = instruction().whenUnordered;
  setResult(emit_.add(node));
}

void Parser::parseBranch() {
  const Relation relation = relationOf(instruction().condition);
  if (const std::optional<bool> areSame = KnownObjects::areSame(*operand(0), *operand(1))) {
    const bool isTaken = *areSame == (relation == Relation::Equal);
    count(isTaken ? &MethodProfile::Counts::taken : &MethodProfile::Counts::notTaken);
    jumpTo(isTaken ? instruction().detail : index_ + 1);
    return;
  }
  const Fork fork = branchByProfile(relation, operand(0), operand(1), instruction().whenUnordered);
  emit_.enter(fork.yes);
  count(&MethodProfile::Counts::taken);
  jumpTo(instruction().detail);
  emit_.enter(fork.no);
  count(&MethodProfile::Counts::notTaken);
}

void Parser::parseSwitch() {
  const SwitchTable& table = code_.switches[instruction().detail];
  Node* key = operand(0);
  if (key->isConstant()) {
    const auto found = std::ranges::find(table.cases, key->immediate, &SwitchCase::key);
    jumpTo(found == table.cases.end() ? table.defaultTarget : found->target);
    return;
  }
  std::vector<uint32_t> targets{table.defaultTarget};
  std::unordered_map<uint32_t, uint32_t> successorOf;
  std::vector<SwitchCase> cases;
  for (const SwitchCase& switchCase : table.cases) {
    if (switchCase.target != table.defaultTarget) {
      const auto [entry, isNew] = successorOf.try_emplace(switchCase.target, targets.size());
      if (isNew) {
        targets.push_back(switchCase.target);
      }
      cases.push_back({.key = switchCase.key, .target = entry->second});
    }
  }
  Node& node = emit_.make(Opcode::Switch, Kind::Void, {key});
  node.cases = emit_.graph().copy(cases);
  followSwitch(emit_.finish(node, targets.size()), targets);
}

void Parser::parseReturn() {
  Node* result = instruction().operandCount == 0 ? nullptr : operand(0);
  if (caller_ != nullptr) {
    jumpWithResult(returns_, result);
    return;
  }
  Node& node = emit_.make(Opcode::Return, Kind::Void);
  if (result != nullptr) {
    node.inputs.push_back(result);
  }
  emit_.finish(node);
}

void Parser::parseThrow() {
  checkNotNull(operand(0));
  emit_.add(Opcode::Raise, Kind::Void, {operand(0)});
  goToHandler();
}

}  // namespace shunt::jit
