#pragma once

#include "runtime/jdk/boot/boot.h"
#include "runtime/threads/thread.h"

// The start-up snapshot: the metadata and the heap of a booted VM, which later VMs map in place of booting.
namespace shunt::snapshot {

// The launch that makes a snapshot has no inline caches and no compiler. It keeps none of the user's options, and
// does not depend on where or when it runs. For that, this sets the locale and directory of the process.
CommandLine prepareForDump(const CommandLine& requested);
// For a VM that has booted with that command line, and can only exit afterwards. Throws std::runtime_error.
void dump(Thread& thread);

// Maps the snapshot if it is sound and fits the current launch. The heap is initialised, and nothing is in an arena
// yet. Under -Xshare:on it throws std::runtime_error, naming the cause, in place of returning false.
bool restore(Thread& thread);

}  // namespace shunt::snapshot
