#include "tools/lab/replay/class_list.h"

namespace shunt::lab::replay {
namespace {

// At size 1 this is the classic inline cache, which always holds the last class.
class Relink {
 public:
  Lookup serve(uint32_t receiver, size_t size) {
    const Lookup lookup = scan(classes_, receiver);
    if (lookup.served == Served::Miss) {
      if (classes_.size() == size) {
        classes_.clear();
      }
      classes_.push_back(receiver);
    }
    return lookup;
  }

 private:
  std::vector<uint32_t> classes_;
};

const RegisterPolicy<PerSite<Relink>> policy("relink", "Starts afresh when a full cache misses");

}  // namespace
}  // namespace shunt::lab::replay
