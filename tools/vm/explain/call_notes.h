#pragma once

#include <optional>

#include "tools/vm/explain/step_notes.h"

// How an invoke instruction finds its method, read from its call site and from the receiver's tables.
namespace shunt::explain {

// Resolution, the receiver, the cache and the table. Nothing while the site is not linked.
std::optional<Notes> noteDispatch(const StepInProgress& call);

// Null if the call cannot succeed, or if it goes through a method handle.
Method* targetOf(const StepInProgress& call);

// The frame of a target whose own steps are not shown, from the arguments.
Notes noteUnobservedFrame(const StepInProgress& call, const Method& target);

}  // namespace shunt::explain
