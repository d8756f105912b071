#include "runtime/heap/roots.h"

#include <mutex>
#include <span>
#include <vector>

#include "runtime/heap/monitor_table.h"
#include "runtime/heap/references.h"
#include "runtime/heap/root_scan.h"
#include "runtime/support/lazy_memory.h"
#include "runtime/threads/safepoint.h"

namespace shunt {
namespace {

// Cells that never move. A free one holds null.
class CellPool {
 public:
  Ref* take(Object* object) {
    const std::scoped_lock lock(mutex_);
    Ref* cell = nullptr;
    if (!free_.empty()) {
      cell = free_.back();
      free_.pop_back();
    } else if (count_ < kCapacity) {
      cell = pointerAt<Ref>(memory_.begin) + count_++;
    } else {
      fatal("there are too many global references");
    }
    *cell = encode(object);
    return cell;
  }

  void giveBack(Ref* cell) {
    const std::scoped_lock lock(mutex_);
    *cell = Ref::Null;
    free_.push_back(cell);
  }

  bool owns(const Ref* cell) const { return memory_.contains(addressOf(cell)); }

  void forEach(RefVisitor visit) {
    const std::scoped_lock lock(mutex_);
    for (Ref& cell : std::span(pointerAt<Ref>(memory_.begin), count_)) {
      if (cell != Ref::Null) {
        visit(cell);
      }
    }
  }

 private:
  static constexpr size_t kCapacity = size_t{1} << 26;

  std::mutex mutex_;
  AddressRange memory_ = reserveAnywhere(kCapacity * sizeof(Ref), "global references");
  size_t count_ = 0;
  std::vector<Ref*> free_;
};

CellPool& poolOf(CellStrength strength) {
  static std::array<CellPool, 2> pools;
  return pools[static_cast<size_t>(strength)];
}

void forEachRootOf(Thread& thread, RefVisitor visit) {
  visit(thread.threadObject);
  visit(thread.asyncException);
  visit(thread.pendingException);
  for (Ref& cell : std::span(thread.handleBase, thread.handleTop)) {
    visit(cell);
  }
  for (Ref& locked : std::span(thread.locks.entries).subspan(1, thread.locks.count)) {
    visit(locked);
  }
  forEachFrameReference(thread, visit);
}

}  // namespace

Ref* newGlobalCell(Object* object, CellStrength strength) {
  return poolOf(strength).take(object);
}

void deleteGlobalCell(Ref* cell) {
  for (const CellStrength strength : {CellStrength::Strong, CellStrength::Weak}) {
    if (isGlobalCell(cell, strength)) {
      poolOf(strength).giveBack(cell);
    }
  }
}

bool isGlobalCell(const Ref* cell, CellStrength strength) {
  return poolOf(strength).owns(cell);
}

void forEachStrongRoot(RefVisitor visit) {
  forEachThread([&](Thread& thread) { forEachRootOf(thread, visit); });
  poolOf(CellStrength::Strong).forEach(visit);
  forEachMonitorObject(visit);
  visit(pendingReferencesCell());
}

void sweepWeakCells(WeakVisitor survives) {
  poolOf(CellStrength::Weak).forEach([&](Ref& cell) {
    if (!survives(cell)) {
      cell = Ref::Null;
    }
  });
}

}  // namespace shunt
