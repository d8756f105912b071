#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/bytecode/liveness.h"
#include "runtime/bytecode/translator.h"
#include "tests/bytecode/listing.h"
#include "tests/harness/embedded_vm.h"

namespace shunt {
namespace {

using testing::ElementsAre;

class Translation : public testing::Test {
 protected:
  const RegisterCode& codeOf(std::string_view name) const { return registerCodeOf(vm_.method("Translated", name)); }
  std::string listing(std::string_view name) const { return "\n" + toString(codeOf(name)); }

  // Such as "r0" for a reference in slot 0.
  std::vector<std::string> live(std::string_view name, uint32_t instruction, auto query) const {
    std::vector<std::string> found;
    (Liveness::of(codeOf(name)).*query)(instruction, [&](uint16_t slot, Kind kind) {
      found.push_back(fmt::format("{}{}", "vilfdr"[static_cast<size_t>(kind)], slot));
    });
    return found;
  }

  harness::InVm vm_{{"-Xint"}};
};

TEST_F(Translation, LoadsAndStoresCostNothing) {
  EXPECT_EQ(listing("sum"), R"(
0: s1 = Move.long 0L
1: s2 = Move.int 0
2: s3 = ArrayLength.int s0
3: Branch.int s2 >= s3 -> 9
4: s3 = ArrayLoad.int s0, s2
5: s3 = Convert.long s3
6: s1 = Add.long s1, s3
7: s2 = Add.int s2, 1
8: Jump -> 2
9: Return.long s1
)");
}

TEST_F(Translation, ALocalOnTheStackIsSavedBeforeItChanges) {
  EXPECT_EQ(listing("postIncrement"), R"(
0: s2 = Move.int s1
1: s1 = Add.int s1, 1
2: s2 = ArrayLoad.int s0, s2
3: s2 = Add.int s2, s1
4: Return.int s2
)");
}

TEST_F(Translation, AComparisonFusesWithItsBranch) {
  EXPECT_EQ(listing("less"), R"(
0: Branch.double s0 >= s1 or unordered -> 2
1: Return.boolean 1
2: Return.boolean 0
)");
}

TEST_F(Translation, TheArmsOfAConditionalWriteOneSlot) {
  EXPECT_EQ(listing("choose"), R"(
0: Branch.int s1 <= 0 -> 3
1: s3 = Add.int s1, s2
2: Jump -> 4
3: s3 = Move.int 7
4: PutField.int s0, s3 [count]
5: Return
)");
}

TEST_F(Translation, OnlyAnUnknownValueIsNarrowed) {
  EXPECT_EQ(listing("setFlags"), R"(
0: s3 = GetField.int s0 [count]
1: Branch.int s3 != 0 -> 4
2: s3 = Move.int 1
3: Jump -> 5
4: s3 = Move.int 0
5: PutField.boolean s0, s3 [flag]
6: s3 = Convert.boolean s1
7: PutField.boolean s0, s3 [flag]
8: ArrayStore.boolean s2, 0, 1
9: Return
)");
}

TEST_F(Translation, AStoreReachesBackPastAConstructor) {
  EXPECT_EQ(listing("make"), R"(
0: s2 = New [Translated]
1: Invoke s2 [special <init>]
2: CheckCast s0 [Translated]
3: s1 = Move s2
4: s2 = Move s0
5: PutField s1, s0 [next]
6: Return s2
)");
}

TEST_F(Translation, OnlyAClassThatMayHaveAFinalizerRegisters) {
  EXPECT_EQ(listing("<init>"), "\n0: Return\n");
  for (const char* name : {"java/lang/Object", "java/lang/Number"}) {
    EXPECT_EQ(toString(registerCodeOf(vm_.method(name, "<init>"))), "0: RegisterFinalizer s0\n1: Return\n");
  }
}

TEST_F(Translation, ASynchronizedMethodUnlocksOnEveryPath) {
  EXPECT_EQ(listing("guarded"), R"(
0: s2 = Move s0
1: MonitorEnter s2
2: s3 = GetField s0 [next]
3: s3 = GetField.int s3 [count]
4: MonitorExit s2
5: Return.int s3
6: s4 = Move s3
7: s3 = Invoke.int s1 [virtual hashCode]
8: MonitorExit s2
9: Return.int s3
10: MonitorExit s2
11: Throw s3
catch java/lang/NullPointerException in 2..3: s3 -> 6
catch all in 2..3: s3 -> 10
catch all in 7..7: s3 -> 10
)");
}

TEST_F(Translation, APolymorphicCallGetsAnAppendix) {
  EXPECT_EQ(listing("exact"), R"(
0: Branch s0 == null -> 4
1: s1 = LoadAppendix [invokeExact]
2: s1 = Invoke.int s0, 2L, s1 [dynamic invokeExact]
3: Return.int s1
4: Throw null
)");
}

TEST_F(Translation, ASwitchKeepsItsKeys) {
  EXPECT_EQ(listing("sparse"), R"(
0: Switch.int s0 -5 -> 1, 1000 -> 2, else -> 3
1: Return.int 1
2: Return.int 2
3: Return.int 3
)");
}

TEST_F(Translation, LivenessFollowsLoops) {
  EXPECT_THAT(live("sum", 0, &Liveness::forEachLiveBefore), ElementsAre("r0"));
  EXPECT_THAT(live("sum", 6, &Liveness::forEachLiveBefore), ElementsAre("r0", "l1", "i2", "l3"));
  EXPECT_THAT(live("sum", 9, &Liveness::forEachLiveBefore), ElementsAre("l1"));
}

TEST_F(Translation, LivenessFollowsHandlers) {
  EXPECT_THAT(live("guarded", 3, &Liveness::forEachLiveBefore), ElementsAre("r1", "r2", "r3"));
  EXPECT_THAT(live("guarded", 3, &Liveness::forEachLiveAcross), ElementsAre("r1", "r2"));
  EXPECT_THAT(live("guarded", 7, &Liveness::forEachLiveAcross), ElementsAre("r2"));
}

TEST_F(Translation, EveryMethodOfTheBaseModuleHasSoundCode) {
  const Handle mirrors(vm_.thread(), vm_.call(vm_.method("BaseClasses", "load")).asObject());
  size_t translated = 0;
  for (const Ref mirror : mirrors.array()->elements<Ref>()) {
    for (Method& method : classOfMirror(decode(mirror)).methods) {
      if (!method.bytecode.empty()) {
        const RegisterCode& code = registerCodeOf(method);
        ASSERT_FALSE(code.instructions.back().fallsThrough()) << method.externalName();
        ASSERT_TRUE(Liveness::kindsAgree(code)) << method.externalName() << "\n" << toString(code);
        translated++;
      }
    }
  }
  EXPECT_GT(translated, 40'000U);
}

}  // namespace
}  // namespace shunt
