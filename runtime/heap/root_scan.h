#pragma once

#include "runtime/threads/frames.h"

// The collectors' view of the roots. Only at a safepoint.
namespace shunt {

// Told of a cell that is not null. Returns whether its object lives, and if so updates the cell.
using WeakVisitor = FunctionRef<bool(Ref&)>;

// All but the cells of realms. They may be null.
void forEachStrongRoot(RefVisitor visit);

void sweepWeakCells(WeakVisitor survives);
void sweepYoungStrings(WeakVisitor survives);
void sweepOldStrings(WeakVisitor survives);

}  // namespace shunt
