// No emulator shows a missing barrier, so these tests read the code that Java methods compile to.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/auxv.h>

#include "jit/code/code_cache.h"
#include "jit/pipeline.h"
#include "tests/harness/embedded_vm.h"
#include "tests/jit/listing.h"

namespace shunt::jit {
namespace {

using Words = std::vector<std::string>;

struct Expectation {
  const char* method;
  Words ordering;  // how its ordering instructions begin
};

#ifdef __aarch64__
constexpr std::array kOrderingInstructions{"ldar", "stlr", "ldaxr", "stlxr", "casal", "dmb ishld", "dmb ish"};

std::vector<Expectation> expectations() {
  const bool hasLse = (getauxval(AT_HWCAP) & HWCAP_ATOMICS) != 0;
  return {{"readPlain", {}},
          {"writePlain", {}},
          {"readVolatile", {"ldar"}},
          {"writeVolatile", {"stlr"}},
          {"readVolatileDouble", {"ldar"}},
          {"writeVolatileStatic", {"stlr"}},
          {"publishInField", {"stlr"}},
          {"publishInArray", {"stlr"}},
          {"lock", hasLse ? Words{"casal", "casal"} : Words{"ldaxr", "stlxr", "ldaxr", "stlxr"}},
          {"compareAndSet", hasLse ? Words{"casal"} : Words{"ldaxr", "stlxr"}},
          {"fullFence", {"dmb ish"}},
          {"acquireFence", {"dmb ishld"}},
          {"releaseFence", {"dmb ish"}}};
}
#else
constexpr std::array kOrderingInstructions{"lock add", "lock cmpxchg"};

std::vector<Expectation> expectations() {
  return {{"writePlain", {}},
          {"readVolatile", {}},
          {"writeVolatile", {"lock add"}},
          {"writeVolatileStatic", {"lock add"}},
          {"publishInField", {}},
          {"lock", {"lock cmpxchg", "lock cmpxchg"}},
          {"compareAndSet", {"lock cmpxchg"}},
          {"fullFence", {"lock add"}},
          {"releaseFence", {}}};
}
#endif

std::span<const uint8_t> bytesOf(const CompiledCode& code) {
  size_t size = 0;
  while (findCode(pointerAt<void>(code.begin + size + 1)) == &code) {
    size++;
  }
  return {pointerAt<uint8_t>(code.begin), size};
}

Words orderingIn(const CompiledCode& code) {
  Words found;
  for (const auto& [offset, instruction] : listWithObjdump(bytesOf(code))) {
    const auto* kind =
        std::ranges::find_if(kOrderingInstructions, [&](auto* name) { return instruction.starts_with(name); });
    if (kind != kOrderingInstructions.end()) {
      found.emplace_back(*kind);
    }
  }
  return found;
}

TEST(Barriers, AreInTheCodeOfBothLevels) {
  const harness::InVm vm;
  vm.call(vm.method("jit/Ordered", "runAll"));
  for (const Level level : {Level::Baseline, Level::Optimizing}) {
    for (const auto& [name, ordering] : expectations()) {
      const CompileResult result = compile({.method = &vm.method("jit/Ordered", name), .loop = {}, .level = level});
      ASSERT_NE(result.code, nullptr) << name;
      EXPECT_EQ(orderingIn(*result.code), ordering) << name << " at level " << static_cast<int>(level);
    }
  }
}

#ifdef __x86_64__
TEST(Barriers, KeepALoadFromSinkingIntoItsUse) {
  const harness::InVm vm;
  vm.call(vm.method("jit/Sinking", "runAll"));
  const auto addsFromMemory = [&](const char* name) {
    const CompileResult result =
        compile({.method = &vm.method("jit/Sinking", name), .loop = {}, .level = Level::Optimizing});
    const testing::Matcher<std::string> isFused = testing::ContainsRegex("^add [a-z0-9]+,DWORD PTR");
    return std::ranges::any_of(listWithObjdump(bytesOf(*result.code)),
                               [&](const auto& line) { return isFused.Matches(line.second); });
  };
  EXPECT_TRUE(addsFromMemory("pastStore"));
  EXPECT_FALSE(addsFromMemory("pastReleaseFence"));
  EXPECT_TRUE(addsFromMemory("pastReachabilityFence"));
  EXPECT_FALSE(addsFromMemory("pastReachabilityFenceAndAllocation"));
}
#endif

}  // namespace
}  // namespace shunt::jit
