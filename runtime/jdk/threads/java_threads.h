#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/threads/handles.h"

// The life of a java.lang.Thread. Whoever is given a Thread is on that thread, in state InJava.
namespace shunt {

// Makes an allocated java.lang.Thread this thread's own: alive, runnable and of normal priority. Call it before the
// constructor, which reads the current thread. Sets Thread.daemon too. Never reaches a safepoint.
void bindJavaThread(Thread& thread, Object* javaThread, bool isDaemon);

// Hands a pending exception to the uncaught exception handler, runs Thread.exit, releases the monitors still held and
// wakes the joiners. Only Thread::detach may follow. Does nothing if no java.lang.Thread is bound.
void endJavaThread(Thread& thread) noexcept;

// Blocks until no thread but this one is alive and not a daemon.
void awaitLastNonDaemonThread(Thread& thread);

// A daemon of high priority in the system group, which has yet to start. Throws JavaThrow.
Handle newVmDaemon(Thread& thread, std::string_view name);
// The new thread runs `body` in state InJava, inside catchJava and with no segment. Throws JavaThrow.
using ThreadBody = void (*)(Thread& thread);
void launchThread(Thread& thread, Handle javaThread, ThreadBody body);

// Thread.start. Throws JavaThrow.
void startJavaThread(Thread& thread, Handle javaThread);
// Interrupts the thread and makes it throw. One that has not started will not run.
void stopJavaThread(Thread& thread, Handle javaThread, Handle exception);
// Wakes the thread, whose flag the library has set, from sleep, wait or park. Never reaches a safepoint.
void interrupt(Object* javaThread);
// False if it was interrupted, which clears the flag.
bool sleepFor(Thread& thread, int64_t milliseconds);
// The name that debuggers and `top` show for the current thread.
void setOsThreadName(const std::string& name);

// Unsafe.unpark: does nothing for null or a thread that is not alive. Never reaches a safepoint.
void unpark(Object* javaThread);

// Null unless the thread is alive. It may end at any time: use the result in a safepoint operation, or to signal it.
Thread* threadOfJavaThread(Object* javaThread);

}  // namespace shunt
