#pragma once

#include <fmt/core.h>

#include <array>
#include <string_view>

#include "runtime/model/method.h"

// Stacks for people to read, when the program cannot be asked. Nothing here takes a lock or memory, so a signal handler
// may use it.
namespace shunt {

inline constexpr uint32_t kUnknownBci = UINT32_MAX;

// What does not fit is cut off.
class DumpLine {
 public:
  template <typename... Parts>
  DumpLine& add(fmt::format_string<Parts...> format, Parts&&... parts) {
    const size_t room = text_.size() - length_;
    length_ +=
        std::min(room, fmt::format_to_n(text_.data() + length_, room, format, std::forward<Parts>(parts)...).size);
    return *this;
  }

  // As a stack trace has it: "\tat java.lang.Thread.run(Thread.java:840)".
  DumpLine& addFrame(const Method& method, uint32_t bci);

  std::string_view view() const { return {text_.data(), length_}; }

 private:
  std::array<char, 512> text_{};
  size_t length_ = 0;
};

}  // namespace shunt
