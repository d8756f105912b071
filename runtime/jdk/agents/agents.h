#pragma once

#include <span>

#include "runtime/support/command_line.h"
#include "runtime/threads/handles.h"

// Java agents. The JDK's libinstrument is built on JVMTI, so Shunt stands in for it: sun.instrument.InstrumentationImpl
// talks to builtins. An agent can transform classes as they are loaded, but not change one that is loaded already.
namespace shunt {

// Runs each agent's premain, once the class library has booted. Throws std::runtime_error, naming the cause.
void startAgents(Thread& thread, std::span<const AgentOption> agents);

// The rest throw JavaThrow.
// Runs the agentmain of the jar's Launcher-Agent-Class.
void startLauncherAgent(Thread& thread, Handle jarPath);

void appendToSystemClassPath(Thread& thread, Handle path);
void appendToBootClassPath(Thread& thread, Handle path);

}  // namespace shunt
