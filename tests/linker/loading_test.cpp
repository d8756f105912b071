#include <gmock/gmock.h>

#include "tests/harness/child_process.h"

namespace shunt {
namespace {

using harness::runShunt;

TEST(Loading, RacingThreadsAgreeOnOneClass) {
  EXPECT_EQ(runShunt({"linker.Races"}).output, "boot classes: 5\ndefined: 50, refused: 150\n");
}

TEST(Loading, ALoaderMayNotContradictItselfAboutAName) {
  EXPECT_EQ(runShunt({"linker.Misnaming"}).output,
            "java.lang.LinkageError: loader linker.Misnaming$TwoFaced attempted duplicate class definition for "
            "linker.Misnaming$Subject. (linker.Misnaming$Subject is in unnamed module of loader 'app')\n"
            "java.lang.NoClassDefFoundError:  (wrong name: linker/Misnaming$Subject)\n"
            "class linker.Misnaming$Subject\n");
}

TEST(Loading, TheBootLoaderSeesOnlyItsModulesThatAreDefined) {
  EXPECT_EQ(runShunt({"linker.Whereabouts", "java.util.logging.Level", "java.sql.Date", "linker.Shapes"}).output,
            "java.util.logging in java.logging\nno java.sql.Date\nno linker.Shapes\n");
  EXPECT_EQ(runShunt({"--limit-modules=java.base", "linker.Whereabouts", "java.util.logging.Level"}).output,
            "no java.util.logging.Level\n");
}

TEST(Loading, TheAppendedPathFeedsTheUnnamedModuleOfTheBootLoader) {
  EXPECT_EQ(runShunt({"-Xbootclasspath/a:" SHUNT_TEST_CLASSES, "linker.Whereabouts", "linker.Shapes"}).output,
            "linker in null\n");
}

TEST(Loading, AClassFromTheSnapshotIsReportedLikeAnyOther) {
  EXPECT_THAT(runShunt({"-Xshare:on", "linker.Announcing", "java.util.Formatter"}).output,
              testing::HasSubstr("[class,load] java.util.Formatter source: jrt:/java.base\n"));
}

TEST(Loading, APatchAddsClassesToABootModule) {
  const std::string patch = "--patch-module=java.logging=" SHUNT_TEST_CLASSES;
  EXPECT_EQ(runShunt({patch, "linker.Whereabouts", "linker.Shapes"}).output, "linker in java.logging\n");
}

}  // namespace
}  // namespace shunt
