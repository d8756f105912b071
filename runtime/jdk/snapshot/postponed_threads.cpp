#include "runtime/jdk/snapshot/postponed_threads.h"

#include <array>
#include <span>

#include "runtime/jdk/threads/java_threads.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/loader.h"
#include "runtime/support/snapshot_state.h"

namespace shunt::snapshot {
namespace {

// The reference handler, the finalizer and the common cleaner. Any other would mean that the warm-up did too much.
constexpr size_t kLibraryThreads = 3;

SHUNT_SNAPSHOT_STATE std::array<Ref*, kLibraryThreads> cells{};
SHUNT_SNAPSHOT_STATE size_t count = 0;

}  // namespace

void postponeThread(Thread& thread, Object* javaThread) {
  if (count == cells.size()) {
    throwNew(thread, "java/lang/InternalError", "a snapshot cannot hold another thread");
  }
  cells[count++] = Loader::boot().newCell(javaThread);
}

void startPostponedThreads(Thread& thread) {
  for (Ref* cell : std::span(cells).first(count)) {
    startJavaThread(thread, Handle(cell));
  }
}

}  // namespace shunt::snapshot
