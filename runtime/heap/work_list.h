#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/model/types.h"

namespace shunt {

// The objects, or the fields, that a collector has yet to follow. Tracing mostly waits for cache misses, so the stack
// feeds a short queue, and an item's object is prefetched while the item waits in that.
template <typename Item>
class WorkList {
 public:
  bool isEmpty() const { return stack_.empty() && head_ == tail_; }
  // Whether there is more than it takes to keep the queue full.
  bool hasBacklog() const { return stack_.size() > kQueueLength; }

  [[gnu::always_inline]] void push(Item item) { stack_.push_back(item); }

  [[gnu::always_inline]] Item pop() {
    while (tail_ - head_ < kQueueLength && !stack_.empty()) {
      const Item item = stack_.back();
      stack_.pop_back();
      __builtin_prefetch(objectOf(item));
      __builtin_prefetch(pointerAt<void>(addressOf(objectOf(item)) + kPrefetchedBytes - 1));
      queue_[tail_++ % kQueueLength] = item;
    }
    return queue_[head_++ % kQueueLength];
  }

 private:
  static constexpr uint32_t kQueueLength = 16;
  // A small object often straddles two cache lines.
  static constexpr size_t kPrefetchedBytes = 32;

  static Object* objectOf(Ref ref) { return decode(ref); }
  static Object* objectOf(const Ref* field) { return decode(*field); }

  std::vector<Item> stack_;
  std::array<Item, kQueueLength> queue_{};
  uint32_t head_ = 0;
  uint32_t tail_ = 0;
};

}  // namespace shunt
