#include "runtime/sitelog/receiver_order.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "runtime/support/options.h"

namespace shunt::sitelog {
namespace {

constexpr size_t kEntriesPerLine = 4096;

}  // namespace

// Spaces around a pattern do not count, and `p/Main::total` is the same as `p.Main.total`.
ReceiverOrder::ReceiverOrder(LogFile& file) : file_(file) {
  for (std::string_view rest = options.siteOrder; !rest.empty();) {
    std::string pattern(rest.substr(0, rest.find(',')));
    rest.remove_prefix(std::min(pattern.size() + 1, rest.size()));
    pattern.erase(0, pattern.find_first_not_of(' '));
    pattern.erase(pattern.find_last_not_of(' ') + 1);
    if (const size_t colons = pattern.find("::"); colons != std::string::npos) {
      pattern.replace(colons, 2, ".");
    }
    std::ranges::replace(pattern, '/', '.');
    patterns_.push_back(std::move(pattern));
  }
}

bool ReceiverOrder::matches(const Site& site) const {
  const Method& method = *site.code->method;
  const uint16_t bci = site.instruction->bci;
  std::string name = fmt::format("{}.{}", method.holder->externalName(), method.name->view());
  std::ranges::replace(name, '/', '.');
  for (const std::string& spelling :
       {name, fmt::format("{}:{}", name, method.lineAt(bci)), fmt::format("{}@{}", name, bci)}) {
    const auto fits = [&](const std::string& pattern) { return fnmatch(pattern.c_str(), spelling.c_str(), 0) == 0; };
    if (std::ranges::any_of(patterns_, fits)) {
      return true;
    }
  }
  return false;
}

bool ReceiverOrder::follows(Site& site) const {
  if (!site.isInOrder) {
    site.isInOrder = !patterns_.empty() && !site.isLeftOut && site.selects() && matches(site);
  }
  return *site.isInOrder;
}

uint32_t ReceiverOrder::keyFor(const Site& site, const ClassName& receiver, bool isCached) {
  const auto [entry, isNew] = keys_.try_emplace({site.id, receiver.number, isCached}, keys_.size());
  if (isNew) {
    file_.write(eventLine("key")
                    .add("key", entry->second)
                    .add("site", site.id)
                    .add("receiver", receiver.json)
                    .add("cached", isCached));
  }
  return entry->second;
}

void ReceiverOrder::append(uint32_t key) {
  if (++calls_ > options.siteOrderLimit) {
    if (calls_ == options.siteOrderLimit + uint64_t{1}) {
      flush();
      file_.write(eventLine("order-limit").add("time", file_.time()));
    }
    return;
  }
  if (line_.empty() || key != lastKey_) {
    line_.push_back(key);
  } else if (line_.back() >= 0) {
    line_.push_back(-1);
  } else {
    line_.back()--;
  }
  lastKey_ = key;
  if (line_.size() == kEntriesPerLine) {
    flush();
  }
}

void ReceiverOrder::flush() {
  if (line_.empty()) {
    return;
  }
  JsonList keys;
  for (const int64_t entry : line_) {
    keys.add(entry);
  }
  file_.write(eventLine("order").add("keys", keys));
  line_.clear();
}

}  // namespace shunt::sitelog
