#include "runtime/heap/critical_regions.h"

#include <condition_variable>
#include <utility>

#include "runtime/threads/safepoint.h"

namespace shunt {
namespace {

// Waited for only outside Java.
std::mutex turnMutex;

// Guards the variables below it.
std::mutex gateMutex;
std::condition_variable gateChanged;
bool gateIsClosed = false;
uint64_t gateOpenings = 0;
uint32_t threadsInside = 0;
uint32_t threadsAtGate = 0;

thread_local uint32_t regionDepth = 0;

}  // namespace

void enterCriticalRegion() {
  if (regionDepth++ != 0) {
    return;
  }
  std::unique_lock lock(gateMutex);
  if (gateIsClosed) {
    threadsAtGate++;
    gateChanged.wait(lock, [seen = gateOpenings] { return gateOpenings != seen; });
  } else {
    threadsInside++;
  }
}

void leaveCriticalRegion() {
  if (regionDepth == 0) {
    return;
  }
  if (--regionDepth != 0) {
    return;
  }
  const std::scoped_lock lock(gateMutex);
  if (--threadsInside == 0 && gateIsClosed) {
    gateChanged.notify_all();
  }
}

CollectionPermit::CollectionPermit(Thread& thread, Patience patience) {
  if (regionDepth != 0) {
    return;
  }
  const OutsideJava outside(thread);
  turn_ = std::unique_lock(turnMutex);
  std::unique_lock lock(gateMutex);
  gateIsClosed = true;
  const auto isEmpty = [] { return threadsInside == 0; };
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
    gateIsClosed = false;
    gateOpenings++;
    threadsInside += std::exchange(threadsAtGate, 0);
    gateChanged.notify_all();
  }
}

}  // namespace shunt
