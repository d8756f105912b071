#pragma once

#include "runtime/threads/handles.h"

namespace shunt {

// Cells outside any thread or loader. A weak one is cleared once its object is unreachable even by finalizers.
enum class CellStrength : uint8_t { Strong, Weak };
Ref* newGlobalCell(Object* object, CellStrength strength);
void deleteGlobalCell(Ref* cell);
bool isGlobalCell(const Ref* cell, CellStrength strength);

// The weak table of interned strings. Returns the equal string that is there, or adds this one. No safepoint.
Object* internString(Object* string);

// The references that collections have cleared, linked through Reference.discovered.
Object* takePendingReferences();
bool hasPendingReferences();
void waitForPendingReferences(Thread& thread);

}  // namespace shunt
