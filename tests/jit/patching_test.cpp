// Code that runs, changes and runs again, and code that is too large for short branches.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "jit/code/code_cache.h"
#include "jit/code/stubs.h"
#include "tests/harness/child_process.h"
#include "tests/harness/embedded_vm.h"

namespace shunt::jit {
namespace {

constexpr Register kArgument = kArgumentRegisters[0];

uintptr_t install(Assembler& masm) {
  harness::bootVm();
  stubs();
  return installCode(masm.finish(), nullptr, [] { return std::string("test"); });
}

int32_t run(uintptr_t entry, int32_t argument = 0) {
  const std::array<Slot, kArgumentRegisters.size()> arguments{Slot::of(argument)};
  return stubs().enter(harness::bootVm(), entry, arguments.data(), 0).asInt();
}

void emitReturn(Assembler& masm, int32_t value) {
  masm.move(Kind::Int, kResultRegister, value);
  masm.ret();
}

uintptr_t installConstant(int32_t value) {
  Assembler masm;
  emitReturn(masm, value);
  return install(masm);
}

// Code that gives what its call or jump leads to.
struct Patchable {
  uintptr_t entry;
  const void* end;
};

Patchable installPatchable(FunctionRef<void(Assembler&, const CodeTarget&)> emit, uintptr_t target) {
  Assembler masm;
  const Label body = masm.newLabel();
  const Label finish = masm.newLabel();
  masm.jump(body);
  masm.bind(finish);
  masm.leaveFrame(frameSizeFor(0));
  masm.ret();
  masm.bind(body);
  emit(masm, {.address = target, .mayChange = true});
  const uint32_t end = masm.offset();
  masm.jump(finish);
  const uintptr_t entry = install(masm);
  return {.entry = entry, .end = pointerAt<void>(entry + end)};
}

void emitCall(Assembler& masm, const CodeTarget& target) {
  masm.enterFrame(frameSizeFor(0));
  masm.call(target);
}

void emitJump(Assembler& masm, const CodeTarget& target) {
  masm.jump(target);
}

void emitCacheEntry(Assembler& masm, const CodeTarget& target) {
  masm.jumpIfEqual(kArgument, 0, target);
}

TEST(Patching, CodeThatHasRunFollowsItsNewTarget) {
  for (auto* emit : {emitCall, emitJump, emitCacheEntry}) {
    const uintptr_t earlier = installConstant(1);
    const Patchable code = installPatchable([&](auto& masm, auto& target) { emit(masm, target); }, earlier);
    const uintptr_t later = installConstant(2);
    EXPECT_EQ(run(code.entry), 1);
    retargetCall(code.end, later);
    EXPECT_EQ(run(code.entry), 2);
    retargetCall(code.end, earlier);
    EXPECT_EQ(run(code.entry), 1);
  }
}

TEST(Patching, NewCodeTakesThePlaceOfCodeThatHasRun) {
  const uintptr_t old = installConstant(1);
  EXPECT_EQ(run(old), 1);
  discardCode(old);
  freeDiscardedCode([](const CompiledCode&) { return false; });
  // Other gaps may be filled first.
  uintptr_t replacement = 0;
  for (int attempt = 0; attempt < 1000 && replacement != old; attempt++) {
    replacement = installConstant(2);
  }
  ASSERT_EQ(replacement, old);
  EXPECT_EQ(run(old), 2);
}

TEST(Patching, ARunningThreadSeesEachTargetInTurn) {
  constexpr int32_t kTargets = 50;
  const Patchable code = installPatchable([](auto& masm, auto& target) { emitCall(masm, target); }, installConstant(0));
  std::atomic<int32_t> seen = 0;
  const std::jthread patcher([&] {
    for (int32_t value = 1; value <= kTargets; value++) {
      retargetCall(code.end, installConstant(value));
      seen.wait(value - 1);
    }
  });
  while (seen != kTargets) {
    const int32_t value = run(code.entry);
    EXPECT_THAT(value - seen, testing::AnyOf(0, 1));
    if (seen.exchange(value) != value) {
      seen.notify_one();
    }
  }
}

TEST(Patching, LeavesNoMemoryWritableAndExecutable) {
  const Patchable code = installPatchable([](auto& masm, auto& target) { emitCall(masm, target); }, installConstant(1));
  retargetCall(code.end, installConstant(2));
  const std::string mappings = harness::readFile("/proc/self/maps");
  EXPECT_THAT(mappings, testing::HasSubstr(" r-xs "));
  EXPECT_THAT(mappings, testing::Not(testing::HasSubstr(" rwx")));
}

// AArch64's conditional branches reach 1 MiB.
TEST(Branches, ReachAcrossSeveralMebibytes) {
  constexpr Register kCount = kOtherRegisters[0];
  Assembler masm;
  const Label again = masm.newLabel();
  const Label isZero = masm.newLabel();
  const Label isNegative = masm.newLabel();
  masm.move(Kind::Int, kCount, 0);
  masm.branch(Kind::Int, Relation::Equal, kArgument, 0, isZero);
  masm.branch(Kind::Int, Relation::Less, kArgument, 0, isNegative);
  masm.bind(again);
  int32_t additions = 0;
  for (; masm.offset() < 3 * kMiB; additions++) {
    masm.binary(Opcode::Add, Kind::Int, kCount, kCount, 1);
  }
  masm.binary(Opcode::Subtract, Kind::Int, kArgument, kArgument, 1);
  masm.branch(Kind::Int, Relation::Greater, kArgument, 1, again);
  masm.branch(Kind::Int, Relation::NotEqual, kArgument, 0, again);
  masm.move(Kind::Int, kResultRegister, kCount);
  masm.ret();
  masm.bind(isZero);
  emitReturn(masm, -1);
  masm.bind(isNegative);
  emitReturn(masm, -2);
  const uintptr_t entry = install(masm);

  EXPECT_EQ(run(entry, 0), -1);
  EXPECT_EQ(run(entry, -5), -2);
  EXPECT_EQ(run(entry, 3), 3 * additions);
}

// Without a hit, every call would be a miss.
TEST(GeneratedCode, RunsAndHitsItsInlineCaches) {
  const harness::Outcome outcome = harness::runShunt(
      {"-Xbatch", "-XX:TieredStopAtLevel=1", "-XX:Dispatch=poly", "-XX:+PrintStatistics", "jit.CacheHits"});
  EXPECT_EQ(outcome.output, "2000000\n");
  EXPECT_GT(outcome.statistic("baseline compilations"), 0);
  EXPECT_GT(outcome.statistic("on-stack replacements"), 0);
  EXPECT_GT(outcome.statistic("inline cache stubs"), 0);
  EXPECT_LT(outcome.statistic("calls resolved for compiled code"), 10'000);
}

}  // namespace
}  // namespace shunt::jit
