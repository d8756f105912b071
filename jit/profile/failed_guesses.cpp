#include "jit/profile/failed_guesses.h"

#include <tsl/robin_map.h>

#include <array>
#include <mutex>

#include "runtime/model/unloading.h"

namespace shunt::jit {
namespace {

constexpr auto kTolerances = std::to_array<uint32_t>({
#define SHUNT_DEOPT_TOLERANCE(name, tolerance, text) tolerance,
    SHUNT_DEOPT_REASONS(SHUNT_DEOPT_TOLERANCE)
#undef SHUNT_DEOPT_TOLERANCE
});

std::mutex failuresMutex;
tsl::robin_pg_map<uint64_t, uint32_t> failures;

uint64_t keyOf(const Instruction& instruction, DeoptReason reason) {
  return (addressOf(&instruction) * kTolerances.size()) + static_cast<uint64_t>(reason);
}

void forgetDyingInstructions() {
  const std::scoped_lock lock(failuresMutex);
  for (auto entry = failures.begin(); entry != failures.end();) {
    entry = isDying(entry->first / kTolerances.size()) ? failures.erase(entry) : std::next(entry);
  }
}

const UnloadingListener failureCleaner(forgetDyingInstructions);

}  // namespace

void recordFailedGuess(const Instruction& instruction, DeoptReason reason) {
  const std::scoped_lock lock(failuresMutex);
  failures[keyOf(instruction, reason)]++;
}

bool mayGuess(const Instruction& instruction, DeoptReason reason) {
  const std::scoped_lock lock(failuresMutex);
  const auto found = failures.find(keyOf(instruction, reason));
  return found == failures.end() || found->second < kTolerances[static_cast<size_t>(reason)];
}

}  // namespace shunt::jit
