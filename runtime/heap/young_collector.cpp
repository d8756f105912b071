#include <algorithm>

#include "runtime/heap/collectors.h"
#include "runtime/heap/evacuator.h"
#include "runtime/heap/generations.h"
#include "runtime/heap/root_scan.h"
#include "runtime/model/realm.h"

namespace shunt {
namespace {

Evacuation planEvacuation(SoftPolicy softPolicy, uint32_t promotionAge) {
  const Space& eden = generations.eden;
  const Space& survivors = generations.survivors();
  const Space& emptySurvivors = generations.emptySurvivors();
  const Space& old = generations.old;
  const uintptr_t begin = std::min(eden.begin(), survivors.begin());
  const uintptr_t end = std::max(eden.top(), survivors.top());
  return {.firstCondemned = static_cast<uint32_t>(begin >> kRefShift),
          .condemnedCount = static_cast<uint32_t>((end - begin) >> kRefShift),
          .promotionAge = promotionAge,
          .references = ReferenceProcessor(softPolicy),
          .survivorRoom = {.top = emptySurvivors.begin(), .limit = emptySurvivors.limit(), .isOld = false},
          .oldRoom = {.top = old.top(), .limit = old.reserved().end(), .isOld = true}};
}

class YoungCollector final : public Tracer {
 public:
  YoungCollector(SoftPolicy softPolicy, uint32_t promotionAge, Help help)
      : evacuation_(planEvacuation(softPolicy, promotionAge)), tracing_(help, evacuation_) {}

  void collect() {
    forEachStrongRoot([this](Ref& root) { leader_.updateRoot(root); });
    // Only a full collection unloads classes. A cell that is null may yet be given its object.
    Realm::forEachYoungCell([this](Ref& cell) {
      leader_.updateRoot(cell);
      return cell != Ref::Null && !generations.isYoung(cell);
    });
    leader_.work.pushRange(generations.old.begin(), generations.old.top());
    tracing_.complete();
    evacuation_.references.process(*this);

    const auto survives = [this](Ref& cell) { return leader_.followIfCopied(cell); };
    sweepWeakCells(survives);
    sweepYoungStrings(survives);
    finish();
  }

  bool retainIfReached(Ref& field) override {
    const bool isReached = leader_.followIfCopied(field);
    Evacuator::rememberIfYoung(field);
    return isReached;
  }

  void retain(Ref& field) override {
    leader_.reach(field);
    tracing_.complete();
  }

 private:
  void finish() {
    std::ranges::for_each(tracing_.workers(), &Evacuator::retireBuffers);
    Generations::vacate(generations.eden, generations.eden.begin());
    Generations::vacate(generations.survivors(), generations.survivors().begin());
    generations.swapSurvivors();
    generations.survivors().setTop(evacuation_.survivorRoom.top);
    generations.old.setTop(evacuation_.oldRoom.top);
  }

  Evacuation evacuation_;
  Tracing<Evacuator> tracing_;
  Evacuator& leader_ = tracing_.leader();
};

}  // namespace

void collectYoungGeneration(SoftPolicy softPolicy, uint32_t promotionAge, Help help) {
  YoungCollector(softPolicy, promotionAge, help).collect();
}

}  // namespace shunt
