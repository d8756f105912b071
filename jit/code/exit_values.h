#pragma once

#include <cstdint>
#include <span>
#include <vector>

// How an Exit says where the values of its snapshot are: one entry for each, in the snapshot's order. An entry is a
// sequence of variable-length numbers, the first of which holds a ValueTag, so most values take one or two bytes.
namespace shunt::jit {

// The comments say what the tag comes with, and which numbers follow.
enum class ValueTag : uint8_t {
  InFrame,        // its distance in words from the lowest saved register
  Constant,       // 0; the bits
  KnownObject,    // the address of its cell
  NewObject,      // its class word; length, lock count, VirtualLayout::boxCache, count of parts, and for each of these
                  // offset, type and an entry
  RepeatedObject  // the number of a NewObject of this exit
};

struct TaggedNumber {
  static constexpr uint32_t kTagBits = 3;

  ValueTag tag;
  uint64_t number;
};

// Seven bits a byte, the lowest first; the top bit says that more follow.
class NumberWriter {
 public:
  void write(uint64_t number) {
    for (; number >= kMore; number >>= kBitsPerByte) {
      bytes_.push_back(number | kMore);
    }
    bytes_.push_back(number);
  }
  void write(ValueTag tag, uint64_t number) { write((number << TaggedNumber::kTagBits) | static_cast<uint8_t>(tag)); }
  std::span<const uint8_t> bytes() const { return bytes_; }

  static constexpr uint32_t kBitsPerByte = 7;
  static constexpr uint8_t kMore = 1 << kBitsPerByte;

 private:
  std::vector<uint8_t> bytes_;
};

class NumberReader {
 public:
  explicit NumberReader(const uint8_t* bytes) : next_(bytes) {}

  uint64_t read() {
    uint64_t number = 0;
    for (uint32_t shift = 0;; shift += NumberWriter::kBitsPerByte) {
      const uint64_t byte = *next_++;
      number |= (byte % NumberWriter::kMore) << shift;
      if (byte < NumberWriter::kMore) {
        return number;
      }
    }
  }
  TaggedNumber readTagged() {
    const uint64_t both = read();
    return {.tag = static_cast<ValueTag>(both % (1U << TaggedNumber::kTagBits)),
            .number = both >> TaggedNumber::kTagBits};
  }

 private:
  const uint8_t* next_;
};

}  // namespace shunt::jit
