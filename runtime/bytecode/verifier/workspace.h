#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>

#include "runtime/bytecode/translator.h"
#include "runtime/classfile/class_file.h"
#include "runtime/model/class.h"

namespace shunt::verifier {

// Stack maps came with this version, which alone falls back on inference after a VerifyError.
inline constexpr uint16_t kFirstStackMapVersion = 50;

// A VerifyError.
template <typename... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(fmt::format_string<Parts...> cause, Parts... parts) {
  throw MalformedBytecode(fmt::vformat(cause, fmt::make_format_args(parts...)));
}

// A ClassFormatError.
template <typename... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void refuseFormat(fmt::format_string<Parts...> cause, Parts... parts) {
  throw ClassFileError(ClassFileError::Kind::ClassFormat, fmt::vformat(cause, fmt::make_format_args(parts...)));
}

// For a table that does not fit the code. Tools that knew nothing of stack maps left such tables behind.
[[noreturn]] inline void refuseMisfit(const Class& klass, std::string_view cause) {
  if (klass.declaration.majorVersion == kFirstStackMapVersion) {
    refuse("{}", cause);
  }
  refuseFormat("{}", cause);
}

// The memory and the time that the verification of one method may take. Nothing is freed before the end.
class Workspace : public std::pmr::memory_resource {
 public:
  explicit Workspace(std::span<std::byte> scratch) : memory_(scratch.data(), scratch.size()) {}

  void spend(size_t effort) {
    effort_ += effort;
    if (effort_ > kMostEffort) [[unlikely]] {
      refuse("The method's branches, handlers and locals make it too large to verify");
    }
  }

  template <typename T>
  std::span<T> makeArray(size_t count, const T& value = T()) {
    T* first = static_cast<T*>(allocate(count * sizeof(T), alignof(T)));
    std::uninitialized_fill_n(first, count, value);
    return {first, count};
  }

  template <typename T>
  std::span<T> copy(std::span<const T> source) {
    T* first = static_cast<T*>(allocate(source.size_bytes(), alignof(T)));
    std::uninitialized_copy(source.begin(), source.end(), first);
    return {first, source.size()};
  }

  std::optional<uint32_t> bci;  // of the instruction to blame

 private:
  // In bytes allocated and types compared: 4096 for each byte of the largest method.
  static constexpr size_t kMostEffort = size_t{1} << 28;

  void* do_allocate(size_t size, size_t alignment) override {
    spend(size);
    return memory_.allocate(size, alignment);
  }
  void do_deallocate(void* /*memory*/, size_t /*size*/, size_t /*alignment*/) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::pmr::monotonic_buffer_resource memory_;
  size_t effort_ = 0;
};

}  // namespace shunt::verifier
