#pragma once

#include "runtime/model/types.h"
#include "runtime/threads/thread.h"

// The conversions that reflection applies to primitive values. Both throw IllegalArgumentException where none applies.
namespace shunt {

// An identity or widening conversion (JLS 5.1.2).
Slot widen(Thread& thread, Slot value, BasicType from, BasicType to);
Slot unboxAndWiden(Thread& thread, Object* boxed, BasicType to);

}  // namespace shunt
