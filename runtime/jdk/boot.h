#pragma once

#include <string>

#include "runtime/support/command_line.h"
#include "runtime/threads/thread.h"

namespace shunt {

// What the VM was started with.
struct Launch {
  std::string javaHome;
  std::string vmVersion;
  CommandLine commandLine;
};

void setLaunch(Launch launch);
const Launch& currentLaunch();

// Starts the class library on the first thread, once the executors are there: from nothing, or from a snapshot that has
// been restored. Throws std::runtime_error, naming the cause, if the library fails.
void bootClassLibrary(Thread& thread, bool isRestored);

}  // namespace shunt
