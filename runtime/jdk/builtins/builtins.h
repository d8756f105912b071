#pragma once

#include <span>

#include "runtime/model/method.h"
#include "runtime/threads/thread.h"

namespace shunt {

// A native method that the VM implements without JNI. It runs in state InJava, inside catchJava and a native segment.
// Its arguments are not roots: it makes handles of those that it needs after a safepoint.
using Builtin = Slot (*)(Thread& thread, const Slot* arguments);

// A builtin wins over any function of the JDK's libraries for the same method.
struct BuiltinEntry {
  const char* className;
  const char* name;
  const char* descriptor;  // null if the name is enough
  Builtin function;
};

// One table for each file of builtins.
std::span<const BuiltinEntry> objectBuiltins();
std::span<const BuiltinEntry> systemBuiltins();
std::span<const BuiltinEntry> unsafeBuiltins();
std::span<const BuiltinEntry> classBuiltins();
std::span<const BuiltinEntry> stackTraceBuiltins();
std::span<const BuiltinEntry> methodHandleBuiltins();
std::span<const BuiltinEntry> instrumentationBuiltins();

}  // namespace shunt
