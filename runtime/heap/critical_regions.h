#pragma once

#include <chrono>
#include <mutex>
#include <optional>

#include "runtime/threads/thread.h"

// While C code holds the address of an array's elements, no object may move. Its thread is outside Java meanwhile, so
// only those who need a collection wait for it.
namespace shunt {

// Regions nest. The thread is outside Java, since entering waits for a collection that has been asked for.
void enterCriticalRegion();
void leaveCriticalRegion();

// The right to collect, which one thread has at a time. While it is held or awaited, no thread starts a region.
class CollectionPermit {
 public:
  // How long to wait for other threads to leave their regions; without a value, for as long as it takes.
  using Patience = std::optional<std::chrono::milliseconds>;

  // Reaches a safepoint.
  CollectionPermit(Thread& thread, Patience patience);
  ~CollectionPermit();
  CollectionPermit(const CollectionPermit&) = delete;
  CollectionPermit& operator=(const CollectionPermit&) = delete;

  // False if patience ran out, or if this thread is in a region itself.
  bool isGranted() const { return isGranted_; }

 private:
  std::unique_lock<std::mutex> turn_;
  bool isGranted_ = false;
};

}  // namespace shunt
