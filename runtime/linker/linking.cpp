// Linking a class (JVMS 5.4). Its layout and tables are complete once it is loaded, so only checks are left.

#include <chrono>

#include "runtime/bytecode/translator.h"
#include "runtime/bytecode/verifier/verifier.h"
#include "runtime/classfile/class_file.h"
#include "runtime/linker/definition.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loader_constraints.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/throwing.h"
#include "runtime/sitelog/events.h"
#include "runtime/support/statistics.h"

namespace shunt {
namespace {

using Clock = std::chrono::steady_clock;

void verify(Thread& thread, Class& klass) {
  const Clock::time_point start = Clock::now();
  Clock::duration loading{};
  const auto load = [&](std::string_view name) -> const Class& {
    const Clock::time_point asked = Clock::now();
    const Class& loaded = loadClass(thread, *klass.loader, name);
    loading += Clock::now() - asked;
    return loaded;
  };
  try {
    verifyClass(klass, load);
  } catch (const MalformedBytecode& error) {
    throwNew(thread, "java/lang/VerifyError", error.what());
  } catch (const ClassFileError& error) {
    throwNew(thread, error.javaClassName(), error.what());
  }
  statistics.classesVerified.add();
  statistics.verifyMicroseconds.add(
      std::chrono::round<std::chrono::microseconds>(Clock::now() - start - loading).count());
  sitelog::logClassStep(sitelog::ClassStep::Verified, klass);
}

// HotSpot does not verify the boot loader's classes, so jars for its path may name classes that are not there.
void verifyIfPossible(Thread& thread, Class& klass) {
  try {
    verify(thread, klass);
  } catch (const JavaThrow&) {
    if (!klass.loader->isBoot() || !isPending(thread, kNoClassDefFoundError)) {
      throw;
    }
    takeException(thread);
  }
}

}  // namespace

// The checks load classes, so they hold no lock. Threads that race each make them, and so does each later attempt at a
// class that has failed.
void linkClass(Thread& thread, Class& klass) {
  if (klass.state.get() != ClassState::Loaded) {
    return;
  }
  checkNativeStack(thread);
  if (klass.super != nullptr) {
    linkClass(thread, *klass.super);
  }
  for (Class* interface : klass.directInterfaces) {
    linkClass(thread, *interface);
  }
  if (klass.needsVerification) {
    verifyIfPossible(thread, klass);
  }
  imposeOverridingConstraints(thread, klass);
  markLinked(klass);
}

}  // namespace shunt
