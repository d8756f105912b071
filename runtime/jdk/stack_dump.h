#pragma once

#include "runtime/threads/thread.h"

// Stacks for people to read, when the program cannot be asked.
namespace shunt {

// Writes the thread's frames to a file descriptor. Takes no lock and no memory, so a signal handler may call it.
void dumpStack(const Thread& thread, int descriptor);
// Stops all threads, and writes their names and frames to standard output.
void dumpAllStacks(Thread& thread);

}  // namespace shunt
