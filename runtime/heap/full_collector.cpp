#include <algorithm>
#include <cstring>
#include <vector>

#include "runtime/heap/collectors.h"
#include "runtime/heap/generations.h"
#include "runtime/heap/live_map.h"
#include "runtime/heap/object_layout.h"
#include "runtime/heap/realm_tracing.h"
#include "runtime/heap/root_scan.h"
#include "runtime/heap/work_list.h"

// Marks, works out from the marks where everything goes, then updates and moves the objects in one pass.
namespace shunt {
namespace {

class FullCollector final : public Tracer {
 public:
  explicit FullCollector(SoftPolicy softPolicy) : references_(softPolicy) {}

  void collect() {
    markFromRoots();
    unloadUnreachedRealms();
    const uintptr_t newTop = planMoves();
    updateRoots();
    for (const Space* space : generations.spaces()) {
      slide(*space);
    }
    finish(newTop);
  }

  bool retainIfReached(Ref& field) override { return live_.isMarked(field); }

  void retain(Ref& field) override {
    mark(field);
    scanMarked();
  }

 private:
  // The value is kept as well, so that a cell that is reported twice is still moved once.
  struct Root {
    Ref* cell;
    Ref value;
  };

  void markFromRoots() {
    forEachStrongRoot([this](Ref& cell) {
      if (cell != Ref::Null) {
        roots_.push_back({.cell = &cell, .value = cell});
        mark(cell);
      }
    });
    reachRootRealms([this](Ref& cell) { mark(cell); });
    scanMarked();
    references_.process(*this);
    roots_.push_back({.cell = &pendingReferencesCell(), .value = pendingReferencesCell()});
  }

  [[gnu::always_inline]] void mark(Ref ref) {
    if (ref != Ref::Null && !live_.isMarked(ref)) {
      live_.markStart(ref);
      unscanned_.push(ref);
    }
  }

  [[gnu::noinline]] void markReferent(Object* reference) {
    const Ref referent = referenceReferent.of<Ref>(reference);
    if (referent != Ref::Null && !live_.isMarked(referent) && !references_.discover(reference)) {
      mark(referent);
    }
  }

  [[gnu::noinline]] void markRealmsOf(Object* object) {
    reachRealmsOf(object, [this](Ref& cell) { mark(cell); });
  }

  void scanMarked() {
    while (!unscanned_.isEmpty()) {
      const Ref ref = unscanned_.pop();
      Object* object = decode(ref);
      const Class& klass = object->klass();
      live_.markExtent(ref, sizeOfObject(object, klass));
      if (mayLeadToRealm(klass)) [[unlikely]] {
        markRealmsOf(object);
      }
      forEachField(
          object, klass, [this](Ref field) { mark(field); }, [this](Object* reference) { markReferent(reference); });
    }
  }

  uintptr_t planMoves() {
    const Space& old = generations.old;
    firstMoving_ = encode(pointerAt<Object>(live_.nextDead(old.begin(), old.top())));
    uintptr_t destination = old.begin();
    for (const Space* space : generations.spaces()) {
      destination = live_.planMove(*space, destination);
    }
    return destination;
  }

  void update(Ref& field) const {
    if (field >= firstMoving_) {
      field = live_.destinationOf(field);
    }
  }

  void updateRoots() {
    for (Root& root : roots_) {
      update(root.value);
      *root.cell = root.value;
    }
    Realm::forEach([this](Realm& realm) { realm.forEachCell([this](Ref& cell) { update(cell); }); });
    const auto survives = [this](Ref& cell) {
      if (!live_.isMarked(cell)) {
        return false;
      }
      update(cell);
      return true;
    };
    sweepWeakCells(survives);
    // In this order, because the young strings join the old ones.
    sweepOldStrings(survives);
    sweepYoungStrings(survives);
  }

  void slide(const Space& space) {
    const uintptr_t top = space.top();
    for (uintptr_t begin = live_.nextLive(space.begin(), top); begin < top;) {
      const uintptr_t end = live_.nextDead(begin, top);
      slideRun({.begin = begin, .size = end - begin});
      begin = live_.nextLive(end, top);
    }
  }

  // Neighbours that all live move as one.
  void slideRun(AddressRange run) {
    const uintptr_t distance = run.begin - destination_;
    for (uintptr_t address = run.begin; address < run.end();) {
      auto* object = pointerAt<Object>(address);
      const Class& klass = object->klass();
      forEachField(
          object, klass, [this](Ref& field) { update(field); },
          [this](Object* reference) { update(referenceReferent.of<Ref>(reference)); });
      const size_t size = sizeOfObject(object, klass);
      if (distance != 0) {
        generations.recordOldObject(address - distance, size);
      }
      address += size;
    }
    if (distance != 0) {
      std::memmove(pointerAt<void>(destination_), pointerAt<void>(run.begin), run.size);
    }
    destination_ += run.size;
  }

  // Nothing is young any more, so every card is clean.
  static void finish(uintptr_t newTop) {
    Space& old = generations.old;
    std::fill_n(&cardOf(pointerAt<void>(old.begin())), alignUp(old.used(), kCardSize) >> kCardShift, 0);
    for (Space* space : generations.spaces()) {
      Generations::vacate(*space, space == &old ? newTop : space->begin());
    }
  }

  LiveMap live_{generations.reserved()};
  std::vector<Root> roots_;
  WorkList<Ref> unscanned_;
  ReferenceProcessor references_;
  Ref firstMoving_ = Ref::Null;  // all below it lives, and stays where it is
  uintptr_t destination_ = generations.old.begin();
};

}  // namespace

void collectAllGenerations(SoftPolicy softPolicy) {
  FullCollector(softPolicy).collect();
}

}  // namespace shunt
