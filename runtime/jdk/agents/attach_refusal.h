#pragma once

namespace shunt {

// A tool that wants to attach leaves a file and sends SIGQUIT, and then waits many seconds for a socket. If that is
// what this SIGQUIT means, this opens the socket, where every command is told that attaching is not supported, and
// returns true.
bool refuseAttachIfRequested();

}  // namespace shunt
