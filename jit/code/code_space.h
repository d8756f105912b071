#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>

namespace shunt::jit {

// Hands out ranges of offsets below a capacity, each from the smallest gap that it fits.
class CodeSpace {
 public:
  explicit CodeSpace(size_t capacity) { addGap(0, capacity); }

  std::optional<size_t> allocate(size_t size);
  void free(size_t offset, size_t size);

 private:
  using Gaps = std::map<size_t, size_t>;  // sizes by offset

  void addGap(size_t offset, size_t size);
  // Returns its size.
  size_t removeGap(Gaps::iterator gap);

  Gaps gaps_;
  std::set<std::pair<size_t, size_t>> gapsBySize_;
};

}  // namespace shunt::jit
