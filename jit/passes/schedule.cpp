#include "jit/passes/schedule.h"

#include "jit/passes/passes.h"

namespace shunt::jit {
namespace {

// A pass and its switch have the same name.
#define SHUNT_PASS(pass)                                     \
  Pass {                                                     \
    .name = #pass, .run = (pass), .isEnabled = &options.pass \
  }
#define SHUNT_REQUIRED_PASS(pass) \
  Pass {                          \
    .name = #pass, .run = (pass)  \
  }

constexpr Pass forLoops(Pass pass) {
  pass.isForLoops = true;
  return pass;
}

constexpr std::array kBaselinePasses{
    SHUNT_REQUIRED_PASS(simplifyFlow),
    // First, so that what a threaded branch has found out dominates its successor.
    SHUNT_PASS(threadJumps),
    SHUNT_PASS(eliminateRedundancy),
    SHUNT_PASS(removeDeadCode),
    SHUNT_PASS(simplifyInitialization),
    SHUNT_REQUIRED_PASS(orderBlocks),
};

constexpr std::array kOptimizingPasses{
    SHUNT_REQUIRED_PASS(simplifyFlow),
    SHUNT_PASS(removeDeadCode),
    SHUNT_PASS(threadJumps),
    SHUNT_PASS(simplifyArithmetic),
    SHUNT_PASS(eliminateRedundancy),
    // Twice, since what the first finds out about fields decides tests, and parts more objects from null.
    SHUNT_PASS(replaceScalars),
    forLoops({.name = "flattenLoops", .run = flattenLoops, .isEnabled = &options.unrollLoops}),
    SHUNT_PASS(threadJumps),
    SHUNT_PASS(eliminateRedundancy),
    SHUNT_PASS(replaceScalars),
    SHUNT_REQUIRED_PASS(lowerBoxes),
    SHUNT_PASS(elideLocks),
    SHUNT_PASS(removeDeadCode),
    SHUNT_PASS(threadJumps),
    SHUNT_PASS(simplifyArithmetic),
    forLoops(SHUNT_PASS(nestLoops)),
    forLoops(SHUNT_PASS(testBeforeLoops)),
    SHUNT_PASS(eliminateRedundancy),
    // Before the ranges, which then see lengths and strides defined above their loops.
    forLoops(SHUNT_PASS(hoistInvariants)),
    SHUNT_PASS(applyRanges),
    forLoops(SHUNT_PASS(hoistRangeChecks)),
    SHUNT_PASS(removeDeadCode),
    SHUNT_PASS(convertBranches),
    SHUNT_PASS(markRareBlocks),
    forLoops(SHUNT_PASS(removePolls)),
    forLoops(SHUNT_PASS(vectorizeLoops)),
    forLoops(SHUNT_PASS(unrollLoops)),
    forLoops(SHUNT_REQUIRED_PASS(removeAnchors)),
    SHUNT_PASS(simplifyArithmetic),
    forLoops(SHUNT_PASS(eliminateRedundancy)),
    forLoops(SHUNT_PASS(applyRanges)),
    SHUNT_PASS(removeDeadCode),
    SHUNT_PASS(simplifyInitialization),
    SHUNT_PASS(stressDeopt),
    SHUNT_REQUIRED_PASS(orderBlocks),
};

}  // namespace

std::span<const Pass> passesOf(Level level) {
  return level == Level::Baseline ? std::span<const Pass>(kBaselinePasses) : kOptimizingPasses;
}

}  // namespace shunt::jit
