#pragma once

#include <asmjit/x86.h>

#include <functional>
#include <map>

#include "jit/codegen/assembler.h"

namespace shunt::jit {

namespace x86 = asmjit::x86;

// Their instructions give the second operand if either is not a number, so the bound goes first.
inline bool isBounding(Opcode opcode) {
  return opcode == Opcode::AtMost || opcode == Opcode::AtLeast;
}

inline x86::RoundImm roundingOf(Opcode opcode) {
  if (opcode == Opcode::RoundToEven) {
    return x86::RoundImm::kNearest;
  }
  return opcode == Opcode::Floor ? x86::RoundImm::kDown : x86::RoundImm::kUp;
}

inline x86::Gp general(Kind kind, Register reg) {
  return isWide(kind) ? x86::Gp(x86::gpq(reg.code)) : x86::Gp(x86::gpd(reg.code));
}

inline x86::Xmm floating(Register reg) {
  return x86::xmm(reg.code - Register::kFirstFloating);
}

inline asmjit::Operand operandOf(Kind kind, Source source) {
  return source.reg.exists() ? asmjit::Operand(general(kind, source.reg)) : asmjit::Imm(source.immediate);
}

inline x86::Mem memory(Address address, uint32_t size) {
  x86::Mem operand;
  if (!address.base.exists()) {
    const auto absolute = static_cast<uint64_t>(int64_t{address.offset});
    operand = address.index.exists() ? x86::ptr_abs(absolute, x86::gpq(address.index.code), address.shift)
                                     : x86::ptr_abs(absolute);
  } else if (address.index.exists()) {
    operand = x86::ptr(x86::gpq(address.base.code), x86::gpq(address.index.code), address.shift, address.offset);
  } else {
    operand = x86::ptr(x86::gpq(address.base.code), address.offset);
  }
  operand.setSize(size);
  return operand;
}

inline x86::Mem memory(Address address, Kind kind) {
  return memory(address, sizeOf(typeOf(kind)));
}

// What the files of the x86-64 Assembler share.
struct Assembler::Encoder final : asmjit::ErrorHandler {
  Encoder();
  void handleError(asmjit::Error error, const char* message, asmjit::BaseEmitter* origin) override;

  // Eight bytes after the code.
  x86::Mem constant(int64_t bits);
  // Makes room so that a displacement which starts this many bytes on can be changed.
  void padForPatch(size_t distance);
  // Ends a call or jump whose opcode is given.
  void link(std::initializer_list<uint8_t> opcode, const CodeTarget& target);
  // A label for code that is written behind all the rest, so that the usual way falls through.
  asmjit::Label outOfLine(std::function<void()> write);
  void compareIntegers(Kind kind, Register a, Source b);
  void compareFloating(Kind kind, Register a, Register b);

  struct JumpTable {
    asmjit::Label start;
    std::vector<Label> targets;
  };

  asmjit::CodeHolder code;
  x86::Assembler out;
  std::map<int64_t, asmjit::Label> constants;
  std::vector<JumpTable> tables;
  std::vector<std::pair<asmjit::Label, std::function<void()>>> rarePaths;
  std::vector<MachineCode::Link> links;
};

}  // namespace shunt::jit
