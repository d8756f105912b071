#pragma once

#include <span>
#include <string_view>

#include "runtime/jdk/builtins/builtins.h"

// On x86-64, HotSpot computes these functions of java.lang.Math more exactly than StrictMath, and differs from it in
// the last bit for up to one argument in ten. The C library is as exact, so Math calls that in place of StrictMath. On
// AArch64 HotSpot agrees with StrictMath, and nothing is replaced.
namespace shunt {

// A function of one argument ignores the second.
using MathFunction = double (*)(double first, double second);

// Null if Math's own bytecode decides the result.
MathFunction findFastMath(std::string_view name);

// At boot, before any of those methods has run. Throws JavaThrow.
void installFastMath(Thread& thread);
// The native methods that installFastMath has made in this process. They are in no class's list.
std::span<Method* const> fastMathTwins();

std::span<const BuiltinEntry> mathBuiltins();

}  // namespace shunt
