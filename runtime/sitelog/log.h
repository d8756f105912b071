#pragma once

#include <mutex>

#include "runtime/sitelog/counts.h"
#include "runtime/sitelog/site_log.h"

namespace shunt::sitelog {

// All that the log keeps. One lock guards it, and no other of the VM's locks is taken under that one.
struct Log {
  explicit Log(const Surroundings& surroundings)
      : sites(file, names, surroundings.isIntrinsic), isOptimizedCode(surroundings.isOptimizedCode) {}

  static inline Log* instance = nullptr;

  std::timed_mutex mutex;
  LogFile file;
  Names names{file};
  Sites sites;
  ReceiverOrder order{file};
  Counts counts{file, names, sites, order};
  bool (*isOptimizedCode)(const void* returnAddress);
};

class LockedLog {
 public:
  Log* operator->() const { return Log::instance; }

 private:
  std::scoped_lock<std::timed_mutex> lock_{Log::instance->mutex};
};

}  // namespace shunt::sitelog
