#pragma once

#include "runtime/model/class.h"
#include "runtime/threads/thread.h"

// What the class library's access checks ask about the stack.
namespace shunt {

// Reflection and method handles call on behalf of whoever uses them.
bool isGoBetween(const Method& method);

// For Reflection.getCallerClass: who called the caller-sensitive method that asks. Null if native code did.
Object* findCallerMirror(Thread& thread);

// Makes sure that the arguments of doPrivileged can be found on the stack. Boot calls it before any Java code runs.
void preparePrivilegedFrames(Thread& thread);

}  // namespace shunt
