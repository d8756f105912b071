#pragma once

#include "runtime/threads/thread.h"

namespace shunt {

// Stops all threads, and writes their states, frames, locks and deadlocks to standard output, as HotSpot lays them out.
void dumpThreads(Thread& thread);

}  // namespace shunt
