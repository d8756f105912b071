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

// For the compiler's entries to JNI methods.

// The function takes the JNIEnv, the class of a static method, and then the method's arguments.
inline constexpr size_t kJniParameters = 2;

// Null while the method is unbound. It stays in this place as long as the class lives. No safepoint.
void* const& jniFunctionOf(Method& method);

// Ends a call whose function has given these bits. The thread has set its state to InJava, but not yet looked for a
// safepoint. The call's segment is still the newest.
Slot finishJniCall(Thread& thread, const Method& method, uint64_t bits) noexcept;

// The names under which a library may export the method.
std::string shortJniName(const Method& method);
std::string longJniName(const Method& method);

}  // namespace shunt
