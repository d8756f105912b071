#include "runtime/jdk/builtins/clocks.h"

#include <chrono>

#include "runtime/jdk/entry.h"

namespace shunt {

using std::chrono::floor;
using std::chrono::milliseconds;
using std::chrono::nanoseconds;
using std::chrono::seconds;

int64_t nanoTime() {
  return nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

int64_t currentTimeMillis() {
  return floor<milliseconds>(std::chrono::system_clock::now().time_since_epoch()).count();
}

SHUNT_EXPORT jlong JVM_NanoTime(JNIEnv* /*env*/, jclass /*system*/) {
  return nanoTime();
}

SHUNT_EXPORT jlong JVM_CurrentTimeMillis(JNIEnv* /*env*/, jclass /*system*/) {
  return currentTimeMillis();
}

// The nanoseconds since that second of the epoch, or -1 if it is too far off.
SHUNT_EXPORT jlong JVM_GetNanoTimeAdjustment(JNIEnv* /*env*/, jclass /*vm*/, jlong epochSecond) {
  constexpr int64_t kFurthestSeconds = int64_t{1} << 32;
  const nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  const int64_t second = floor<seconds>(now).count();
  if (epochSecond <= second - kFurthestSeconds || epochSecond >= second + kFurthestSeconds) {
    return -1;
  }
  return (now - seconds(epochSecond)).count();
}

}  // namespace shunt
