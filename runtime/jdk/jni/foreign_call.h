#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace shunt {

// A call of a C function that has at most `Capacity` parameters, all scalars.
//
// System V on x86-64 and AAPCS64 on Linux agree on these: integers and floating-point values fill their own registers
// in order, and what is left over gets a word each on the stack, which the caller removes. So one C++ call that sets
// every register and enough words suits any such function.
template <size_t Capacity>
class ForeignCall {
 public:
  // Fills in the arguments, in order. Apart from the call, its counts can stay in registers.
  class Writer {
   public:
    explicit Writer(ForeignCall& call) : call_(call) {}

    void passInteger(uint64_t bits) {
      if (integerCount_ < kIntegerRegisters) [[likely]] {
        call_.words_[integerCount_++] = bits;
      } else {
        call_.words_[nextOnStack_++] = bits;
      }
    }

    // A float is in the low half.
    void passFloating(uint64_t bits) {
      if (floatingCount_ < kFloatingRegisters) [[likely]] {
        call_.floating_[floatingCount_++] = std::bit_cast<double>(bits);
      } else {
        call_.words_[nextOnStack_++] = bits;
      }
    }

   private:
    ForeignCall& call_;
    size_t integerCount_ = 0;
    size_t floatingCount_ = 0;
    size_t nextOnStack_ = kIntegerRegisters;
  };

  // The bits of the result's register, of which those beyond the result's size mean nothing.
  uint64_t call(void* function, bool givesFloating) const {
    constexpr auto kFloating = std::make_index_sequence<kFloatingRegisters>();
    constexpr auto kWords = std::make_index_sequence<Capacity>();
    return givesFloating ? std::bit_cast<uint64_t>(callGiving<double>(function, kFloating, kWords))
                         : callGiving<uint64_t>(function, kFloating, kWords);
  }

 private:
#ifdef __x86_64__
  static constexpr size_t kIntegerRegisters = 6;
#else
  static constexpr size_t kIntegerRegisters = 8;
#endif
  static constexpr size_t kFloatingRegisters = 8;
  static_assert(Capacity >= kIntegerRegisters);

  template <typename T, size_t>
  using Repeated = T;

  template <typename Result, size_t... kFloating, size_t... kWords>
  [[clang::no_sanitize("function")]] Result callGiving(void* function, std::index_sequence<kFloating...> /*floating*/,
                                                       std::index_sequence<kWords...> /*words*/) const {
    using Function = Result (*)(Repeated<double, kFloating>..., Repeated<uint64_t, kWords>...);
    return reinterpret_cast<Function>(function)(floating_[kFloating]..., words_[kWords]...);
  }

  std::array<uint64_t, Capacity> words_{};  // the integer registers, then the stack
  std::array<double, kFloatingRegisters> floating_{};
};

}  // namespace shunt
