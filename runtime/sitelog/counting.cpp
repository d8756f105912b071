#include "runtime/sitelog/counting.h"

#include "runtime/sitelog/log.h"

namespace shunt::sitelog {

uint32_t probeFor(const ProbeRequest& request) {
  return LockedLog()->counts.probeFor(request);
}

void makeRoom(Thread& thread) {
  LockedLog()->counts.makeRoom(thread);
}

void releaseThread(Thread& thread) {
  if (isOn) {
    LockedLog()->counts.release(thread);
  }
}

}  // namespace shunt::sitelog
