#include <unordered_map>

#include "tools/lab/replay/policy.h"

namespace shunt::lab::replay {
namespace {

// One direct-mapped table for all sites, keyed by selector and class.
class GlobalCache final : public Policy {
 public:
  explicit GlobalCache(size_t size) : size_(size) {}

  Lookup serve(const TracedCall& call) override {
    const uint64_t key = uint64_t{call.selector} << 32 | call.receiver;
    const auto [slot, wasEmpty] = slots_.try_emplace(hash(key) % size_, key);
    const bool isHit = !wasEmpty && slot->second == key;
    slot->second = key;
    return {isHit ? Served::Hit : Served::Miss, 1};
  }

 private:
  static uint64_t hash(uint64_t key) {
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    return key * kGoldenRatio >> 32;
  }

  size_t size_;
  std::unordered_map<uint64_t, uint64_t> slots_;  // only those in use, so any size is affordable
};

const RegisterPolicy<GlobalCache> policy("global", "One hashed table of SIZE entries for all sites", {16, 256, 4096});

}  // namespace
}  // namespace shunt::lab::replay
