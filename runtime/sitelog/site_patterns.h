#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shunt::sitelog {

// Chooses sites: for -XX:SiteOrder in the VM, and for `shunt-lab replay --site` in a log.
class SitePatterns {
 public:
  // Of a list with commas. Spaces around a pattern do not count, and `p/Main::total` is the same as `p.Main.total`.
  explicit SitePatterns(std::string_view list);

  bool isEmpty() const { return patterns_.empty(); }
  bool matches(std::string_view className, std::string_view methodName, int64_t line, uint32_t bci) const;

 private:
  std::vector<std::string> patterns_;  // for fnmatch
};

}  // namespace shunt::sitelog
