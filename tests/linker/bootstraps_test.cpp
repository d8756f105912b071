#include <gtest/gtest.h>

#include "tests/harness/child_process.h"

namespace shunt {
namespace {

constexpr const char* kLinkedByVm = "invokedynamic sites linked by the VM";

// tests/programs compares the same program with HotSpot.
TEST(WellKnownBootstraps, BehaveAsTheLibrarysOwn) {
  const harness::Outcome own = harness::runShunt({"-XX:+PrintStatistics", "Bootstraps"});
  const harness::Outcome library =
      harness::runShunt({"-XX:+PrintStatistics", "-XX:-LinkWellKnownBootstraps", "Bootstraps"});
  EXPECT_EQ(own.output, library.output);
  EXPECT_GT(own.statistic(kLinkedByVm), 70U);
  EXPECT_EQ(library.statistic(kLinkedByVm), 0U);
}

TEST(WellKnownBootstraps, LeaveToTheLibraryWhatDoesNotFitAClassFile) {
  EXPECT_EQ(harness::runShunt({"linker.LongName", "65000"}).output, "linked\n");
  EXPECT_EQ(harness::runShunt({"linker.LongName", "65530"}).output,
            "java.lang.IllegalArgumentException: UTF8 string too large\n");
}

}  // namespace
}  // namespace shunt
