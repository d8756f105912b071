#include <algorithm>
#include <cstring>

#include "runtime/heap/collectors.h"
#include "runtime/heap/generations.h"
#include "runtime/heap/object_layout.h"
#include "runtime/heap/root_scan.h"
#include "runtime/heap/work_list.h"
#include "runtime/model/realm.h"

// A copied object's mark word says kForwarded, and its class word is the reference to the copy.
// Between collections, every old field that refers to a young object lies on a dirty card.
namespace shunt {
namespace {

constexpr uint32_t kOldestSurvivor = 4;

// An object is promoted once it has survived this many collections.
uint32_t promotionAge = kOldestSurvivor;

// A word at a time, since nearly all cards are clean. It may read a little beyond `end`, where the table goes on.
uint8_t* findDirtyCard(uint8_t* card, uint8_t* end) {
  for (; card < end; card += sizeof(uint64_t)) {
    uint64_t cards = 0;
    std::memcpy(&cards, card, sizeof(cards));
    if (cards != 0) {
      return std::min(card + (std::countr_zero(cards) / 8), end);
    }
  }
  return end;
}

// Most objects are a few words long, and a call costs more than copying them.
void copyObject(uintptr_t to, const Object* from, size_t size) {
  constexpr size_t kLargestInlineCopy = 64;
  if (size > kLargestInlineCopy) {
    std::memcpy(pointerAt<void>(to), from, size);
    return;
  }
  const auto* words = reinterpret_cast<const uint64_t*>(from);
#pragma clang loop vectorize(disable) unroll(disable)
  for (size_t index = 0; index < size / sizeof(uint64_t); index++) {
    pointerAt<uint64_t>(to)[index] = words[index];
  }
}

class YoungCollector final : public Tracer {
 public:
  explicit YoungCollector(SoftPolicy softPolicy) : references_(softPolicy) {
    const Space& eden = generations.eden;
    const Space& survivors = generations.survivors();
    const uintptr_t begin = std::min(eden.begin(), survivors.begin());
    firstCondemned_ = begin >> kRefShift;
    condemnedCount_ = (std::max(eden.top(), survivors.top()) - begin) >> kRefShift;
  }

  void collect() {
    scanDirtyCards();
    forEachStrongRoot([this](Ref& root) { updateRoot(root); });
    // Only a full collection unloads classes. A cell that is null may yet be given its object.
    Realm::forEachYoungCell([this](Ref& cell) {
      updateRoot(cell);
      return cell != Ref::Null && !generations.isYoung(cell);
    });
    drain();
    references_.process(*this);

    const auto survives = [this](Ref& cell) { return followIfCopied(cell); };
    sweepWeakCells(survives);
    sweepYoungStrings(survives);
    finish();
  }

  bool retainIfReached(Ref& field) override {
    const bool isReached = followIfCopied(field);
    rememberIfYoung(field);
    return isReached;
  }

  void retain(Ref& field) override {
    schedule(field);
    drain();
  }

 private:
  bool isCondemned(Ref ref) const { return static_cast<uint32_t>(ref) - firstCondemned_ < condemnedCount_; }
  static bool isCopied(const Object* object) { return (object->markWord & mark::kLockMask) == mark::kForwarded; }

  void updateRoot(Ref& root) {
    if (isCondemned(root)) {
      root = evacuate(root);
    }
  }

  bool followIfCopied(Ref& cell) const {
    if (!isCondemned(cell)) {
      return true;
    }
    const Object* object = decode(cell);
    if (isCopied(object)) {
      cell = Ref{object->classWord};
    }
    return isCopied(object);
  }

  // The cards of young fields are never read, so there is no need to ask where the field is.
  static void rememberIfYoung(Ref& field) {
    if (generations.isYoung(field)) {
      cardOf(&field) = kDirtyCard;
    }
  }

