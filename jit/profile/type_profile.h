#pragma once

#include <cstdint>
#include <span>

#include "runtime/model/class.h"

namespace shunt::jit {

// The classes that one call or type test has seen, and how regular their order is. Threads share it without
// synchronisation: a race can lose a count or list a class twice, and readers allow for both.
struct TypeProfile {
  static constexpr uint32_t kMaxClasses = 64;

  struct Row {
    uint32_t classWord;
    uint32_t count;
    // What came after this class the last time: so many of the first class, and then the class of this row.
    uint16_t nextGap;
    uint16_t nextRow;
  };

  // Compiled code counts the first class itself, and calls `record` for the others.
  uint32_t firstClassWord = 0;
  uint32_t firstCount = 0;
  uint32_t unlistedCount = 0;
  // How often the order went otherwise than the time before. A branch predictor would miss about as often.
  uint32_t surprises = 0;
  uint32_t firstCountAtLastRecord = 0;
  uint32_t lastRow = 0;
  Published<std::span<Row>*> rows;
  Arena* arena = nullptr;

  static void record(uint32_t profileAddress, uint32_t classWord);

  // Scales the counts down, so that what the program does next soon outweighs them. No class is forgotten.
  void age();

  bool hasSeveralClasses() const { return rows.get() != nullptr && rows.get()->front().classWord != 0; }

  // While classes are being unloaded.
  void forgetDyingClasses();

  // Visits each class with its count.
  template <typename Visitor>
  void forEachClass(Visitor visit) const {
    if (firstClassWord != 0) {
      visit(*pointerAt<Class>(firstClassWord), firstCount);
    }
    const std::span<Row>* others = rows.get();
    for (const Row& row : others == nullptr ? std::span<Row>() : *others) {
      if (row.classWord != 0) {
        visit(*pointerAt<Class>(row.classWord), row.count);
      }
    }
  }
};

}  // namespace shunt::jit
