#pragma once

#include <string>
#include <string_view>

#include "runtime/threads/thread.h"

// What the linker needs to know about the errors that pass through it.
namespace shunt {

inline constexpr const char* kIllegalAccessError = "java/lang/IllegalAccessError";
inline constexpr const char* kIncompatibleClassChangeError = "java/lang/IncompatibleClassChangeError";
inline constexpr const char* kLinkageError = "java/lang/LinkageError";
inline constexpr const char* kNoClassDefFoundError = "java/lang/NoClassDefFoundError";

// Whether the pending exception is an instance of this boot class. Loads nothing.
bool isPending(const Thread& thread, std::string_view className);

// Throwable.detailMessage; empty if that is null.
std::string detailMessageOf(Object* throwable);

// Throws StackOverflowError if the native stack is used up: for recursion that passes through no Java frame.
void checkNativeStack(Thread& thread);

}  // namespace shunt
