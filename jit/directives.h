#pragma once

#include "runtime/model/method.h"

// What the user's compile commands say of a method.
namespace shunt::jit {

bool mayCompile(const Method& method);
bool mayInline(const Method& method);
bool mustInline(const Method& method);
bool shouldPrintAssembly(const Method& method);

// A call of it is no call, but its arguments count as used. Only an empty static method can be one.
bool isBlackhole(const Method& method);

}  // namespace shunt::jit
