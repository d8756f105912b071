#pragma once

#include "runtime/model/method.h"

namespace shunt::jit {

// Gives a JNI method an entry through which compiled code calls its C function directly. A synchronized method gets
// none, nor does any while the code cache is full. Asking again is harmless. No safepoint.
void compileNativeEntry(Method& method);

}  // namespace shunt::jit
