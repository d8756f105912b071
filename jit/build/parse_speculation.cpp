#include <algorithm>
#include <numeric>

#include "jit/build/parser.h"
#include "jit/ir/folding.h"
#include "jit/profile/failed_guesses.h"
#include "runtime/bytecode/liveness.h"
#include "runtime/dispatch/subtype.h"

// Guesses, and the guards that take compiled code back to the interpreter where one proves wrong.
namespace shunt::jit {
namespace {

// That something has never happened counts as evidence after this many chances.
constexpr uint64_t kEnoughChances = 40;

void setLikelihood(Block* block, uint64_t runs, uint64_t total) {
  if (block != nullptr && total != 0) {
    block->likelihood = static_cast<float>(runs) / static_cast<float>(total);
  }
}

}  // namespace

bool Parser::mayGuess(DeoptReason reason) const {
  return compilation_.task.maySpeculate() && jit::mayGuess(instruction(), reason);
}

void Parser::listLiveValues(List<Node*>& values, bool isInnermost) const {
  if (caller_ != nullptr) {
    caller_->listLiveValues(values, false);
  }
  const auto add = [&](uint16_t slot, Kind /*kind*/) { values.push_back(slots_[slot]); };
  if (isInnermost) {
    Liveness::of(code_).forEachLiveBefore(index_, add);
  } else {
    Liveness::of(code_).forEachLiveAcross(index_, add);
  }
}

// The current instruction has had no effect yet.
Node* Parser::snapshot() {
  if (emit_.snapshot() == nullptr || !canUndoCountsSince(*emit_.snapshot())) {
    Node& node = emit_.make(Opcode::Snapshot, Kind::Void);
    node.state = frameState();
    listLiveValues(node.inputs, true);
    emit_.add(node);
    noteNewSnapshot(node);
  }
  return emit_.snapshot();
}

void Parser::addGuard(Node& guard, DeoptReason reason) {
  const std::optional<bool> outcome = emit_.isReachable() ? decide(guard) : true;
  if (outcome == false) {
    deoptimize(reason);
  } else if (!outcome) {
    guard.inputs.push_back(snapshot());
    guard.checkpoint = checkpointFor(*guard.inputs.back());
    guard.reason = reason;
    guard.state = frameState();
    emit_.add(guard);
  }
}

void Parser::guard(Relation relation, Node* a, Node* b, DeoptReason reason, bool whenUnordered) {
  // The result of an inlined test, say. As a branch, threadJumps can decide it on each of the paths.
  if (b->isConstant() && !isFloating(b->kind) && emit_.hasJustMergedConstant(*a)) {
    const Fork fails = emit_.branch(negated(relation), a, b);
    emit_.enter(fails.yes);
    deoptimize(reason);
    emit_.enter(fails.no);
    return;
  }
  Node& node = emit_.make(Opcode::Guard, Kind::Void, {a, b});
  node.relation = relation;
  node.whenUnordered = whenUnordered;
  addGuard(node, reason);
}

bool Parser::tryGuard(Relation relation, Node* a, Node* b, DeoptReason reason) {
  if (!mayGuess(reason)) {
    return false;
  }
  guard(relation, a, b, reason);
  return true;
}

void Parser::deoptimize(DeoptReason reason) {
  if (!emit_.isReachable()) {
    return;
  }
  emit_.markCold();
  Node& node = emit_.make(Opcode::Deoptimize, Kind::Void, {snapshot()});
  node.checkpoint = checkpointFor(*node.inputs.back());
  node.reason = reason;
  node.state = frameState();
  emit_.finish(node);
}

// Every slot that holds the object learns what a guard has just shown.
Node* Parser::refineEverywhere(Node* object, Class* exactClass) {
  Node* refined = emit_.refine(object, exactClass == nullptr ? object->exactClass : exactClass);
  std::ranges::replace(slots_, object, refined);
  return refined;
}

// Handlers and throws that have never run.
bool Parser::isRegionUnreached() const {
  return hasProfile() && region_->isCold && instruction().isJumpTarget && profile_->counts(index_).entered == 0 &&
         (caller_ == nullptr || profile_->calls() >= kEnoughChances) && options.pruneUnreachedCode &&
         mayGuess(DeoptReason::UnreachedCode);
}

bool Parser::mayPrune(uint64_t runs, uint64_t chances) const {
  return runs == 0 && chances >= kEnoughChances && options.pruneUnreachedCode && mayGuess(DeoptReason::UnreachedCode);
}

// The fork of the current Branch. A way that has never been taken becomes a guard, and is null.
Fork Parser::branchByProfile(Relation relation, Node* a, Node* b, bool whenUnordered) {
  if (!hasProfile()) {
    return emit_.branch(relation, a, b, whenUnordered);
  }
  const MethodProfile::Counts counts = profile_->counts(index_);
  if (mayPrune(counts.taken, counts.notTaken) && region_->isHeader) {
    // A loop that has yet to end keeps its exit, by which the loop passes count it.
    const Fork exit = emit_.branch(relation, a, b, whenUnordered);
    emit_.enter(exit.yes);
    deoptimize(DeoptReason::UnreachedCode);
    return {.yes = nullptr, .no = exit.no};
  }
  if (mayPrune(counts.taken, counts.notTaken)) {
    guard(negated(relation), a, b, DeoptReason::UnreachedCode, !whenUnordered);
    return {.yes = nullptr, .no = emit_.leave()};
  }
  if (mayPrune(counts.notTaken, counts.taken)) {
    guard(relation, a, b, DeoptReason::UnreachedCode, whenUnordered);
    return {.yes = emit_.leave(), .no = nullptr};
  }
  const Fork fork = emit_.branch(relation, a, b, whenUnordered);
  if (fork.yes != nullptr && fork.no != nullptr) {
    const uint64_t total = uint64_t{counts.taken} + counts.notTaken;
    setLikelihood(fork.yes, counts.taken, total);
    setLikelihood(fork.no, counts.notTaken, total);
  }
  return fork;
}

// A target's count includes any other ways to it, so this errs towards keeping a case.
void Parser::followSwitch(std::span<Block* const> successors, std::span<const uint32_t> targets) {
  const auto runsOf = [&](uint32_t target) -> uint64_t { return hasProfile() ? profile_->counts(target).entered : 0; };
  const uint64_t total = std::transform_reduce(targets.begin(), targets.end(), uint64_t{0}, std::plus(), runsOf);
  for (size_t i = 0; i < successors.size(); i++) {
    setLikelihood(successors[i], runsOf(targets[i]), total);
    emit_.enter(successors[i]);
    if (mayPrune(runsOf(targets[i]), total)) {
      deoptimize(DeoptReason::UnreachedCode);
    }
    jumpTo(targets[i]);
  }
}

// The test for null counts as the instruction's branch. An intrinsic's test has no instruction of its own.
void Parser::leaveTypeTestIfNull(Node* object, Join& join, Emitter::Inputs values) {
  if (instruction().operation == Operation::Invoke) {
    emit_.leaveIfNull(object, join, values);
    return;
  }
  const Fork isNull = branchByProfile(Relation::Equal, object, emit_.zero(Kind::Reference), false);
  emit_.enter(isNull.yes);
  count(&MethodProfile::Counts::taken);
  emit_.jump(join, values);
  emit_.enter(isNull.no);
  count(&MethodProfile::Counts::notTaken);
}

// A test against a class near the top of the hierarchy is one compare anyway. An intrinsic's test has no site.
bool Parser::profilesTestsOf(const Class& wanted) const {
  return profile_ != nullptr && options.useTypeTestProfiles && wanted.depth >= Class::kDisplaySize &&
         instruction().operation != Operation::Invoke;
}

// Gives the object, which is not null, with its class known if this instruction has only ever seen one.
Node* Parser::guessOnlyClass(Node* object) {
  recordClassOf(object);
  const TypeProfile* types = hasProfile() ? profile_->findTypes(index_) : nullptr;
  if (types == nullptr || types->hasSeveralClasses() || types->firstCount < kEnoughChances ||
      object->exactClass != nullptr || !mayGuess(DeoptReason::UnseenClass)) {
    return object;
  }
  Class* only = pointerAt<Class>(types->firstClassWord);
  guard(Relation::Equal, emit_.classOf(object), emit_.address(only), DeoptReason::UnseenClass);
  return emit_.refine(object, only);
}

}  // namespace shunt::jit
