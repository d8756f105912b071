#pragma once

// A cache policy sees calls in the order in which they ran, and says how it would have served each. A file in
// policies/ defines one and registers it; nothing else needs to know of it.

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace shunt::lab::replay {

// The numbers are dense, and start at 0.
struct TracedCall {
  uint32_t site = 0;
  uint32_t selector = 0;  // the name and descriptor that the site calls
  uint32_t receiver = 0;  // the class
};

enum class Served : uint8_t {
  Hit,    // by the cache
  Miss,   // by a look-up, after which the cache changed
  Table,  // by a look-up that left the cache as it was
};

struct Lookup {
  Served served = Served::Hit;
  size_t compares = 0;  // cache entries that were tested
};

class Policy {
 public:
  virtual ~Policy() = default;
  virtual Lookup serve(const TracedCall& call) = 0;
};

// The policy that gives each site its own Cache, which has `Lookup serve(uint32_t receiver, size_t size)`.
template <typename Cache>
class PerSite final : public Policy {
 public:
  explicit PerSite(size_t size) : size_(size) {}

  Lookup serve(const TracedCall& call) override {
    if (call.site >= caches_.size()) {
      caches_.resize(call.site + 1);
    }
    return caches_[call.site].serve(call.receiver, size_);
  }

 private:
  size_t size_;
  std::vector<Cache> caches_;
};

struct PolicyKind {
  std::string_view name;
  std::string_view description;
  std::vector<size_t> usualSizes;
  std::unique_ptr<Policy> (*make)(size_t size);
};

// In the order of their names.
const std::vector<PolicyKind>& policyKinds();

void addPolicyKind(PolicyKind kind);

// Defining one of these at namespace scope offers the policy to `shunt-lab replay`. P is constructed from the size.
template <typename P>
struct RegisterPolicy {
  RegisterPolicy(std::string_view name, std::string_view description, std::vector<size_t> usualSizes = {1, 2, 4, 8}) {
    addPolicyKind({name, description, std::move(usualSizes),
                   [](size_t size) -> std::unique_ptr<Policy> { return std::make_unique<P>(size); }});
  }
};

}  // namespace shunt::lab::replay
