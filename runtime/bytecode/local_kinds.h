#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/bytecode/bytecodes.h"

namespace shunt {

// What each local of a method without jsr holds before each bytecode: Void unless all paths agree. A variable that has
// gone out of scope counts as unset, so that observing it does not keep its object alive.
class LocalKinds {
 public:
  // Beyond these locals nothing is known, which bounds the cost by the length of the code.
  static constexpr uint32_t kMostLocals = 256;

  // Throws MalformedBytecode.
  explicit LocalKinds(const Method& method);

  std::span<const Kind> before(uint32_t bci) const;

 private:
  using State = std::vector<Kind>;

  State entryState() const;
  void flowFrom(uint32_t bci);
  void merge(uint32_t bci, State state);

  const Method& method_;
  std::vector<std::optional<State>> states_;  // by bci
  std::vector<uint32_t> pending_;
};

// The entry of the LocalVariableTable that is in scope, or null.
const LocalVariable* variableAt(const Method& method, uint32_t local, uint32_t bci);

}  // namespace shunt
