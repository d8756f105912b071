#include "tools/vm/explain/explain.h"

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <stdexcept>

#include "runtime/heap/collection.h"
#include "runtime/jdk/boot/boot.h"
#include "runtime/model/known.h"
#include "runtime/model/loader.h"
#include "runtime/threads/safepoint.h"
#include "tools/vm/explain/class_report.h"
#include "tools/vm/explain/class_search.h"
#include "tools/vm/explain/line_watcher.h"

namespace shunt {
namespace explain {
namespace {

constinit KnownField launchedClass{"sun/launcher/LauncherHelper", "appClass", "Ljava/lang/Class;"};

// Never destroyed, since other threads run on while the process exits.
LineWatcher* watcher = nullptr;

// The launcher sets this property to the main class and its arguments.
bool hasProgram() {
  return currentLaunch().findProperty("sun.java.command") != nullptr;
}

// Then the launcher has said why, and advice about the program would only mislead.
bool hasLaunchFailed() {
  const Class* launcher = Loader::boot().findClass(launchedClass.className);
  return launcher != nullptr && launchedClass.objectOf(launcher->mirror()) == nullptr;
}

void printClasses(std::string_view advice) {
  for (Class* klass : findLoadedClasses(options.explainClass, advice)) {
    print(describeClass(*klass, options.explainCode));
  }
}

// What could not be explained makes the process fail, whatever the program's own status. This may run inside exit,
// which must not be called twice.
void explainOrFail(FunctionRef<void()> action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "explain: %s\n", error.what());
    std::quick_exit(EXIT_FAILURE);
  }
}

void explainAtExit() {
  const Thread* thread = Thread::current();
  const bool isInJava = thread != nullptr && thread->state == ThreadState::InJava;
  const std::unique_lock<std::mutex> objectsStay = isInJava ? std::unique_lock<std::mutex>() : holdOffSafepoints();
  if (hasLaunchFailed()) {
    return;
  }
  explainOrFail([] {
    if (watcher != nullptr) {
      watcher->atExit();
    }
    if (!options.explainClass.empty()) {
      printClasses("--no-run loads a class that the program does not use, by its full name.");
    }
  });
}

}  // namespace
}  // namespace explain

void applyExplainOptions(Options& values) {
  if (!values.explainFile.empty()) {
    values.tieredStopAtLevel = 0;
  }
  if (!values.explainFile.empty() || !values.explainClass.empty()) {
    values.classUnloading = false;
  }
}

void startExplaining(Thread& thread) {
  using namespace explain;
  if (options.explainClass.empty() && options.explainFile.empty()) {
    return;
  }
  if (!options.explainFile.empty()) {
    explainOrFail([] { watcher = new LineWatcher(); });
    bytecodeObserver = watcher;
    collectionObserver = [](bool wasFull) { watcher->afterCollection(wasFull); };
  } else if (!hasProgram()) {
    explainOrFail([&] {
      loadNamedClass(thread, options.explainClass);
      printClasses("Give its full name, as in p.Outer.Inner, and its class path: -- -cp FOLDER.");
    });
    std::quick_exit(EXIT_SUCCESS);
  }
  std::atexit(explainAtExit);
}

}  // namespace shunt
