#pragma once

#include <tuple>

#include "runtime/sitelog/site_patterns.h"
#include "runtime/sitelog/sites.h"

namespace shunt::sitelog {

// The sequence of calls at the sites that -XX:SiteOrder chooses.
class ReceiverOrder {
 public:
  explicit ReceiverOrder(LogFile& file);

  // Of a site that has run.
  bool follows(Site& site) const;
  uint32_t keyFor(const Site& site, const ClassName& receiver, bool isCached);
  void append(uint32_t key);
  void flush();

 private:
  bool matches(const Site& site) const;

  LogFile& file_;
  SitePatterns patterns_;
  std::map<std::tuple<uint32_t, uint32_t, bool>, uint32_t> keys_;
  std::vector<int64_t> line_;
  uint32_t lastKey_ = 0;
  uint64_t calls_ = 0;
};

}  // namespace shunt::sitelog
