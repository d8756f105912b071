#include <vector>

#include "runtime/heap/collectors.h"
#include "runtime/heap/compaction.h"
#include "runtime/heap/generations.h"
#include "runtime/heap/live_map.h"
#include "runtime/heap/realm_tracing.h"
#include "runtime/heap/root_scan.h"
#include "runtime/heap/tracing.h"

// Marks, works out from the marks where everything goes, then updates and moves the objects in one pass.
namespace shunt {
namespace {

// Its items are objects that were unmarked when they were reached. Its ranges are the rests of long arrays.
class Marker : public WorkerBase<Marker, Ref> {
 public:
  Marker(uint32_t member, LiveMap& live, ReferenceProcessor& references)
      : member_(member), live_(live), references_(references) {}

  [[gnu::always_inline]] void reach(Ref ref) {
    if (ref != Ref::Null && !live_.isMarked(ref)) {
      work.push(ref);
    }
  }

  [[gnu::noinline]] void reachReferent(Object* reference) {
    const Ref referent = referenceReferent.of<Ref>(reference);
    if (referent != Ref::Null && !live_.isMarked(referent) && !references_.discover(member_, reference)) {
      work.push(referent);
    }
  }

  template <bool IsAlone>
  [[gnu::always_inline]] void follow(Ref ref) {
    Object* object = decode(ref);
    const Class& klass = object->klass();
    if (live_.mark<IsAlone>(ref, sizeOfObject(object, klass))) {
      if (mayLeadToRealm(klass)) [[unlikely]] {
        reachRealms(object);
      }
      reachFields(object, klass);
    }
  }

  [[gnu::noinline]] void scanRange(AddressRange range) { scanRun(range); }

 private:
  [[gnu::noinline]] void reachRealms(Object* object) {
    reachRealmsOf(object, [this](Ref& cell) { reach(cell); });
  }

  uint32_t member_;
  LiveMap& live_;
  ReferenceProcessor& references_;
};

class FullCollector final : public Tracer {
 public:
  FullCollector(SoftPolicy softPolicy, Help help)
      : help_(help), references_(softPolicy), tracing_(help, live_, references_) {}

  void collect() {
    markFromRoots();
    unloadUnreachedRealms();
    Compaction compaction(live_);
    updateRoots(compaction);
    compaction.moveObjects(help_);
  }

  bool retainIfReached(Ref& field) override { return live_.isMarked(field); }

  void retain(Ref& field) override {
    tracing_.leader().reach(field);
    tracing_.complete();
  }

 private:
  // The value is kept as well, so that a cell that is reported twice is still moved once.
  struct Root {
    Ref* cell;
    Ref value;
  };

  void markFromRoots() {
    Marker& leader = tracing_.leader();
    forEachStrongRoot([&](Ref& cell) {
      if (cell != Ref::Null) {
        roots_.push_back({.cell = &cell, .value = cell});
        leader.reach(cell);
      }
    });
    reachRootRealms([&](Ref& cell) { leader.reach(cell); });
    tracing_.complete();
    reachRealmsOfGuesses([&](Ref object) { return live_.isMarked(object); }, [&](Ref& cell) { leader.reach(cell); });
    tracing_.complete();
    references_.process(*this);
    roots_.push_back({.cell = &pendingReferencesCell(), .value = pendingReferencesCell()});
  }

  void updateRoots(const Compaction& compaction) {
    for (Root& root : roots_) {
      compaction.update(root.value);
      *root.cell = root.value;
    }
    Realm::forEach([&](Realm& realm) { realm.forEachCell([&](Ref& cell) { compaction.update(cell); }); });
    const auto survives = [&](Ref& cell) {
      if (!live_.isMarked(cell)) {
        return false;
      }
      compaction.update(cell);
      return true;
    };
    sweepWeakCells(survives);
    // In this order, because the young strings join the old ones.
    sweepOldStrings(survives);
    sweepYoungStrings(survives);
  }

  Help help_;
  LiveMap live_{generations.reserved(), {.begin = generations.old.begin(), .size = generations.old.used()}};
  ReferenceProcessor references_;
  Tracing<Marker> tracing_;
  std::vector<Root> roots_;
};

}  // namespace

void collectAllGenerations(SoftPolicy softPolicy, Help help) {
  FullCollector(softPolicy, help).collect();
}

}  // namespace shunt
