#pragma once

#include <ucontext.h>

#include <cstdint>

namespace shunt {

// The registers of the code that a signal has interrupted. Changes take effect when the handler returns.
class SignalContext {
 public:
  explicit SignalContext(void* context) : machine_(static_cast<ucontext_t*>(context)->uc_mcontext) {}

  uintptr_t pc() const;
  uintptr_t stackPointer() const;
  void setPc(uintptr_t pc);
  // `number` is the one by which instructions name the general register.
  void clearRegister(uint8_t number);

 private:
  mcontext_t& machine_;
};

}  // namespace shunt
