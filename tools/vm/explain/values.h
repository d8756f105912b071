#pragma once

#include <string>
#include <vector>

#include "runtime/bytecode/observer.h"

namespace shunt::explain {

// Describes values. An object is known by a number, as in Child#2, which it keeps when it moves.
class ValueNames {
 public:
  std::string of(FrameValue value);
  std::string of(Object* object);
  std::string of(Object* holder, const Field& field);

  // In the order of their numbers. One that has been collected is null.
  size_t objectCount() const { return cells_.size(); }
  Object* object(size_t index) const { return decode(*cells_[index]); }

 private:
  size_t numberOf(Object* object);

  std::vector<Ref*> cells_;  // weak
};

// As an object holds it, where a boolean and a char are not ints.
std::string describePrimitive(Slot value, BasicType type);
// "0x00000004: unlocked, age 1, no hash".
std::string describeMarkWord(uint32_t markWord);
// "eden", "a survivor space" or "the old space".
std::string_view spaceOf(const Object* object);

// Those of the superclasses too, by offset.
std::vector<const Field*> instanceFieldsOf(const Class& klass);
// The nearest field of this name in `klass` or a superclass of it, if that is not this field.
const Field* fieldHiding(const Field& field, const Class& klass);

}  // namespace shunt::explain
