#pragma once

#include "runtime/model/method.h"
#include "runtime/threads/thread.h"

namespace shunt {

// The one Method for this linker and the basic-typed form of this descriptor.
Method& handleLinkerMethod(HandleLinker linker, std::string_view descriptor);

// What a handle linker calls. `receiver` is its first argument if that is a reference, else null; `member` is its last
// argument, and null for InvokeBasic. Null if the call must throw. Never reaches a safepoint.
Method* findLinkedTarget(HandleLinker linker, Ref receiver, Ref member) noexcept;
// Makes pending the reason why that gave null.
void raiseLinkedTargetError(Thread& thread, HandleLinker linker, Ref receiver, Ref member) noexcept;

}  // namespace shunt
