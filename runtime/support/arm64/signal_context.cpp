#include "runtime/support/signal_context.h"

namespace shunt {

uintptr_t SignalContext::pc() const {
  return machine_.pc;
}

uintptr_t SignalContext::stackPointer() const {
  return machine_.sp;
}

void SignalContext::setPc(uintptr_t pc) {
  machine_.pc = pc;
}

void SignalContext::clearRegister(uint8_t number) {
  machine_.regs[number] = 0;
}

}  // namespace shunt