  // Copies the object unless that has been done, and schedules the fields of the copy.
  [[gnu::always_inline]] Ref evacuate(Ref ref) {
    Object* object = decode(ref);
    if (isCopied(object)) {
      return Ref{object->classWord};
    }
    const Class& klass = object->klass();
    const size_t size = sizeOfObject(object, klass);
    uint32_t markWord = object->markWord;
    uintptr_t address = survivorTop_;
    if ((markWord & mark::kAgeMask) < promotionAgeBits_ && address + size <= survivorLimit_) {
      survivorTop_ += size;
      markWord += 1U << mark::kAgeShift;
    } else {
      address = oldTop_;
      oldTop_ += size;
      generations.recordOldObject(address, size);
    }
    copyObject(address, object, size);
    auto* copy = pointerAt<Object>(address);
    copy->markWord = markWord;
    *object = {.markWord = mark::kForwarded, .classWord = static_cast<uint32_t>(encode(copy))};
    forEachField(
        copy, klass, [this](Ref& field) { schedule(field); },
        [this](Object* reference) { scheduleReferent(reference); });
    return encode(copy);
  }

  // Each field comes here once at most.
  [[gnu::always_inline]] void schedule(Ref& field) {
    if (isCondemned(field)) {
      work_.push(&field);
    }
  }

  [[gnu::noinline]] void scheduleReferent(Object* reference) {
    Ref& referent = referenceReferent.of<Ref>(reference);
    if (isCondemned(referent) && !references_.discover(reference)) {
      work_.push(&referent);
    }
  }

  [[gnu::always_inline]] void updateNextField() {
    Ref& field = *work_.pop();
    field = evacuate(field);
    rememberIfYoung(field);
  }

  [[gnu::noinline]] void drain() {
    while (!work_.isEmpty()) {
      updateNextField();
    }
  }

  void scanDirtyCards() {
    const Space& old = generations.old;
    uint8_t* const first = &cardOf(pointerAt<void>(old.begin()));
    uint8_t* const end = first + (alignUp(old.used(), kCardSize) >> kCardShift);
    for (uint8_t* card = findDirtyCard(first, end); card != end; card = findDirtyCard(card + 1, end)) {
      const uintptr_t begin = old.begin() + ((card - first) << kCardShift);
      // A card that is only partly filled stays dirty, since this collection may have promoted objects into it.
      if (begin + kCardSize <= old.top()) {
        *card = 0;
      }
      scanOldRange({.begin = begin, .size = std::min(kCardSize, old.top() - begin)});
      while (work_.hasBacklog()) {
        updateNextField();
      }
    }
  }

  void scanOldRange(AddressRange range) {
    for (uintptr_t address = addressOf(generations.objectCovering(range.begin)); address < range.end();) {
      auto* object = pointerAt<Object>(address);
      scanFieldsWithin(range, object);
      address += sizeOfObject(object, object->klass());
    }
  }

  void scanFieldsWithin(AddressRange range, Object* object) {
    const Class& klass = object->klass();
    for (const uint32_t offset : klass.referenceOffsets) {
      if (range.contains(addressOf(object) + offset)) {
        schedule(object->at<Ref>(offset));
      }
    }
    if (klass.shape == Shape::Reference && range.contains(addressOf(object) + referenceReferent.offset())) {
      scheduleReferent(object);
    }
    const std::span<Ref> run = referenceRun(object, klass);
    const uintptr_t end = std::min(addressOf(run.data()) + run.size_bytes(), range.end());
    for (uintptr_t field = std::max(addressOf(run.data()), range.begin); field < end; field += sizeof(Ref)) {
      schedule(*pointerAt<Ref>(field));
    }
  }

  void finish() const {
    Generations::vacate(generations.eden, generations.eden.begin());
    Generations::vacate(generations.survivors(), generations.survivors().begin());
    generations.swapSurvivors();
    Space& survivors = generations.survivors();
    survivors.setTop(survivorTop_);
    generations.old.setTop(oldTop_);
    // When survivors crowd their space, copying them again would push out younger ones, which are likelier to die.
    promotionAge = survivors.used() > survivors.capacity() / 2 ? 1 : std::min(promotionAge + 1, kOldestSurvivor);
  }

  // Eden and the occupied survivor space, as a range of references.
  uint32_t firstCondemned_;
  uint32_t condemnedCount_;
  uint32_t promotionAgeBits_ = promotionAge << mark::kAgeShift;
  uintptr_t survivorTop_ = generations.emptySurvivors().begin();
  uintptr_t survivorLimit_ = generations.emptySurvivors().limit();
  uintptr_t oldTop_ = generations.old.top();
  WorkList<Ref*> work_;
  ReferenceProcessor references_;
};

}  // namespace

void collectYoungGeneration(SoftPolicy softPolicy) {
  YoungCollector(softPolicy).collect();
}

}  // namespace shunt
