// The Java programs hold the assertions.

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/harness/child_process.h"

namespace shunt {
namespace {

void expectSuccess(const std::vector<std::string>& arguments) {
  const harness::Outcome outcome = harness::runShunt(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
}

TEST(Beans, DescribeInterpretedThreads) {
  expectSuccess({"-Xint", "tooling.ThreadBeans"});
}

TEST(Beans, DescribeCompiledThreads) {
  expectSuccess({"-Xcomp", "-XX:CompileOnly=tooling/*", "tooling.ThreadBeans"});
}

TEST(Beans, DescribeThreadsWhileObjectsMove) {
  expectSuccess({"-Xint", "-XX:+StressGC", "-XX:StressInterval=50", "tooling.ThreadBeans"});
}

TEST(Beans, DescribeMemoryAndCollections) {
  expectSuccess({"tooling.MemoryBeans"});
}

TEST(Beans, AreAllReadableThroughThePlatformServer) {
  expectSuccess({"-Xmx64m", "-XX:Dispatch=mono", "-Xbatch", "tooling.PlatformBeans"});
}

TEST(Beans, AreServedOverJmx) {
  expectSuccess({"-Dcom.sun.management.jmxremote", "-Djava.rmi.server.hostname=127.0.0.1",
                 "--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED", "tooling.JmxClient"});
}

}  // namespace
}  // namespace shunt
