#pragma once

#include "runtime/threads/thread.h"

namespace shunt {

// Starts the JDK's own server as the com.sun.management properties say. Throws std::runtime_error, naming the cause.
void startJmxServer(Thread& thread);

}  // namespace shunt
