#pragma once

#include "runtime/model/object.h"
#include "runtime/threads/thread.h"

// The busiest natives of java.lang.reflect.Array. They check their arguments, and throw JavaThrow.
namespace shunt {

int32_t reflectedArrayLength(Thread& thread, Object* array);
Array* newReflectedArray(Thread& thread, Object* componentMirror, int32_t length);

}  // namespace shunt
