#pragma once

#include <string>

#include "runtime/support/command_line.h"
#include "runtime/threads/thread.h"

namespace shunt {

// Both throw std::runtime_error, naming the cause, if the class library cannot be read.
void openBootClassPath(const std::string& javaHome, const CommandLine& line);
// Makes the boot loader, the primitive types and their arrays, and the known:: classes, each with its mirror. Needs the
// heap, and runs no Java.
void createFirstClasses(Thread& thread);

}  // namespace shunt
