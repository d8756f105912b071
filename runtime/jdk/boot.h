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

// Starts the class library on the first thread, once the executors and the first classes are there. Throws
// std::runtime_error, naming the cause, if the library fails.
void bootClassLibrary(Thread& thread, Launch launch);

const Launch& currentLaunch();

}  // namespace shunt
