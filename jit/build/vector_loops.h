#pragma once

#include <array>
#include <bit>
#include <climits>
#include <cstring>
#include <span>

#include "runtime/model/object.h"

// Loops for the routines that compiled code calls in place of library methods. They are written once, in the compiler's
// vector types, and become SSE2, AVX2 or NEON. None reads beyond the range that it is given.
namespace shunt::jit {

#ifdef __x86_64__
template <auto Routine, typename... Arguments>
[[gnu::target("avx2,bmi,bmi2"), gnu::flatten]] auto withAvx2(Arguments... arguments) {
  return Routine(arguments...);
}
#endif

// The routine, compiled for the vector instructions that this CPU has.
template <auto Routine>
decltype(Routine) vectorized() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")) {
    return []<typename Result, typename... Arguments>(Result (*)(Arguments...)) {
      return withAvx2<Routine, Arguments...>;
    }(Routine);
  }
#endif
  return Routine;
}

template <typename T>
std::span<T> elementsOf(Ref array) {
  return asArray(decode(array))->elements<T>();
}

inline constexpr size_t kVectorSize = 32;

// Vectors are used in place, at any alignment. As arguments and results, the instruction sets would pass them
// differently.
template <typename T, size_t Count>
using Lanes = T __attribute__((ext_vector_type(Count)));

template <size_t Count, typename T>
struct [[gnu::packed]] LanesAt {
  Lanes<T, Count> lanes;
};

template <size_t Count, typename T>
[[gnu::always_inline]] inline auto& view(T* first) {
  using View = LanesAt<Count, std::remove_const_t<T>>;
  return *reinterpret_cast<std::conditional_t<std::is_const_v<T>, const View, View>*>(first);
}

// A bit for each lane of a comparison's result.
template <size_t Count, typename Comparison>
[[gnu::always_inline]] inline uint32_t maskOf(const Comparison& comparison) {
  const auto flags = __builtin_convertvector(comparison, Lanes<bool, Count>);
  uint32_t mask = 0;
  std::memcpy(&mask, &flags, Count / CHAR_BIT);
  return mask;
}

[[gnu::always_inline]] inline size_t countEqualBytes(const uint8_t* a, const uint8_t* b, size_t size) {
  size_t equal = 0;
  for (; equal + kVectorSize <= size; equal += kVectorSize) {
    if (const uint32_t mask =
            maskOf<kVectorSize>(view<kVectorSize>(a + equal).lanes != view<kVectorSize>(b + equal).lanes)) {
      return equal + std::countr_zero(mask);
    }
  }
  for (; equal + sizeof(uint64_t) <= size; equal += sizeof(uint64_t)) {
    std::array<uint64_t, 2> words{};
    std::memcpy(words.data(), a + equal, sizeof(uint64_t));
    std::memcpy(&words[1], b + equal, sizeof(uint64_t));
    if (words[0] != words[1]) {
      return equal + (std::countr_zero(words[0] ^ words[1]) / CHAR_BIT);
    }
  }
  while (equal < size && a[equal] == b[equal]) {
    equal++;
  }
  return equal;
}

// The first index from `start` on where the wanted elements, at least one, follow each other; or -1. Only the places
// where both the first and the last of them match are looked at closely.
template <typename T, typename Wanted>
[[gnu::always_inline]] inline int32_t findSequence(std::span<const T> elements, std::span<const Wanted> wanted,
                                                   size_t start) {
  constexpr size_t kCount = kVectorSize / sizeof(T);
  const size_t last = wanted.size() - 1;
  const auto isAt = [&](size_t index) {
    size_t matched = 0;
    while (matched < last && elements[index + matched] == wanted[matched]) {
      matched++;
    }
    return matched == last;
  };
  size_t index = start;
  for (; index + last + kCount <= elements.size(); index += kCount) {
    const T* block = elements.data() + index;
    uint32_t mask = maskOf<kCount>((view<kCount>(block).lanes == T{wanted[0]}) &
                                   (view<kCount>(block + last).lanes == T{wanted[last]}));
    for (; mask != 0; mask &= mask - 1) {
      if (isAt(index + std::countr_zero(mask))) {
        return static_cast<int32_t>(index + std::countr_zero(mask));
      }
    }
  }
  for (; index + last < elements.size(); index++) {
    if (elements[index + last] == wanted[last] && isAt(index)) {
      return static_cast<int32_t>(index);
    }
  }
  return -1;
}

// Returns how many elements came before the first that is too large.
template <uint32_t Limit, typename From, typename To>
[[gnu::always_inline]] inline int32_t copyWhileBelow(const From* from, To* to, int32_t count) {
  constexpr int32_t kCount = kVectorSize / sizeof(uint16_t);
  int32_t done = 0;
  for (; done <= count - kCount && __builtin_reduce_or(view<kCount>(from + done).lanes) <= Limit - 1; done += kCount) {
    view<kCount>(to + done).lanes = __builtin_convertvector(view<kCount>(from + done).lanes, Lanes<To, kCount>);
  }
  for (; done < count && from[done] <= Limit - 1; done++) {
    to[done] = static_cast<To>(from[done]);
  }
  return done;
}

inline constexpr uint32_t kHashBase = 31;

// Falling powers of the base, down to 1.
inline constexpr auto kHashWeights = [] {
  std::array<uint32_t, 33> weights{};
  uint32_t power = 1;
  for (size_t i = weights.size(); i-- > 0; power *= kHashBase) {
    weights[i] = power;
  }
  return weights;
}();

// Takes as many whole blocks as there are. Each lane sums its own elements, and gets its weight in the end.
template <size_t Count, typename T>
[[gnu::always_inline]] inline uint32_t hashBlocks(uint32_t hash, std::span<const T>& rest) {
  if (rest.size() < Count) {
    return hash;
  }
  const uint32_t* weights = &kHashWeights[kHashWeights.size() - Count];
  Lanes<uint32_t, Count> sums = 0;
  for (; rest.size() >= Count; rest = rest.subspan(Count)) {
    hash *= weights[-1];
    sums = (sums * weights[-1]) + __builtin_convertvector(view<Count>(rest.data()).lanes, Lanes<uint32_t, Count>);
  }
  return hash + __builtin_reduce_add(sums * view<Count>(weights).lanes);
}

// What `hash = 31 * hash + element` comes to.
template <typename T>
[[gnu::always_inline]] inline int32_t polynomialHash(uint32_t hash, std::span<const T> elements) {
  hash = hashBlocks<8>(hashBlocks<32>(hash, elements), elements);
#pragma clang loop vectorize(disable) unroll(disable)
  for (const T element : elements) {
    hash = (hash * kHashBase) + element;
  }
  return static_cast<int32_t>(hash);
}

}  // namespace shunt::jit
