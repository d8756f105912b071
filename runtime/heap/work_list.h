#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/heap/generations.h"

namespace shunt {

// What one member of the crew has yet to trace. An item is an object or a field. Tracing mostly waits for cache misses,
// so the stack of items feeds a short queue, and an item's object is prefetched while the item waits in that.
// A range is memory in which to look for items. It is taken up bit by bit, so that a long one cannot flood the stack.
template <typename Item>
class WorkList {
 public:
  bool isEmpty() const { return stack_.empty() && head_ == tail_ && ranges_.empty(); }
  bool shouldScanRange() const { return !ranges_.empty() && stack_.size() < 2 * kQueueLength; }

  [[gnu::always_inline]] void push(Item item) { stack_.push_back(item); }

  // Returns whether there is an item to pop.
  [[gnu::always_inline]] bool refillQueue() {
    const uint32_t head = head_;
    uint32_t tail = tail_;
    for (; tail - head < kQueueLength && !stack_.empty(); tail++) {
      const Item item = stack_.back();
      stack_.pop_back();
      __builtin_prefetch(objectOf(item));
      __builtin_prefetch(pointerAt<void>(addressOf(objectOf(item)) + kPrefetchedBytes - 1));
      queue_[tail % kQueueLength] = item;
    }
    tail_ = tail;
    return head != tail;
  }

  [[gnu::always_inline]] Item pop() { return queue_[head_++ % kQueueLength]; }

  void pushRange(uintptr_t begin, uintptr_t end) {
    if (begin < end) {
      ranges_.push_back({.begin = begin, .size = end - begin});
    }
  }

  AddressRange popRange() {
    const AddressRange range = ranges_.back();
    ranges_.pop_back();
    return range;
  }

  bool isWorthSplitting() const { return stack_.size() >= kQueueLength || ranges_.size() > 1 || hasLongRange(); }

  // Takes out about half: what has waited longest, since that tends to lead to most. No card is cut in two.
  WorkList split() {
    WorkList part;
    part.stack_ = takeOlderHalf(stack_);
    if (ranges_.size() == 1 && hasLongRange()) {
      const AddressRange range = popRange();
      const uintptr_t middle = alignUp(range.begin + (range.size / 2), kCardSize);
      pushRange(range.begin, middle);
      part.pushRange(middle, range.end());
    } else {
      part.ranges_ = takeOlderHalf(ranges_);
    }
    return part;
  }

 private:
  static constexpr uint32_t kQueueLength = 16;
  // A small object often straddles two cache lines.
  static constexpr size_t kPrefetchedBytes = 32;
  static constexpr size_t kShortestSplitRange = 8 * kCardSize;

  static Object* objectOf(Ref ref) { return decode(ref); }
  static Object* objectOf(const Ref* field) { return decode(*field); }

  template <typename Element>
  static std::vector<Element> takeOlderHalf(std::vector<Element>& elements) {
    const auto middle = elements.begin() + (elements.size() / 2);
    std::vector<Element> half(elements.begin(), middle);
    elements.erase(elements.begin(), middle);
    return half;
  }

  bool hasLongRange() const { return !ranges_.empty() && ranges_.front().size >= kShortestSplitRange; }

  std::vector<Item> stack_;
  std::vector<AddressRange> ranges_;
  std::array<Item, kQueueLength> queue_{};
  uint32_t head_ = 0;
  uint32_t tail_ = 0;
};

}  // namespace shunt
