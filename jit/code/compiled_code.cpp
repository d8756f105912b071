#include "jit/code/compiled_code.h"

#include <fmt/core.h>

namespace shunt::jit {

std::string describe(const FrameState& state) {
  return fmt::format("{} at {}", describe(*state.code->method), state.current().bci);
}

const char* describe(DeoptReason reason) {
  constexpr std::array kTexts{
#define SHUNT_DEOPT_REASON_TEXT(name, tolerance, text) text,
      SHUNT_DEOPT_REASONS(SHUNT_DEOPT_REASON_TEXT)
#undef SHUNT_DEOPT_REASON_TEXT
  };
  return kTexts[static_cast<size_t>(reason)];
}

}  // namespace shunt::jit
