#include "runtime/heap/evacuator.h"

#include <algorithm>
#include <climits>
#include <thread>

// Between collections, every old field that refers to a young object lies on a dirty card. A worker cleans a card
// before it scans it, and only the fields found there can make it dirty again.
namespace shunt {
namespace {

// The address of the first dirty card from `begin` on; `end` if there is none before that. It reads a word at a time,
// since nearly all cards are clean, and so a little beyond `end`, where the table goes on.
uintptr_t findDirtyCard(uintptr_t begin, uintptr_t end) {
  for (uintptr_t address = begin; address < end; address += sizeof(uint64_t) * kCardSize) {
    uint64_t cards = 0;
    std::memcpy(&cards, &cardOf(pointerAt<void>(address)), sizeof(cards));
    if (cards != 0) {
      return std::min(address + (std::countr_zero(cards) / CHAR_BIT * kCardSize), end);
    }
  }
  return end;
}

// The card's first object tends to start in the line before it.
void prefetchCard(uintptr_t card) {
  constexpr size_t kCacheLineSize = 64;
  __builtin_prefetch(&generations.ownerOfCard(card));
  for (uintptr_t line = card - kCacheLineSize; line < card + kCardSize; line += kCacheLineSize) {
    __builtin_prefetch(pointerAt<void>(line));
  }
}

}  // namespace

void Evacuator::reachReferent(Object* reference) {
  Ref& referent = referenceReferent.of<Ref>(reference);
  if (isCondemned(referent) && !references_.discover(member_, reference)) {
    work.push(&referent);
  }
}

void Evacuator::updateRoot(Ref& root) {
  if (isCondemned(root)) {
    root = evacuate<true>(decode(root));
  }
}

bool Evacuator::followIfCopied(Ref& cell) const {
  if (!isCondemned(cell)) {
    return true;
  }
  const Object header = *decode(cell);
  if (isForwarded(header)) {
    cell = Ref{header.classWord};
  }
  return isForwarded(header);
}

void Evacuator::retireBuffers() {
  survivorBuffer_.retire();
  oldBuffer_.retire();
}

// The worker that has claimed it is a few instructions from the end, unless it has lost its processor.
Ref Evacuator::awaitForwarding(Object* object) {
  while (loadHeader(object).classWord == kClaimed.classWord) {
    std::this_thread::yield();
  }
  return Ref{loadHeader(object).classWord};
}

// The old space's own top stays as it was until the collection ends.
void Evacuator::scanRange(AddressRange range) {
  if (range.begin < generations.old.top()) {
    scanCards(range);
  } else {
    scanRun(range);
  }
}

void Evacuator::scanCards(AddressRange range) {
  const uintptr_t card = findDirtyCard(range.begin, range.end());
  if (card == range.end()) {
    return;
  }
  const uintptr_t nextCard = findDirtyCard(card + kCardSize, range.end());
  prefetchCard(nextCard);
  work.pushRange(nextCard, range.end());
  const size_t size = std::min(kCardSize, range.end() - card);
  // A card that is only partly filled stays dirty, since this collection may promote objects into it.
  if (size == kCardSize) {
    cardOf(pointerAt<void>(card)) = 0;
  }
  scanCard({.begin = card, .size = size});
}

void Evacuator::scanCard(AddressRange card) {
  for (uintptr_t address = addressOf(decode(generations.ownerOfCard(card.begin))); address < card.end();) {
    auto* object = pointerAt<Object>(address);
    if (object->classWord == 0) [[unlikely]] {
      address += kObjectAlignment;  // a gap
      continue;
    }
    scanFieldsWithin(card, object);
    address += sizeOfObject(object, object->klass());
  }
}

void Evacuator::scanFieldsWithin(AddressRange card, Object* object) {
  forEachField(
      object, object->klass(),
      [&](Ref& field) {
        if (card.contains(addressOf(&field))) {
          reach(field);
        }
      },
      [&](Object* reference) {
        if (card.contains(addressOf(reference) + referenceReferent.offset())) {
          reachReferent(reference);
        }
      },
      [&](std::span<Ref> run) {
        const uintptr_t end = std::min(addressOf(run.data()) + run.size_bytes(), card.end());
        for (uintptr_t field = std::max(addressOf(run.data()), card.begin); field < end; field += sizeof(Ref)) {
          reach(*pointerAt<Ref>(field));
        }
      });
}

}  // namespace shunt
