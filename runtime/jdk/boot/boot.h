#pragma once

#include <string>
#include <string_view>

#include "runtime/support/command_line.h"
#include "runtime/threads/thread.h"

namespace shunt {

// What the VM was started with.
struct Launch {
  std::string javaHome;
  std::string vmVersion;
  CommandLine commandLine;

  // Null unless the command line sets it.
  const std::string* findProperty(std::string_view key) const;
};

void setLaunch(Launch launch);
const Launch& currentLaunch();

// Starts the class library on the first thread, once the executors are there: from nothing, or from a snapshot that has
// been restored. Throws std::runtime_error, naming the cause, if the library fails.
void bootClassLibrary(Thread& thread, bool isRestored);

}  // namespace shunt
