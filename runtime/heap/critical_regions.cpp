#include "runtime/heap/critical_regions.h"

#include <atomic>
#include <condition_variable>
#include <utility>

#include "runtime/threads/safepoint.h"

namespace shunt {
namespace {

// Waited for only outside Java.
std::mutex turnMutex;

// The number of threads in a region, and kClosed. While the gate is open, passing it takes no lock.
std::atomic<uint32_t> gate = 0;
constexpr uint32_t kClosed = 1U << 31;

// Guards changes of kClosed, and the variables below it.
std::mutex gateMutex;
std::condition_variable gateChanged;
uint64_t gateOpenings = 0;
uint32_t threadsAtGate = 0;

thread_local uint32_t regionDepth = 0;

bool tryToPassGate() {
  uint32_t seen = gate.load(std::memory_order_relaxed);
  while ((seen & kClosed) == 0) {
    if (gate.compare_exchange_weak(seen, seen + 1, std::memory_order_acquire, std::memory_order_relaxed)) {
      return true;
    }
  }
  return false;
}

[[gnu::noinline]] void waitAtGate() {
  std::unique_lock lock(gateMutex);
  if (!tryToPassGate()) {
    threadsAtGate++;
    gateChanged.wait(lock, [seen = gateOpenings] { return gateOpenings != seen; });
  }
}

[[gnu::noinline]] void wakeCollector() {
  const std::scoped_lock lock(gateMutex);
  gateChanged.notify_all();
}

}  // namespace

void enterCriticalRegion() {
  if (regionDepth++ == 0 && !tryToPassGate()) {
    waitAtGate();
  }
}

void leaveCriticalRegion() {
  if (regionDepth == 0) {
    return;
  }
  regionDepth--;
  if (regionDepth == 0 && gate.fetch_sub(1, std::memory_order_release) == kClosed + 1) {
    wakeCollector();
  }
}

CollectionPermit::CollectionPermit(Thread& thread, Patience patience) {
  if (regionDepth != 0) {
    return;
  }
  const OutsideJava outside(thread);
  turn_ = std::unique_lock(turnMutex);
  std::unique_lock lock(gateMutex);
  gate |= kClosed;
  const auto isEmpty = [] { return gate == kClosed; };
  if (patience) {
    gateChanged.wait_for(lock, *patience, isEmpty);
  } else {
    gateChanged.wait(lock, isEmpty);
  }
  isGranted_ = isEmpty();
}

// Those who waited are inside before the next collection can close the gate, so a stream of them starves nobody.
CollectionPermit::~CollectionPermit() {
  if (turn_.owns_lock()) {
    const std::scoped_lock lock(gateMutex);
    gate += std::exchange(threadsAtGate, 0);
    gate &= ~kClosed;
    gateOpenings++;
    gateChanged.notify_all();
  }
}

}  // namespace shunt
