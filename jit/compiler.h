#pragma once

namespace shunt {

// Makes the JIT an executor. It maps no memory and starts no thread until a method gets hot.
void installCompiler();

}  // namespace shunt
