#pragma once

#include <cstdint>
#include <span>

#include "runtime/bytecode/register_code.h"
#include "runtime/support/function_ref.h"

namespace shunt {

// Which slots matter where. A slot is live if some path, through handlers too, reads it before writing it; that read
// gives its kind, so this is the reference map as well.
class Liveness {
 public:
  using Visitor = FunctionRef<void(uint16_t slot, Kind kind)>;

  // Computed at first use, by any thread, also during a collection.
  static const Liveness& of(const RegisterCode& code);

  // On entry to the instruction.
  void forEachLiveBefore(uint32_t instruction, Visitor visit) const;
  // While a call is under way: what is needed after it or by its handlers, without its result.
  void forEachLiveAcross(uint32_t instruction, Visitor visit) const;

  // Whether every read finds a value of its own kind, on every path. Only then does the reference map hold.
  static bool kindsAgree(const RegisterCode& code);

  // A slot as one kind. The sets have a bit for each that some instruction reads, in the order of the slots.
  struct Variable {
    uint16_t slot;
    Kind kind;
  };

  Liveness(const RegisterCode& code, std::span<const Variable> variables, std::span<const uint64_t> sets)
      : code_(&code), variables_(variables), sets_(sets) {}

 private:
  uint64_t wordBefore(uint32_t instruction, size_t word) const;
  // The bits of this word that stand for other slots.
  uint64_t without(uint16_t slot, size_t word, uint64_t bits) const;
  void visitWord(size_t word, uint64_t bits, Visitor visit) const;

  const RegisterCode* code_;
  std::span<const Variable> variables_;
  std::span<const uint64_t> sets_;  // one for each instruction
};

}  // namespace shunt
