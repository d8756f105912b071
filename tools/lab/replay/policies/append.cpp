#include "tools/lab/replay/class_list.h"

namespace shunt::lab::replay {
namespace {

// Shunt's own policy. The first class that does not fit is the last miss: it makes the site megamorphic.
class AppendOnly {
 public:
  Lookup serve(uint32_t receiver, size_t size) {
    Lookup lookup = scan(classes_, receiver);
    if (lookup.served == Served::Hit) {
      return lookup;
    }
    if (isMegamorphic_) {
      lookup.served = Served::Table;
    } else if (classes_.size() < size) {
      classes_.push_back(receiver);
    } else {
      isMegamorphic_ = true;
    }
    return lookup;
  }

 private:
  std::vector<uint32_t> classes_;
  bool isMegamorphic_ = false;
};

const RegisterPolicy<PerSite<AppendOnly>> policy("append", "Keeps the first classes for good, as Shunt does");

}  // namespace
}  // namespace shunt::lab::replay
