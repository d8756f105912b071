#include <algorithm>

#include "jit/build/parser.h"

// Baseline code counts down to its promotion. Its loops are the interpreter's, whose counters stand at the targets of
// backward jumps: only from there can the interpreter take a frame on into optimized code.
namespace shunt::jit {
namespace {

// A method that is compiled again keeps its calls so far, but needs this share of the threshold in the new code.
constexpr uint32_t kLeastShareOfCalls = 4;

}  // namespace

PromotionCounter* Parser::makePromotionCounter(std::optional<uint32_t> loop, PromotionCounter* outer, uint32_t runs) {
  Holdings& holdings = emit_.graph().holdings;
  holdings.relyOn(profile_);
  auto* counter = holdings.makeCounter<PromotionCounter>();
  counter->outer = outer;
  counter->method = code_.method;
  counter->loop = loop;
  counter->profile = profile_;
  counter->restart(runs);
  return counter;
}

void Parser::startPromotionCounters() {
  if (caller_ != nullptr) {
    entryCounter_ = caller_->promotionCounterAround(caller_->index_);
  } else if (!compilation_.task.loop) {
    countCallTowardsPromotion();
  }
  std::vector<uint32_t> lastJumpTo(code_.instructions.size(), kNoLoop);
  for (uint32_t index = 0; index < code_.instructions.size(); index++) {
    code_.forEachTarget(code_.instructions[index],
                        [&](uint32_t target) { lastJumpTo[target] = target <= index ? index : lastJumpTo[target]; });
  }
  for (uint32_t start = 0; start < lastJumpTo.size(); start++) {
    if (lastJumpTo[start] != kNoLoop) {
      const uint32_t outer = countedLoopAround(start);
      PromotionCounter* counter =
          makePromotionCounter(start, promotionCounterAround(start), options.optimizeLoopThreshold);
      countedLoops_.push_back({.start = start, .end = lastJumpTo[start], .outer = outer, .counter = counter});
    }
  }
}

uint32_t Parser::countedLoopAround(uint32_t instruction) const {
  const auto next = std::ranges::upper_bound(countedLoops_, instruction, {}, &CountedLoop::start);
  uint32_t loop = next == countedLoops_.begin() ? kNoLoop : next - countedLoops_.begin() - 1;
  while (loop != kNoLoop && countedLoops_[loop].end < instruction) {
    loop = countedLoops_[loop].outer;
  }
  return loop;
}

PromotionCounter* Parser::promotionCounterAround(uint32_t instruction) const {
  const uint32_t loop = countedLoopAround(instruction);
  return loop == kNoLoop ? entryCounter_ : countedLoops_[loop].counter;
}

void Parser::countCallTowardsPromotion() {
  const uint32_t threshold = options.optimizeCallThreshold;
  const uint32_t credit = std::min(profile_->calls(), threshold - 1 - (threshold / kLeastShareOfCalls));
  entryCounter_ = makePromotionCounter(std::nullopt, nullptr, threshold - credit);
  Node& node = emit_.make(Opcode::Countdown, Kind::Void);
  node.function = RuntimeFunction::PromoteMethod;
  node.immediate = lowAddressOf(entryCounter_);
  node.state = frameState();
  emit_.add(node);
}

// At the start of a region.
void Parser::countIterationTowardsPromotion() {
  PromotionCounter* counter = promotionCounterAround(index_);
  if (!emit_.isReachable() || counter == entryCounter_ || counter->loop != index_) {
    return;
  }
  const Place remaining{.offset = lowAddressOf(&counter->countdown.remaining), .memory = kCounterMemory};
  Node* left = emit_.binary(Opcode::Subtract, emit_.load(remaining), emit_.int32(1));
  emit_.store(remaining, left);
  Join goOn;
  emit_.leaveIf(Relation::GreaterOrEqual, left, emit_.int32(0), goOn, {});
  emit_.markCold();
  Node& isReady = emit_.make(Opcode::RuntimeCall, Kind::Int, {emit_.address(counter)});
  isReady.function = RuntimeFunction::PromoteLoop;
  isReady.state = frameState();
  isReady.writes = kCounterMemory;
  guard(Relation::Equal, emit_.add(isReady), emit_.int32(0), DeoptReason::Promotion);
  emit_.jump(goOn);
  emit_.enter(goOn);
}

}  // namespace shunt::jit
