#include "runtime/sitelog/site_log.h"

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "runtime/model/unloading.h"
#include "runtime/sitelog/log.h"
#include "runtime/support/option_table.h"
#include "runtime/support/options.h"

namespace shunt::sitelog {
namespace {

constexpr uint32_t kFormatVersion = 1;
#ifdef __aarch64__
constexpr const char* kCpu = "aarch64";
#else
constexpr const char* kCpu = "x86-64";
#endif

// After a fault, the lock or the allocator may never be released.
constexpr std::chrono::seconds kLongestWaitForLock{1};
constexpr unsigned kMostSecondsAfterFault = 20;

const char* nameOfItables() {
  if (!options.useDispatchTables) {
    return "none";
  }
  if (options.useHashedItables) {
    return "hashed";
  }
  return options.itableSearch == ItableSearch::Linear ? "linear" : "binary";
}

JsonObject firstLine(const Surroundings& surroundings) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return eventLine("log")
      .add("format", "shunt-site-log")
      .add("version", kFormatVersion)
      .add("vm", surroundings.vmVersion)
      .add("cpu", kCpu)
      .add("pid", getpid())
      .add("started", std::chrono::duration_cast<std::chrono::milliseconds>(now).count())
      .add("command", surroundings.command)
      .add("dispatch", nameOf(options.dispatch))
      .add("cacheSize", options.useInlineCaches ? options.inlineCacheSize : 0)
      .add("itables", nameOfItables())
      .add("stopAtLevel", options.tieredStopAtLevel);
}

// Also keeps the file up to date, for a reader of a VM that still runs or has been killed.
void keepTime() {
  for (;;) {
    const std::chrono::microseconds rest(LockedLog()->counts.timeLeftInSlice());
    std::this_thread::sleep_for(rest);
    const LockedLog log;
    log->counts.startSlice();
    log->file.flush();
  }
}

// Other threads may run on meanwhile. What they count from here on is dropped.
void finish() {
  const LockedLog log;
  if (log->file.isClosed()) {
    return;
  }
  log->counts.settle();
  log->order.flush();
  const uint64_t slice = log->counts.sliceWidth();
  log->file.write(eventLine("counts").add("time", log->file.time()).add("slice", slice));
  const size_t sites = log->sites.writeAll(slice);
  log->file.write(eventLine("end").add("time", log->file.time()).add("sites", sites));
  log->file.close();
}

// The counts of a class outlive it.
void forgetDyingClasses() {
  if (isOn) {
    const LockedLog log;
    log->counts.settle();
    log->sites.forgetDying();
    log->names.forgetDying();
  }
}

const UnloadingListener listener(forgetDyingClasses);

}  // namespace

void start(const Surroundings& surroundings) {
  if (options.siteLog.empty()) {
    if (!options.siteOrder.empty()) {
      throw std::runtime_error("-XX:SiteOrder needs -XX:SiteLog=FILE.");
    }
    return;
  }
  Log::instance = new Log(surroundings);
  Log::instance->file.write(firstLine(surroundings));
  Log::instance->file.flush();
  isOn = true;
  missObserver = [](CallSite& site, const Class& receiver, CacheState before) {
    LockedLog()->counts.noteMiss(*Thread::current(), site, receiver, before);
  };
  std::thread(keepTime).detach();
  std::atexit(finish);
  std::at_quick_exit(finish);
}

void finishAfterFault() {
  if (isOn && Log::instance->mutex.try_lock_for(kLongestWaitForLock)) {
    Log::instance->mutex.unlock();
    alarm(kMostSecondsAfterFault);
    finish();
  }
}

}  // namespace shunt::sitelog
