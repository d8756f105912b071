#pragma once

#include <cstddef>
#include <cstdint>

// The VM's regions sit at fixed low addresses. So a reference is an address shifted right, a class word is the
// address of the class, generated code names both with 32-bit immediates, and a booted VM can be mapped back in.
namespace shunt {

inline constexpr size_t kKiB = size_t{1} << 10;
inline constexpr size_t kMiB = size_t{1} << 20;
inline constexpr size_t kGiB = size_t{1} << 30;

struct AddressRange {
  uintptr_t begin;
  size_t size;

  constexpr uintptr_t end() const { return begin + size; }
  constexpr bool contains(uintptr_t address) const { return address - begin < size; }
};

#if __has_feature(address_sanitizer)
// AddressSanitizer's shadow memory starts just under 2 GiB.
inline constexpr uintptr_t kHeapCeiling = 2 * kGiB - 16 * kMiB;
inline constexpr size_t kMetadataSize = 512 * kMiB;
#else
inline constexpr uintptr_t kHeapCeiling = 32 * kGiB;
inline constexpr size_t kMetadataSize = 1152 * kMiB;
#endif

inline constexpr AddressRange kCardTableRange{.begin = 0x0C00'0000, .size = 64 * kMiB};
inline constexpr AddressRange kCompiledCodeRange{.begin = kCardTableRange.end(), .size = 128 * kMiB};
inline constexpr AddressRange kInterpretedCodeRange{.begin = kCompiledCodeRange.end(), .size = 384 * kMiB};
inline constexpr AddressRange kMetadataRange{.begin = kInterpretedCodeRange.end(), .size = kMetadataSize};
inline constexpr AddressRange kHeapRange{.begin = kMetadataRange.end(), .size = kHeapCeiling - kMetadataRange.end()};

// Maps the range as zeroed memory that costs nothing until it is touched. Fatal if the addresses are taken.
void reserveFixed(AddressRange range, const char* purpose);

template <typename T>
T* pointerAt(uintptr_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): the one place that makes pointers
}

inline uintptr_t addressOf(const void* pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

// Everything below the heap has a 32-bit address.
inline uint32_t lowAddressOf(const void* pointer) {
  return static_cast<uint32_t>(addressOf(pointer));
}

template <typename T>
constexpr T alignUp(T value, size_t alignment) {
  return static_cast<T>((value + alignment - 1) & ~(alignment - 1));
}

}  // namespace shunt
