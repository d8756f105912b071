#pragma once

#include <cstdint>
#include <string_view>

// -XX:SiteLog, whose format is in docs/site-log.md. Nothing in this folder reaches a safepoint.
namespace shunt {
struct Class;
struct Method;
}  // namespace shunt

namespace shunt::sitelog {

// Set once, before the first class is loaded.
inline bool isOn = false;

enum class CodeTier : uint8_t { Interpreter, Baseline, Optimized, Vm };

// What the log must know of the layers above it.
struct Surroundings {
  std::string_view vmVersion;
  std::string_view command;
  bool (*isIntrinsic)(const Method& method);
  bool (*isOptimizedCode)(const void* returnAddress);
};

// Opens the log, and has it finished by exit and quick_exit. Throws std::runtime_error if it cannot.
void start(const Surroundings& surroundings);

// For the handler of a signal that ends the process. It gives up if the fault has left the log locked.
void finishAfterFault();

}  // namespace shunt::sitelog
