#pragma once

#include <vector>

#include "tools/lab/common/words.h"
#include "tools/lab/replay/policy.h"
#include "tools/lab/sites/site_log.h"

namespace shunt::lab::replay {

struct Score {
  uint64_t hits = 0;
  uint64_t misses = 0;
  uint64_t tables = 0;
  uint64_t compares = 0;

  uint64_t calls() const { return hits + misses + tables; }
  Score& operator+=(const Score& more);
};

// The calls that one VM recorded at the sites that match any of the patterns, which are those of -XX:SiteOrder.
class Trace {
 public:
  Trace(const sites::SiteLog& log, const Words& patterns);

  // By TracedCall::site.
  const std::vector<const sites::Site*>& sites() const { return sites_; }

  // Each site's score. Every call is replayed, also one that the VM had inlined.
  std::vector<Score> score(Policy& policy) const { return replay(policy, /*onlyCached=*/false); }

  // Replays the VM's own policy on the calls that asked its caches, and compares with what the VM counted.
  struct Check {
    Score replayed;
    Score counted;
    size_t differingSites = 0;
  };
  Check checkAgainstVm() const;

 private:
  std::vector<Score> replay(Policy& policy, bool onlyCached) const;

  const sites::SiteLog& log_;
  std::vector<const sites::Site*> sites_;
  std::vector<std::optional<TracedCall>> calls_;  // by the order's keys; none where the site does not match
};

// Throws std::runtime_error if there is none of that name.
const PolicyKind& policyNamed(std::string_view name);

}  // namespace shunt::lab::replay
