#include "jit/code/code_space.h"

namespace shunt::jit {

std::optional<size_t> CodeSpace::allocate(size_t size) {
  const auto best = gapsBySize_.lower_bound({size, 0});
  if (best == gapsBySize_.end()) {
    return std::nullopt;
  }
  const size_t offset = best->second;
  addGap(offset + size, removeGap(gaps_.find(offset)) - size);
  return offset;
}

void CodeSpace::free(size_t offset, size_t size) {
  if (const auto after = gaps_.find(offset + size); after != gaps_.end()) {
    size += removeGap(after);
  }
  if (const auto next = gaps_.lower_bound(offset); next != gaps_.begin()) {
    if (const auto before = std::prev(next); before->first + before->second == offset) {
      offset = before->first;
      size += removeGap(before);
    }
  }
  addGap(offset, size);
}

void CodeSpace::addGap(size_t offset, size_t size) {
  if (size != 0) {
    gaps_.emplace(offset, size);
    gapsBySize_.emplace(size, offset);
  }
}

size_t CodeSpace::removeGap(Gaps::iterator gap) {
  const auto [offset, size] = *gap;
  gapsBySize_.erase({size, offset});
  gaps_.erase(gap);
  return size;
}

}  // namespace shunt::jit
