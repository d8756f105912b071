#include <gtest/gtest.h>

#include "tests/harness/child_process.h"

namespace shunt {
namespace {

TEST(Exhaustion, AnOverflowWhileMakingAnotherExceptionIsRecoverable) {
  // Compiled frames fill the native stack, on which the VM initialises the exception's class.
  for (const char* mode : {"-Xint", "-Xmixed", "-Xbatch", "-Xcomp"}) {
    EXPECT_EQ(harness::runShunt({mode, "natives.Exhaustion", "stack"}).output, "/ by zero\n/ by zero\n") << mode;
  }
}

TEST(Exhaustion, AFullHeapStillGivesAnErrorAndTheFirstHasATrace) {
  EXPECT_EQ(harness::runShunt({"-Xmx8m", "natives.Exhaustion", "heap"}).output,
            "Java heap space\nexhaustHeap\nJava heap space\n");
}

TEST(Exhaustion, AThreadForWhichNoAddressesAreLeftIsRefused) {
#if __has_feature(address_sanitizer) || !defined(__x86_64__)
  GTEST_SKIP() << "a sanitizer or an emulator needs more addresses than this leaves";
#endif
  const harness::Outcome outcome =
      harness::runCommand({"env", "MALLOC_ARENA_MAX=1", "prlimit", "--as=3000000000", SHUNT_LAUNCHER, "-Xint",
                           "-Xmx16m", "-cp", SHUNT_TEST_CLASSES, "threads.Crowd"});
  EXPECT_TRUE(outcome.output.starts_with("unable to create native thread")) << outcome.errors;
  EXPECT_EQ(outcome.status, 0);
}

}  // namespace
}  // namespace shunt
