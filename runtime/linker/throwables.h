#pragma once

#include <string>

#include "runtime/model/class.h"
#include "runtime/threads/handles.h"

// Making and reading Throwable objects. To throw one, see throwing.h.
namespace shunt {

// How far the VM follows the causes of a Throwable, which may form a cycle.
inline constexpr int kMostCauses = 8;

// Makes the errors that stand in when there is no heap or stack left to make one. Until then, throwing is fatal.
void preallocateErrors(Thread& thread);

// Initialises the class and runs its constructor, with the message unless that is null. Throws JavaThrow.
Object* newThrowable(Thread& thread, Class& klass, Handle message);

// Class and message, of its causes too. Runs no Java.
std::string describeThrowable(Object* throwable);

}  // namespace shunt
