#pragma once

#include <string>
#include <string_view>

#include "runtime/threads/thread.h"

// The errors that several parts of the runtime throw or look at.
namespace shunt {

inline constexpr const char* kIllegalAccessError = "java/lang/IllegalAccessError";
inline constexpr const char* kIllegalArgumentException = "java/lang/IllegalArgumentException";
inline constexpr const char* kIncompatibleClassChangeError = "java/lang/IncompatibleClassChangeError";
inline constexpr const char* kLinkageError = "java/lang/LinkageError";
inline constexpr const char* kNoClassDefFoundError = "java/lang/NoClassDefFoundError";
inline constexpr const char* kNoSuchMethodError = "java/lang/NoSuchMethodError";
inline constexpr const char* kVirtualMachineError = "java/lang/VirtualMachineError";

// Whether the pending exception is an instance of this boot class. Loads nothing.
bool isPending(const Thread& thread, std::string_view className);

// Throwable.detailMessage; empty if that is null.
std::string detailMessageOf(Object* throwable);

// Throws StackOverflowError if the native stack is used up: for recursion that passes through no Java frame.
void checkNativeStack(Thread& thread);

[[noreturn]] void throwUnsupported(Thread& thread, std::string_view feature);
[[noreturn]] void throwNotMonitorOwner(Thread& thread);

}  // namespace shunt
