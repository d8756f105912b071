#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/bytecode/register_code.h"
#include "runtime/threads/handles.h"

// A Java exception waits in Thread::pendingException. Inside the runtime a JavaThrow unwinds C++ frames on its behalf.
// That never crosses a Java frame: every entry from Java or JNI goes through catchJava.
namespace shunt {

struct JavaThrow {};

// Runs the action in a HandleScope. If it throws, the exception stays pending and the result is zero.
template <typename Action>
auto catchJava(Thread& thread, Action action) noexcept -> decltype(action()) {
  try {
    const HandleScope scope(thread);
    return action();
  } catch (const JavaThrow&) {
    return decltype(action())();
  }
}

inline void rethrowPending(const Thread& thread) {
  if (thread.hasPendingException()) {
    throw JavaThrow();
  }
}

// Clears the pending exception.
Object* takeException(Thread& thread);

[[noreturn]] void throwObject(Thread& thread, Object* exception);
// `className` is a boot class such as "java/lang/InternalError". An empty message is a null one.
[[noreturn]] void throwNew(Thread& thread, const char* className, std::string_view message = {}, Handle cause = {});
[[noreturn]] void throwNullPointer(Thread& thread);
[[noreturn]] void throwOutOfMemory(Thread& thread, std::string_view message);
// Why CallSite::dispatch gave null, or why a receiver fails the site's requiredInterface.
[[noreturn]] void throwDispatchError(Thread& thread, const CallSite& site, Class& receiver);
[[noreturn]] void throwSelectionError(Thread& thread, Class& receiver, Method& resolved);

// The exceptions of the bytecodes themselves. These only make the exception pending, since programs may throw many.
void raiseNullPointer(Thread& thread) noexcept;
void raiseDivisionByZero(Thread& thread) noexcept;
void raiseIndexOutOfBounds(Thread& thread, int32_t index, int32_t length) noexcept;
void raiseArrayStore(Thread& thread, Class& stored) noexcept;
void raiseClassCast(Thread& thread, Class& actual, Class& wanted) noexcept;
void raiseIllegalMonitorState(Thread& thread) noexcept;
void raiseStackOverflow(Thread& thread) noexcept;

// The handler for the pending exception, which stays pending, or null. A catch type that is not yet resolved makes
// this a safepoint, and if resolving fails, that error replaces the exception.
const Handler* findHandler(Thread& thread, const RegisterCode& code, uint32_t instruction) noexcept;

}  // namespace shunt
