#pragma once

#include <cstdint>

#include "runtime/threads/handles.h"

namespace shunt {

inline constexpr const char* kInstrumentation = "sun/instrument/InstrumentationImpl";

// The Instrumentation of a new agent, whose transformers come after those of all before it. Throws JavaThrow.
Handle newInstrumentation(Thread& thread);

// `agent` is the number that its Instrumentation was made with.
void setHasTransformers(int64_t agent, bool hasTransformers);

}  // namespace shunt
