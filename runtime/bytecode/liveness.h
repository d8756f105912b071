#pragma once

#include <cstdint>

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
};

}  // namespace shunt
