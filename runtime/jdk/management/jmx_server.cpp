#include "runtime/jdk/management/jmx_server.h"

#include <stdexcept>

#include "runtime/jdk/entry.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/throwables.h"

namespace shunt {
namespace {

constinit KnownMethod startAgent{"jdk/internal/agent/Agent", "startAgent", "()V"};

}  // namespace

void startJmxServer(Thread& thread) {
  catchJava(thread, [&] { callKnown(thread, startAgent, {}); });
  if (thread.hasPendingException()) {
    throw std::runtime_error("The JMX server could not start: " + describeThrowable(takeException(thread)));
  }
}

// The server keeps its address in these properties. What a VM may add is only for tools that attach.
SHUNT_EXPORT jobject JVM_InitAgentProperties(JNIEnv* /*env*/, jobject properties) {
  return properties;
}

}  // namespace shunt
