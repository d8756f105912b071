#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "runtime/model/types.h"

// Calling C functions whose parameters are all scalars.
//
// System V on x86-64 and AAPCS64 on Linux agree on these: integers and floating-point values fill their own registers
// in order, and what is left over gets a word each on the stack, which the caller removes.
namespace shunt {

constexpr bool isForeignFloating(BasicType type) {
  return type == BasicType::Float || type == BasicType::Double;
}

// A floating-point register, or else a word: the integer registers count first, and then the stack.
struct ForeignPlace {
  bool isFloatingRegister;
  size_t index;
};

// Gives the places of one call's arguments, in order.
class ForeignPlacer {
 public:
#ifdef __x86_64__
  static constexpr size_t kIntegerRegisters = 6;
#else
  static constexpr size_t kIntegerRegisters = 8;
#endif
  static constexpr size_t kFloatingRegisters = 8;

  ForeignPlace place(BasicType type) {
    if (isForeignFloating(type)) {
      const size_t index = floatingCount_++;
      if (index < kFloatingRegisters) [[likely]] {
        return {.isFloatingRegister = true, .index = index};
      }
    } else if (const size_t index = integerCount_++; index < kIntegerRegisters) [[likely]] {
      return {.isFloatingRegister = false, .index = index};
    }
    return {.isFloatingRegister = false, .index = nextOnStack_++};
  }

 private:
  size_t integerCount_ = 0;
  size_t floatingCount_ = 0;
  size_t nextOnStack_ = kIntegerRegisters;
};

// One C++ call that sets every register and enough words suits any function of at most `Capacity` parameters.
template <size_t Capacity>
class ForeignCall {
 public:
  // A float is in the low half.
  void pass(ForeignPlace place, uint64_t bits) {
    if (place.isFloatingRegister) {
      floating_[place.index] = std::bit_cast<double>(bits);
    } else {
      words_[place.index] = bits;
    }
  }

  // The bits of the result's register, of which those beyond the result's size mean nothing.
  uint64_t call(void* function, bool givesFloating) const {
    constexpr auto kFloating = std::make_index_sequence<ForeignPlacer::kFloatingRegisters>();
    constexpr auto kWords = std::make_index_sequence<Capacity>();
    return givesFloating ? std::bit_cast<uint64_t>(callGiving<double>(function, kFloating, kWords))
                         : callGiving<uint64_t>(function, kFloating, kWords);
  }

 private:
  static_assert(Capacity >= ForeignPlacer::kIntegerRegisters);

  template <typename T, size_t>
  using Repeated = T;

  template <typename Result, size_t... kFloating, size_t... kWords>
  [[clang::no_sanitize("function")]] Result callGiving(void* function, std::index_sequence<kFloating...> /*floating*/,
                                                       std::index_sequence<kWords...> /*words*/) const {
    using Function = Result (*)(Repeated<double, kFloating>..., Repeated<uint64_t, kWords>...);
    return reinterpret_cast<Function>(function)(floating_[kFloating]..., words_[kWords]...);
  }

  std::array<uint64_t, Capacity> words_{};
  std::array<double, ForeignPlacer::kFloatingRegisters> floating_{};
};

}  // namespace shunt
