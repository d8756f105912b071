#pragma once

#include "jit/build/profile.h"

namespace shunt::jit {

// The lowest and the highest id of their classes.
std::pair<uint32_t, uint32_t> spanOfIds(std::span<const Profile::Target> targets);

// How optimized code finds the target of a call that has a profile.
struct DispatchPlan {
  explicit DispatchPlan(const Profile& profile);

  // All of these run, and conditional moves keep one result: no branch is there to be mispredicted.
  std::span<const Profile::Target> selected;
  // Then either a class test for each of these, or one jump through a table by class id.
  std::span<const Profile::Target> tested;
  bool usesJumpTable = false;
  // Whether that leaves no class that has been seen.
  bool isComplete = false;
};

}  // namespace shunt::jit
