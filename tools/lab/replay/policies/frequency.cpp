#include <unordered_map>

#include "tools/lab/replay/class_list.h"

namespace shunt::lab::replay {
namespace {

// Counts every class, cached or not. A class enters a full cache when it has overtaken the rarest one there.
class MostFrequent {
 public:
  Lookup serve(uint32_t receiver, size_t size) {
    Lookup lookup = scan(classes_, receiver);
    const uint64_t count = ++counts_[receiver];
    if (lookup.served == Served::Hit) {
      promote(lookup.compares - 1);
    } else if (classes_.size() < size) {
      classes_.push_back(receiver);
    } else if (count > counts_[classes_.back()]) {
      classes_.back() = receiver;
      promote(size - 1);
    } else {
      lookup.served = Served::Table;
    }
    return lookup;
  }

 private:
  void promote(size_t index) {
    for (; index > 0 && counts_[classes_[index]] > counts_[classes_[index - 1]]; index--) {
      std::swap(classes_[index], classes_[index - 1]);
    }
  }

  std::vector<uint32_t> classes_;  // the most frequent first
  std::unordered_map<uint32_t, uint64_t> counts_;
};

const RegisterPolicy<PerSite<MostFrequent>> policy("frequency", "Keeps the classes that have been the most frequent");

}  // namespace
}  // namespace shunt::lab::replay
