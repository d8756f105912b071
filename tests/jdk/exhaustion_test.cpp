#include <gtest/gtest.h>

#include "tests/harness/child_process.h"

namespace shunt {
namespace {

TEST(Exhaustion, AnOverflowWhileMakingAnotherExceptionIsRecoverable) {
  EXPECT_EQ(harness::runShunt({"natives.Exhaustion", "stack"}).output, "/ by zero\n/ by zero\n");
}

TEST(Exhaustion, AFullHeapStillGivesAnErrorAndTheFirstHasATrace) {
  EXPECT_EQ(harness::runShunt({"-Xmx8m", "natives.Exhaustion", "heap"}).output,
            "Java heap space\nexhaustHeap\nJava heap space\n");
}

}  // namespace
}  // namespace shunt
