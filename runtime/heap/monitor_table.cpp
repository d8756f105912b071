#include "runtime/heap/monitor_table.h"

#include <mutex>
#include <unordered_map>

#include "runtime/support/statistics.h"
#include "runtime/threads/safepoint.h"

namespace shunt {
namespace {

// Its nodes stay in place, even when they change tables.
using Table = std::unordered_map<Ref, Monitor>;

std::mutex tableMutex;
Table monitors;

// Nobody can see the monitor yet: whoever reads kInflated must take the table's mutex to find it.
void takeOverLock(Monitor& monitor, Object* object) {
  const std::atomic_ref markWord(object->markWord);
  uint32_t seen = markWord.load(std::memory_order_relaxed);
  while (!markWord.compare_exchange_weak(seen, (seen & ~mark::kLockMask) | mark::kInflated)) {
  }
  monitor.object = encode(object);
  monitor.lockWord = (seen & mark::kLockMask) == mark::kFastLocked ? Monitor::Held : Monitor::Free;
}

}  // namespace

Monitor& inflate(Thread& thread, Object* object) {
  if (thread.recentMonitor != nullptr && thread.recentMonitor->object == encode(object)) {
    return *thread.recentMonitor;
  }
  const std::scoped_lock lock(tableMutex);
  const auto [entry, isNew] = monitors.try_emplace(encode(object));
  if (isNew) {
    takeOverLock(entry->second, object);
    statistics.monitorInflations.add();
  }
  thread.recentMonitor = &entry->second;
  return entry->second;
}

std::vector<Monitor*> monitorsOwnedBy(const Thread& thread) {
  const std::scoped_lock lock(tableMutex);
  std::vector<Monitor*> owned;
  for (auto& [object, monitor] : monitors) {
    if (monitor.ownerId.load(std::memory_order_relaxed) == thread.id) {
      owned.push_back(&monitor);
    }
  }
  return owned;
}

void forEachMonitor(FunctionRef<void(const Monitor&)> visit) {
  for (const auto& [object, monitor] : monitors) {
    visit(monitor);
  }
}

void deflateIdleMonitors() {
  forEachThread([](Thread& thread) { thread.recentMonitor = nullptr; });
  std::erase_if(monitors, [](const Table::value_type& entry) {
    const Monitor& monitor = entry.second;
    if (monitor.visitors != 0 || monitor.lockWord != Monitor::Free) {
      return false;
    }
    decode(monitor.object)->markWord &= ~mark::kLockMask;
    return true;
  });
}

void forEachMonitorObject(RefVisitor visit) {
  for (auto& [object, monitor] : monitors) {
    visit(monitor.object);
  }
}

void rehashMonitors() {
  Table rehashed;
  while (!monitors.empty()) {
    Table::node_type node = monitors.extract(monitors.begin());
    node.key() = node.mapped().object;
    rehashed.insert(std::move(node));
  }
  monitors.swap(rehashed);
}

}  // namespace shunt
