#pragma once

#include <string>

#include "runtime/model/method.h"
#include "runtime/threads/thread.h"

// Binding and calling native methods: builtins, and C functions through JNI.
namespace shunt {

// Loads libjava and becomes the executor of native methods. Throws std::runtime_error if the library is missing.
void installNativeMethods(const std::string& javaHome);

// Null if libjava has no such function.
void* findInLibjava(const char* name);

// RegisterNatives. After null, the method is looked up by name again. A builtin stays as it is. No safepoint.
void setNativeFunction(Method& method, void* function);

// The names under which a library may export the method.
std::string shortJniName(const Method& method);
std::string longJniName(const Method& method);

}  // namespace shunt
