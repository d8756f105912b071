// The library behind -XX:+PrintAssembly. Capstone takes 7 MB and many relocations, so the VM loads it only on demand.

#include "jit/code/disassembler.h"

#include <capstone/capstone.h>

namespace {

#if defined(__aarch64__)
constexpr cs_arch kArchitecture = CS_ARCH_ARM64;
constexpr cs_mode kMode = CS_MODE_ARM;
#else
constexpr cs_arch kArchitecture = CS_ARCH_X86;
constexpr cs_mode kMode = CS_MODE_64;
#endif

}  // namespace

void shuntDisassemble(std::span<const uint8_t> code, shunt::jit::InstructionVisitor visit) {
  csh decoder = 0;
  cs_open(kArchitecture, kMode, &decoder);
  // What Capstone does not know comes out as `.byte`.
  cs_option(decoder, CS_OPT_SKIPDATA, CS_OPT_ON);
  cs_insn* instructions = nullptr;
  const size_t count =
      cs_disasm(decoder, code.data(), code.size(), reinterpret_cast<uintptr_t>(code.data()), 0, &instructions);
  for (const cs_insn& each : std::span(instructions, count)) {
    visit({.address = each.address, .size = each.size, .mnemonic = each.mnemonic, .operands = each.op_str});
  }
  cs_free(instructions, count);
  cs_close(&decoder);
}
