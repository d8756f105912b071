#pragma once

#include <cstdint>

#include "runtime/model/class.h"
#include "runtime/support/function_ref.h"
#include "runtime/threads/thread.h"

// A resolution that fails with a LinkageError fails in the same way ever after (JVMS 5.4.3). `subject` is the address
// of what was being resolved, in the referrer's metadata: a Constant, or for invokedynamic the CallSite.
namespace shunt {

// Throws a new error like the one recorded for the subject, if there is one.
void rethrowStickyError(Thread& thread, Class& referrer, const void* subject);

// Throws the subject's recorded error, if it has one. Otherwise runs `resolve` and records a LinkageError that it
// throws. The first of racing threads decides for all: `publish` stores the result unless an error came first, and an
// error is dropped if `isPublished` by then. Those two run under a lock, and must not reach a safepoint.
void resolveOnce(Thread& thread, Class& referrer, const void* subject, FunctionRef<void()> resolve,
                 FunctionRef<bool()> isPublished, FunctionRef<void()> publish);

// The last step of resolveOnce alone, for any thread. Returns false if an error came first.
bool publishUnlessFailed(const Class& referrer, const void* subject, FunctionRef<void()> publish);

}  // namespace shunt
