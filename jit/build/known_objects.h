#pragma once

#include <map>

#include "jit/build/emitter.h"
#include "runtime/model/loader.h"

namespace shunt::jit {

// The compiler's only view of the heap: objects that sit in cells, and those of their fields that never change.
// Every query gives null if the answer is not known for good.
class KnownObjects {
 public:
  explicit KnownObjects(Emitter& emitter) : emitter_(emitter) {}

  Node* inCell(const Ref* cell);
  Node* unboxed(const Ref* cell, Kind kind);
  // For a static field the object is the mirror.
  Node* field(const Node& object, const Field& field);
  Node* element(const Node& array, const Node& index, BasicType type);
  // What a FindLinkedTarget would give for a receiver that is not null, before any selection by its class.
  static Method* linkedTarget(const Method& linker, const Node& receiver, const Node& member);
  static Class* mirroredClass(const Node& mirror);
  static std::optional<int32_t> lengthOf(const Node& array);
  static std::optional<bool> areSame(const Node& a, const Node& b);
  // Code behind a cast that is going to fail is built too, so a known object may be of any class.
  static bool isInstance(const Node& node, const Class& klass);

  // These two may be out of date at once.
  // Of a known object's reference field. The code goes once nothing else refers to the value.
  Node* presentValue(const Node& object, size_t offset);
  static std::optional<int32_t> presentElement(const Node& ints, int32_t index);

 private:
  Node* makeNode(const Ref* cell, Object* object);
  Node* valueAt(const Node& holder, size_t offset, BasicType type, bool mayBeZero);

  Emitter& emitter_;
  std::map<std::pair<int64_t, size_t>, Ref*> cells_;  // by the holder's cell and the offset
};

}  // namespace shunt::jit
