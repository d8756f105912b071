#pragma once

#include "runtime/support/options.h"
#include "runtime/threads/thread.h"

// The VM's side of `shunt-lab explain`. Without an -XX:Explain option, these two do nothing.
namespace shunt {

// Before the tiers are installed: only the interpreter can show its steps, and a class must last to be described.
void applyExplainOptions(Options& values);

// After boot. If there is a class to describe and no program to run, this describes it and ends the process.
void startExplaining(Thread& thread);

}  // namespace shunt
