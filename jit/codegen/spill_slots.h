#pragma once

#include "jit/codegen/lifetimes.h"
#include "jit/codegen/register_allocator.h"

namespace shunt::jit {

// Gives each of these values a slot, which it shares with others that are never live at the same time.
void assignSpillSlots(std::span<const Lifetimes::Lifetime*> values, Allocation& allocation);

}  // namespace shunt::jit
