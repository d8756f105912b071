#pragma once

namespace shunt {

// The signals by which a thread's own instruction fails.
bool isFault(int signal);

// Makes a fault or an abort print the thread's Java stack before the process ends, and turns an access through Unsafe
// to the lost part of a mapped file into an InternalError. A handler that the host program has set stays in place.
void installFaultHandlers();

}  // namespace shunt
