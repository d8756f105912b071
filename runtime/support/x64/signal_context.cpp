#include "runtime/support/signal_context.h"

#include <array>

namespace shunt {

uintptr_t SignalContext::pc() const {
  return machine_.gregs[REG_RIP];
}

uintptr_t SignalContext::stackPointer() const {
  return machine_.gregs[REG_RSP];
}

void SignalContext::setPc(uintptr_t pc) {
  machine_.gregs[REG_RIP] = static_cast<greg_t>(pc);
}

void SignalContext::clearRegister(uint8_t number) {
  constexpr std::array kPlaces{REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                               REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
  machine_.gregs[kPlaces[number]] = 0;
}

}  // namespace shunt
