#pragma once

namespace shunt {

// Makes the interpreter an executor. If there is a compiler, it must be in `executors` already.
void installInterpreter();

}  // namespace shunt
