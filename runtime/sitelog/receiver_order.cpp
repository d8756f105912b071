#include "runtime/sitelog/receiver_order.h"

#include "runtime/support/options.h"

namespace shunt::sitelog {
namespace {

constexpr size_t kEntriesPerLine = 4096;

}  // namespace

ReceiverOrder::ReceiverOrder(LogFile& file) : file_(file), patterns_(options.siteOrder) {}

bool ReceiverOrder::matches(const Site& site) const {
  const Method& method = *site.code->method;
  const uint16_t bci = site.instruction->bci;
  return patterns_.matches(method.holder->externalName(), method.name->view(), method.lineAt(bci), bci);
}

bool ReceiverOrder::follows(Site& site) const {
  if (!site.isInOrder) {
    site.isInOrder = !patterns_.isEmpty() && !site.isLeftOut && site.selects() && matches(site);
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
