#pragma once

#include <asmjit/arm.h>
#include <asmjit/arm/a64assembler.h>

#include <map>

#include "jit/codegen/assembler.h"

namespace shunt::jit {

namespace a64 = asmjit::a64;
using CondCode = asmjit::arm::CondCode;

inline constexpr uint32_t kInstructionSize = 4;

// They hold what does not fit into an instruction, and nothing from one operation to the next.
inline constexpr Register kOffsetTemporary{15};
inline constexpr Register kAddressTemporary{16};
inline constexpr Register kValueTemporary{17};

inline a64::Gp general(Kind kind, Register reg) {
  return isWide(kind) ? a64::Gp(a64::x(reg.code)) : a64::Gp(a64::w(reg.code));
}

inline a64::Gp zero(Kind kind) {
  return isWide(kind) ? a64::Gp(a64::xzr) : a64::Gp(a64::wzr);
}

inline a64::Vec floating(Kind kind, Register reg) {
  const uint32_t number = reg.code - Register::kFirstFloating;
  return isWide(kind) ? a64::Vec(a64::d(number)) : a64::Vec(a64::s(number));
}

inline asmjit::Operand operandOf(Kind kind, Register reg) {
  return reg.isFloating() ? asmjit::Operand(floating(kind, reg)) : asmjit::Operand(general(kind, reg));
}

// An immediate as an operation of this kind sees it.
inline int64_t signedValue(Kind kind, int64_t bits) {
  return isWide(kind) ? bits : static_cast<int32_t>(bits);
}

inline uint64_t unsignedValue(Kind kind, int64_t bits) {
  return isWide(kind) ? static_cast<uint64_t>(bits) : static_cast<uint32_t>(bits);
}

inline asmjit::Label labelOf(Label label) {
  return asmjit::Label(label.id);
}

// For scalars and vectors alike.
uint32_t floatingInstructionFor(Opcode opcode);

// What the files of the AArch64 Assembler share. asmjit refuses an operand that is out of range, so these functions
// choose among the forms.
struct Assembler::Encoder final : asmjit::ErrorHandler {
  Encoder();
  void handleError(asmjit::Error error, const char* message, asmjit::BaseEmitter* origin) override;

  // Every operation starts with this, since veneers can only go between two operations.
  a64::Assembler& begin();

  // A general register with the source's bits: its own, the zero register, or the temporary.
  a64::Gp inGeneral(Kind kind, Source source, Register temporary);
  void addImmediate(Kind kind, Register result, Register a, int64_t b);
  // Set the flags. They may take kOffsetTemporary.
  void compareIntegers(Kind kind, Register a, Source b);
  void compareFloating(Kind kind, Register a, Register b);

  // These may take kAddressTemporary and kOffsetTemporary.
  void computeAddress(Register to, Address address);
  a64::Mem memory(Address address, uint32_t size);
  // For ordered and atomic accesses, which have no offset. kOffsetTemporary is free afterwards.
  a64::Mem bareMemory(Address address);

  // A conditional branch, whatever the distance. cbz and cbnz come with the register that they test.
  void branchIf(CondCode condition, Label target, const a64::Gp* tested = nullptr);
  void placeVeneers();
  void link(uint32_t opcode, const CodeTarget& target);

  asmjit::CodeHolder code;
  a64::Assembler out;
  std::vector<MachineCode::Link> links;
  // By label. A conditional branch forward names a stand-in, which is bound with its label or else at a veneer.
  std::map<uint32_t, asmjit::Label> standIns;
  size_t veneerDeadline = SIZE_MAX;
};

}  // namespace shunt::jit
