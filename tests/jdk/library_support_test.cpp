// What the JDK's libraries and classes need from the VM is all there, or refuses by name.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <set>
#include <sstream>
#include <string>

#include "runtime/jdk/builtins/builtins.h"
#include "runtime/linker/loading.h"
#include "tests/harness/child_process.h"
#include "tests/harness/embedded_vm.h"

extern "C" int jio_snprintf(char* buffer, size_t size, const char* format, ...);
extern "C" int JVM_FindSignal(const char* name);
extern "C" intptr_t JVM_DumpDynamicArchive();

namespace shunt {
namespace {

using harness::InVm;
using harness::runShunt;
using testing::HasSubstr;

// The VM's functions among the dynamic symbols of the libraries.
std::set<std::string> vmSymbols(const std::string& selection, const std::vector<std::string>& libraries) {
  std::vector<std::string> command{"nm", "--dynamic", "--just-symbols", selection};
  command.insert(command.end(), libraries.begin(), libraries.end());
  const harness::Outcome listing = harness::runCommand(command);
  EXPECT_EQ(listing.status, 0) << listing.errors;

  std::set<std::string> names;
  std::istringstream lines(listing.output);
  for (std::string symbol; std::getline(lines, symbol);) {
    if (symbol.starts_with("JVM_") || symbol.starts_with("jio_")) {
      names.insert(symbol.substr(0, symbol.find('@')));
    }
  }
  return names;
}

// The VM may export more, for the libraries of other updates of the JDK.
TEST(Exports, IncludeAllThatTheLibrariesImport) {
  std::vector<std::string> libraries;
  for (const auto& entry : std::filesystem::directory_iterator(SHUNT_HOST_JDK "/lib")) {
    if (entry.path().extension() == ".so" && entry.exists()) {
      libraries.push_back(entry.path());
    }
  }
  std::set<std::string> missing = vmSymbols("--undefined-only", libraries);
  ASSERT_THAT(missing, testing::Contains("JVM_ArrayCopy"));

  for (const std::string& name : vmSymbols("--defined-only", {SHUNT_JDK "/lib/server/libjvm.so"})) {
    missing.erase(name);
  }

  EXPECT_THAT(missing, testing::IsEmpty());
}

TEST(Exports, AnUnsupportedOneThrowsItsName) {
  const InVm vm;
  const std::string thrown = vm.thrownBy([&] {
    JVM_DumpDynamicArchive();
    rethrowPending(vm.thread());
  });
  EXPECT_EQ(thrown, "java.lang.UnsupportedOperationException: Shunt does not support JVM_DumpDynamicArchive");
}

TEST(Exports, FormattingReportsTruncation) {
  std::array<char, 4> buffer{};
  EXPECT_EQ(jio_snprintf(buffer.data(), buffer.size(), "%d", 123), 3);
  EXPECT_EQ(jio_snprintf(buffer.data(), buffer.size(), "%d", 4567), -1);
  EXPECT_STREQ(buffer.data(), "456");
  EXPECT_EQ(jio_snprintf(buffer.data(), 0, "%d", 8), -1);
}

std::multiset<std::string> nativeMethodsOf(const InVm& vm, const char* className) {
  std::multiset<std::string> names;
  for (const Method& method : loadClass(vm.thread(), Loader::boot(), className).methods) {
    if (method.access.isNative()) {
      names.emplace(method.name->view());
    }
  }
  return names;
}

std::multiset<std::string> builtinsOf(std::string_view className) {
  std::multiset<std::string> names;
  for (const auto table : {objectBuiltins(), systemBuiltins(), unsafeBuiltins(), methodHandleBuiltins()}) {
    for (const BuiltinEntry& entry : table) {
      if (entry.className == className) {
        names.emplace(entry.name);
      }
    }
  }
  return names;
}

TEST(Builtins, CoverTheClassesThatNoLibraryServes) {
  const InVm vm;
  for (const char* name : {"java/lang/Object", "jdk/internal/misc/Unsafe", "java/lang/invoke/MethodHandleNatives",
                           "jdk/internal/perf/Perf", "jdk/internal/misc/ScopedMemoryAccess",
                           "jdk/internal/vm/vector/VectorSupport", "jdk/internal/invoke/NativeEntryPoint"}) {
    EXPECT_THAT(builtinsOf(name), testing::ContainerEq(nativeMethodsOf(vm, name))) << name;
  }
}

TEST(Builtins, AnUnsupportedOneThrowsItsName) {
  const InVm vm;
  Method& detach = vm.method("jdk/internal/perf/Perf", "detach");
  const Handle perf = vm.instantiate("jdk/internal/perf/Perf");
  const std::array arguments{perf.slot(), Slot::of(nullptr)};
  EXPECT_THAT(vm.thrownBy([&] { callMethod(vm.thread(), detach, arguments); }),
              HasSubstr("Shunt does not support void jdk.internal.perf.Perf.detach(java.nio.ByteBuffer)"));
}

TEST(Signals, ReachTheirJavaHandler) {
  const harness::Outcome outcome = runShunt({"Signalled", "handled", "USR1"});
  EXPECT_EQ(outcome.output, "true\nSIGUSR1\nhook\n");
  EXPECT_EQ(outcome.status, 0);
}

TEST(Signals, HaveTheirOlderNamesToo) {
  EXPECT_EQ(JVM_FindSignal("CLD"), SIGCHLD);
  EXPECT_EQ(JVM_FindSignal("IO"), SIGIO);
  EXPECT_EQ(JVM_FindSignal("POLL"), SIGIO);
}

TEST(Signals, TerminationRunsTheShutdownHooks) {
  const harness::Outcome outcome = runShunt({"Signalled", "unhandled", "TERM"});
  EXPECT_EQ(outcome.output, "hook\n");
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
}

TEST(Signals, UnknownAndReservedOnesAreRefused) {
  EXPECT_THAT(runShunt({"Signalled", "handled", "NOSUCH"}).errors, HasSubstr("Unknown signal: NOSUCH"));
  EXPECT_THAT(runShunt({"Signalled", "handled", "SEGV"}).errors, HasSubstr("Signal already used by VM or OS"));
}

TEST(DeprecatedFeatures, ASecurityManagerGuardsPackages) {
  EXPECT_EQ(harness::runShunt({"linker.Confinement"}).output, "class java.util.zip.Adler32\nno java.util.zip\n");
}

TEST(DeprecatedFeatures, ThreadsCanBeStoppedAndSuspended) {
  for (const char* mode : {"-Xint", "-Xmixed"}) {
    EXPECT_EQ(harness::runShunt({mode, "threads.Stopping"}).output,
              "spinning\nsleeping\nparked\nwaiting\nblock\nmethod\ntry\nsuspended\nitself\n")
        << mode;
  }
}

}  // namespace
}  // namespace shunt
