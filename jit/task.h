#pragma once

#include <cstdint>
#include <optional>

#include "runtime/model/method.h"
#include "runtime/support/options.h"

namespace shunt::jit {

enum class Level : uint8_t { Baseline, Optimizing };

// What to compile: a whole method, or the rest of one from a loop on. The code for a loop takes one argument, the
// address of the interpreter's slots.
struct Task {
  static constexpr uint32_t kLastVersion = 8;

  Method* method;
  std::optional<uint32_t> loop;
  uint32_t version = 0;  // how often it has been compiled before at this level
  Level level = Level::Baseline;
  bool isProfiling = false;  // baseline code that counts for the optimizing level

  bool mayBeRecompiled() const { return version < kLastVersion; }
  bool maySpeculate() const { return level == Level::Optimizing && mayBeRecompiled(); }
  // How often a path that the code did not foresee runs before it asks for the next version.
  int32_t patience() const { return static_cast<int32_t>(options.recompileThreshold << version); }
};

}  // namespace shunt::jit
