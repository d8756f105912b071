#pragma once

namespace shunt {

struct Method;

// Makes the JIT an executor. It maps no memory and starts no thread until a method gets hot.
void installCompiler();

// What the site log asks of the compiler, whether or not that is installed.
bool isIntrinsic(const Method& method);
bool isOptimizedCode(const void* returnAddress);

}  // namespace shunt
