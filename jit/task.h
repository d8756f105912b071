#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/model/method.h"
#include "runtime/support/options.h"

namespace shunt::jit {

class MethodProfile;

enum class Level : uint8_t { Baseline, Optimizing };
inline constexpr size_t kLevelCount = 2;

// What to compile: a whole method, or the rest of one from a loop on. The code for a loop takes one argument, the
// address of the interpreter's slots.
struct Task {
  static constexpr uint32_t kLastVersion = 8;

  Method* method;
  std::optional<uint32_t> loop;
  uint32_t version = 0;  // how often it has been compiled before at this level
  Level level = Level::Baseline;
  bool isProfiling = false;          // baseline code that counts for the optimizing level
  MethodProfile* profile = nullptr;  // to optimize by; of a loop that was hot in an inlined copy, that copy's

  bool mayBeRecompiled() const { return version < kLastVersion; }
  bool maySpeculate() const { return level == Level::Optimizing && mayBeRecompiled(); }
  // How often a path that the code did not foresee runs before it asks for the next version.
  int32_t patience() const { return static_cast<int32_t>(options.recompileThreshold << version); }
};

// For the options that print what the compiler does.
std::string describe(const Method& method);
std::string describe(const Task& task);
// To standard output, at once and in one piece.
void print(std::string_view text);

}  // namespace shunt::jit
