#pragma once

#include <atomic>
#include <bit>
#include <cstring>

#include "runtime/heap/copy_buffer.h"
#include "runtime/heap/references.h"
#include "runtime/heap/tracing.h"

// A copied object's mark word says kForwarded, and its class word is the reference to the copy. Only the worker that
// has made a copy looks into it; the others need just its address. So the header is accessed without any ordering.
namespace shunt {

// What the workers of a young collection have in common.
struct Evacuation {
  // Eden and the occupied survivor space, as a range of references.
  uint32_t firstCondemned;
  uint32_t condemnedCount;
  uint32_t promotionAge;
  ReferenceProcessor references;
  CopyRoom survivorRoom;
  CopyRoom oldRoom;
};

// A worker of the young collector. Its items are fields that refer to condemned objects; each comes up once at most.
// Its ranges are either cards of the old space as it was, or the rest of a long array that has been copied.
class Evacuator : public WorkerBase<Evacuator, Ref*> {
 public:
  Evacuator(uint32_t member, Evacuation& evacuation)
      : member_(member),
        firstCondemned_(evacuation.firstCondemned),
        condemnedCount_(evacuation.condemnedCount),
        promotionAgeBits_(evacuation.promotionAge << mark::kAgeShift),
        survivorBuffer_(evacuation.survivorRoom),
        oldBuffer_(evacuation.oldRoom),
        references_(evacuation.references) {}

  [[gnu::always_inline]] void reach(Ref& field) {
    if (isCondemned(field)) {
      work.push(&field);
    }
  }
  void reachReferent(Object* reference);

  template <bool IsAlone>
  [[gnu::always_inline]] void follow(Ref* field) {
    *field = evacuate<IsAlone>(decode(*field));
    rememberIfYoung(*field);
  }

  void scanRange(AddressRange range);

  // The next three are for a worker that is alone.
  void updateRoot(Ref& root);
  // Whether the cell's object survives, as far as is known yet.
  bool followIfCopied(Ref& cell) const;
  void retireBuffers();

  // The cards of young fields are never read, so there is no need to ask where the field is.
  static void rememberIfYoung(Ref& field) {
    if (generations.isYoung(field)) {
      std::atomic_ref(cardOf(&field)).store(kDirtyCard, std::memory_order_relaxed);
    }
  }

 private:
  // Between the claim of an object and the choice of its new place.
  static constexpr Object kClaimed{.markWord = mark::kForwarded, .classWord = 0};

  static bool isForwarded(Object header) { return (header.markWord & mark::kLockMask) == mark::kForwarded; }
  static std::atomic_ref<uint64_t> headerOf(Object* object) { return std::atomic_ref(object->at<uint64_t>(0)); }
  static Object loadHeader(Object* object) {
    return std::bit_cast<Object>(headerOf(object).load(std::memory_order_relaxed));
  }
  static Ref awaitForwarding(Object* object);

  static bool claim(Object* object, Object header) {
    auto expected = std::bit_cast<uint64_t>(header);
    return headerOf(object).compare_exchange_strong(expected, std::bit_cast<uint64_t>(kClaimed),
                                                    std::memory_order_relaxed);
  }

  // Most objects are a few words long, and a call costs more than copying them.
  static void copyBody(Object* copy, Object* object, size_t size) {
    constexpr size_t kLargestInlineCopy = 64;
    if (size > kLargestInlineCopy) {
      std::memcpy(copy + 1, object + 1, size - kObjectHeaderSize);
      return;
    }
#pragma clang loop vectorize(disable) unroll(disable)
    for (size_t offset = kObjectHeaderSize; offset < size; offset += sizeof(uint64_t)) {
      copy->at<uint64_t>(offset) = object->at<uint64_t>(offset);
    }
  }

  bool isCondemned(Ref ref) const { return static_cast<uint32_t>(ref) - firstCondemned_ < condemnedCount_; }

  // Copies the object unless that has been done, and reaches the fields of the copy.
  template <bool IsAlone>
  [[gnu::always_inline]] Ref evacuate(Object* object) {
    const Object header = loadHeader(object);
    if (isForwarded(header)) {
      return IsAlone || header.classWord != kClaimed.classWord ? Ref{header.classWord} : awaitForwarding(object);
    }
    if (!IsAlone && !claim(object, header)) [[unlikely]] {
      return awaitForwarding(object);
    }
    const Class& klass = header.klass();
    const size_t size = sizeOfObject(object, klass);
    Object* copy = placeCopy(header, size);
    const Object forwarding{.markWord = mark::kForwarded, .classWord = static_cast<uint32_t>(encode(copy))};
    headerOf(object).store(std::bit_cast<uint64_t>(forwarding), std::memory_order_relaxed);
    copyBody(copy, object, size);
    reachFields(copy, klass);
    return Ref{forwarding.classWord};
  }

  // Finds room, and writes the header.
  [[gnu::always_inline]] Object* placeCopy(Object header, size_t size) {
    if ((header.markWord & mark::kAgeMask) < promotionAgeBits_) {
      if (const uintptr_t address = survivorBuffer_.allocate(size)) [[likely]] {
        header.markWord += 1U << mark::kAgeShift;
        return new (pointerAt<void>(address)) Object(header);
      }
      // If not even a small object fits, there is no use in asking again.
      if (size <= kCardSize) {
        promotionAgeBits_ = 0;
      }
    }
    const uintptr_t address = oldBuffer_.allocate(size);
    generations.recordOldObject(address, size);
    return new (pointerAt<void>(address)) Object(header);
  }

  void scanCards(AddressRange range);
  void scanCard(AddressRange card);
  void scanFieldsWithin(AddressRange card, Object* object);

  uint32_t member_;
  uint32_t firstCondemned_;
  uint32_t condemnedCount_;
  uint32_t promotionAgeBits_;
  CopyBuffer survivorBuffer_;
  CopyBuffer oldBuffer_;
  ReferenceProcessor& references_;
};

}  // namespace shunt
