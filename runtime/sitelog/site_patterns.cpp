#include "runtime/sitelog/site_patterns.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "runtime/support/text.h"

namespace shunt::sitelog {

SitePatterns::SitePatterns(std::string_view list) {
  while (!list.empty()) {
    patterns_.push_back(replaceAll(replaceAll(trim(takeUntil(list, ',')), "::", "."), "/", "."));
  }
}

bool SitePatterns::matches(std::string_view className, std::string_view methodName, int64_t line, uint32_t bci) const {
  const std::string name = fmt::format("{}.{}", replaceAll(className, "/", "."), methodName);
  for (const std::string& spelling : {name, fmt::format("{}:{}", name, line), fmt::format("{}@{}", name, bci)}) {
    const auto fits = [&](const std::string& pattern) { return fnmatch(pattern.c_str(), spelling.c_str(), 0) == 0; };
    if (std::ranges::any_of(patterns_, fits)) {
      return true;
    }
  }
  return false;
}

}  // namespace shunt::sitelog
