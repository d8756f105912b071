#pragma once

#include <span>
#include <string>

#include "runtime/threads/thread.h"

namespace shunt {

// Wires the parts together and boots the class library, once in a process. `arguments` are the options that
// JNI_CreateJavaVM receives. The calling thread becomes the main thread, and comes back in state InNative, ready for
// JNI through envOf. Throws std::runtime_error, naming the cause, for a bad option or a failed boot.
Thread& startVm(const std::string& javaHome, std::span<const std::string> arguments, bool ignoreUnrecognized = false);

}  // namespace shunt
