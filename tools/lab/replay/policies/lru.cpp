#include "tools/lab/replay/class_list.h"

namespace shunt::lab::replay {
namespace {

class LeastRecentlyUsed {
 public:
  Lookup serve(uint32_t receiver, size_t size) {
    const Lookup lookup = scan(classes_, receiver);
    if (lookup.served == Served::Hit) {
      std::erase(classes_, receiver);
    } else if (classes_.size() == size) {
      classes_.pop_back();
    }
    classes_.insert(classes_.begin(), receiver);
    return lookup;
  }

 private:
  std::vector<uint32_t> classes_;  // the most recent first
};

const RegisterPolicy<PerSite<LeastRecentlyUsed>> policy("lru", "Moves each class to the front, and drops the last");

}  // namespace
}  // namespace shunt::lab::replay
