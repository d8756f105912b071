#include <fmt/core.h>

#include <algorithm>

#include "jit/build/parser.h"
#include "jit/directives.h"
#include "jit/log/compilation_log.h"
#include "runtime/bytecode/translator.h"

// Which calls are inlined. A refusal is its reason, as -XX:+PrintInlining gives it, and null is consent.
namespace shunt::jit {
namespace {

// Inlining stops when the graph has this many nodes. Methods that must be inlined to be fast get more room.
constexpr uint32_t kBaselineNodeBudget = 2'500;
constexpr uint32_t kOptimizingNodeBudget = 7'000;
constexpr uint32_t kForcedNodeBudget = 10'000;
constexpr uint32_t kForcedDepthLimit = 40;
// No larger than a call, like a getter.
constexpr size_t kTrivialSize = 6;
// In the baseline, a call in a loop is worth this many times MaxInlineSize.
constexpr size_t kLoopSizeFactor = 3;
// The optimizing level goes this many times as deep as MaxInlineLevel.
constexpr uint32_t kOptimizingLevelFactor = 2;
// The runs for each run of the root that pay for one byte of a small and of a large callee, in an empty graph.
constexpr float kFrequencyPerSmallByte = 1e-4F;
constexpr float kFrequencyPerLargeByte = 1e-3F;
// The price rises with the square of the graph's size in these units, so that early calls leave room for hotter ones.
constexpr float kNodesPerPriceStep = 1'500;

}  // namespace

bool Parser::isCold() const {
  return region_->isCold || (caller_ != nullptr && caller_->isCold());
}

bool Parser::isInLoop() const {
  return region_->isInLoop || (caller_ != nullptr && caller_->isInLoop());
}

bool Parser::hasRoomForGuards() const {
  return emit_.graph().size() < kForcedNodeBudget && !isCold();
}

uint32_t Parser::activationsOf(const Method& method) const {
  return (code_.method == &method ? 1 : 0) + (caller_ == nullptr ? 0 : caller_->activationsOf(method));
}

// Method handles are chains of forced calls, which must not use up the levels of the code that they lead to.
uint32_t Parser::inlineLevel() const {
  return caller_ == nullptr ? 0 : caller_->inlineLevel() + (code_.method->forceInline ? 0 : 1);
}

const char* Parser::judgeForBaseline(const Method& method) const {
  if (method.bytecode.size() > options.maxInlineSize * (isInLoop() ? kLoopSizeFactor : 1)) {
    return "too large";
  }
  if (isCold()) {
    return "too cold";
  }
  return emit_.graph().size() < kBaselineNodeBudget ? nullptr : "the caller is too large";
}

const char* Parser::judgeByFrequency(const Method& method) const {
  const size_t size = method.bytecode.size();
  const bool isSmall = size <= options.maxInlineSize;
  if (!isSmall && size > options.freqInlineSize) {
    return "too large";
  }
  // A constructor that stays a call makes its object escape, and each of its stores needs the barrier.
  if (isSmall && method.isConstructor() && frequency_ > 0) {
    return nullptr;
  }
  const uint32_t nodes = emit_.graph().size();
  if (nodes >= kOptimizingNodeBudget) {
    return "the caller is too large";
  }
  const float steps = static_cast<float>(nodes) / kNodesPerPriceStep;
  const float pricePerByte = (isSmall ? kFrequencyPerSmallByte : kFrequencyPerLargeByte) * (1 + (steps * steps));
  return frequency_ >= pricePerByte * static_cast<float>(size) ? nullptr : "too cold for its size";
}

const char* Parser::judgeWorth(const Method& method) const {
  // A body that runs for every receiver was chosen for being small with all that it calls.
  if (compilation_.speculation.receiver != nullptr) {
    return nullptr;
  }
  if (emit_.graph().size() >= kForcedNodeBudget) {
    return "the caller is too large";
  }
  if (method.forceInline) {
    if (hasProfile() ? frequency_ == 0 : isCold()) {
      return "too cold";
    }
    return depth_ < kForcedDepthLimit ? nullptr : "too deep";
  }
  if (mustInline(method) && activationsOf(method) <= 1 && depth_ < kForcedDepthLimit) {
    return nullptr;
  }
  if (inlineLevel() >= options.maxInlineLevel * (isOptimizing() ? kOptimizingLevelFactor : 1)) {
    return "too deep";
  }
  if (activationsOf(method) > 1) {
    return "recursive";
  }
  if (method.bytecode.size() <= std::min<size_t>(kTrivialSize, options.maxInlineSize)) {
    return nullptr;
  }
  // A method is translated when it is first called.
  if (method.registerCode.get() == nullptr && !options.compileEverything) {
    return "has never run";
  }
  // Without profiles, frequencies are guesses.
  return isOptimizing() && !options.compileEverything ? judgeByFrequency(method) : judgeForBaseline(method);
}

const char* Parser::refusalToInline(Method& method) const {
  if (!options.inlineMethods) {
    return "inlining is off";
  }
  if (method.isJniOrBuiltin() || method.access.isAbstract()) {
    return "has no bytecode";
  }
  if (method.dontInline || method.keepsOwnFrame || code_.method->keepsOwnFrame) {
    return "needs a frame of its own";
  }
  if (method.holder->needsVerification && method.holder->state.get() == ClassState::Loaded) {
    return "not verified yet";
  }
  if (!mayInline(method)) {
    return "forbidden by a compile command";
  }
  if (const char* refusal = judgeWorth(method)) {
    return refusal;
  }
  try {
    registerCodeOf(method);
    return nullptr;
  } catch (const MalformedBytecode&) {
    return "malformed";
  }
}

void Parser::reportInlining(const Method& method, std::string_view outcome) const {
  if (CompilationLog* log = emit_.graph().log; log != nullptr && emit_.isReachable()) {
    log->noteDecision(position(), method, outcome);
  }
  if (options.printInlining && emit_.isReachable()) {
    fmt::print("{:{}}@ {} {}.{} ({} bytes): {}\n", "", 2 * (depth_ + 1), instruction().bci,
               method.holder->externalName(), method.name->view(), method.bytecode.size(), outcome);
  }
}

}  // namespace shunt::jit
