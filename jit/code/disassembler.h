#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/support/function_ref.h"

// The interface of libdisassembler.so, which lies beside libjvm.so.
namespace shunt::jit {

struct DecodedInstruction {
  uintptr_t address;
  size_t size;
  std::string_view mnemonic;
  std::string_view operands;
};

using InstructionVisitor = FunctionRef<void(const DecodedInstruction&)>;

}  // namespace shunt::jit

extern "C" [[gnu::visibility("default")]] void shuntDisassemble(std::span<const uint8_t> code,
                                                                shunt::jit::InstructionVisitor visit);
