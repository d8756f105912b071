#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "runtime/bytecode/bytecodes.h"

namespace shunt {

// Which bytecode pushed each word of the operand stack, on the way to one bytecode. The method has been translated,
// so its stack is sound.
class ValueOrigins {
 public:
  ValueOrigins(const Method& method, uint32_t goal);

  // Of the word that is `depth` below the top before this bytecode runs. Nothing if it depends on the path.
  std::optional<uint32_t> originOf(uint32_t bci, uint32_t depth) const;
  // Whether the local may have been stored into before this bytecode runs.
  bool isWritten(uint32_t bci, uint32_t local) const;

  // The words that the bytecode takes from the stack.
  uint32_t wordsPopped(const Bytecode& bytecode) const;

 private:
  static constexpr uint32_t kUnknown = UINT32_MAX;

  struct State {
    std::vector<uint32_t> origins;
    uint64_t writtenLocals = 0;  // the rest always count as written
  };

  uint32_t wordsPushed(const Bytecode& bytecode) const;
  uint32_t wordsOfMember(const Bytecode& bytecode) const;
  void apply(const Bytecode& bytecode, State& state) const;
  // Returns whether the bytecode had not been reached before.
  bool merge(uint32_t bci, const State& state);

  const Method& method_;
  std::map<uint32_t, State> states_;
};

}  // namespace shunt
