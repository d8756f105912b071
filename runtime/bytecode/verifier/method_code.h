#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/bytecode/bytecodes.h"
#include "runtime/bytecode/verifier/type_system.h"
#include "runtime/bytecode/verifier/workspace.h"

namespace shunt::verifier {

struct CatchClause {
  uint32_t handlerBci;
  Type caught;
};
using CatchClauses = std::pmr::vector<CatchClause>;

// The instructions of a method, decoded, and its exception table, checked.
class MethodCode {
 public:
  MethodCode(TypeSystem& types, const Method& method, Workspace& workspace);

  const Method& method() const { return method_; }
  std::span<const Bytecode> instructions() const { return instructions_; }

  // Null unless an instruction starts there.
  const Bytecode* at(uint32_t bci) const {
    return bci < method_.bytecode.size() && places_[bci].ordinal != 0 ? &instructions_[places_[bci].ordinal - 1]
                                                                      : nullptr;
  }
  bool isBoundary(uint32_t bci) const { return bci == method_.bytecode.size() || at(bci) != nullptr; }

  // One list serves a whole run of instructions that have the same handlers.
  const CatchClauses& clausesAt(uint32_t bci) const { return regions_[places_[bci].region]; }

 private:
  struct Place {
    uint16_t ordinal = 0;  // of the instruction that starts here, from 1
    uint16_t region = 0;
  };

  void decode();
  void divideIntoRegions();
  Type caughtType(TypeSystem& types, const BytecodeHandler& handler) const;

  const Method& method_;
  std::pmr::vector<Bytecode> instructions_;
  std::span<Place> places_;  // by bci, and one for the end
  std::pmr::vector<CatchClauses> regions_;
};

// The static constraints (JVMS 4.9.1), which unreachable code must meet too. The instruction rules rely on them.
void checkOperands(TypeSystem& types, const MethodCode& code, Workspace& workspace);

}  // namespace shunt::verifier
