#include "jit/passes/escape/virtual_heap.h"

#include <algorithm>

namespace shunt::jit {
namespace {

// Each part may cost a register, a phi in every loop and a value in every snapshot.
constexpr size_t kMaxFields = 24;
constexpr int64_t kMaxElements = 16;

bool listElements(Blueprint& blueprint, const Class& klass, const Node& length) {
  if (!length.isConstant() || length.immediate < 0 || length.immediate > kMaxElements) {
    return false;
  }
  const BasicType type = klass.elementType;
  blueprint.length = static_cast<int32_t>(length.immediate);
  for (uint32_t i = 0; i < length.immediate; i++) {
    blueprint.parts.push_back({.offset = arrayDataOffset(sizeOf(type)) + (i * sizeOf(type)), .type = type});
  }
  return true;
}

bool listFields(Blueprint& blueprint, const Class& klass) {
  for (const Class* holder = &klass; holder != nullptr; holder = holder->super) {
    for (const Field& field : holder->fields) {
      if (!field.access.isStatic()) {
        blueprint.parts.push_back({.offset = field.offset, .type = field.type});
      }
    }
  }
  return klass.shape == Shape::Instance && !klass.hasFinalizer && blueprint.parts.size() <= kMaxFields;
}

}  // namespace

std::optional<Blueprint> Blueprint::of(const Node& allocation) {
  Blueprint blueprint{
      .allocation = &allocation, .length = 0, .parts = {}, .mayBeDelayed = &allocation != &allocation.block->last()};
  const Class& klass = *allocation.klass;
  const bool isFit =
      klass.isArray() ? listElements(blueprint, klass, *allocation.inputs[0]) : listFields(blueprint, klass);
  return isFit ? std::optional(std::move(blueprint)) : std::nullopt;
}

bool Blueprint::matches(const Blueprint& other) const {
  return allocation->klass == other.allocation->klass && isBox() == other.isBox() && length == other.length &&
         mayBeDelayed == other.mayBeDelayed;
}

std::optional<size_t> Blueprint::partAt(const Node& access) const {
  const Node& index = *access.inputs[1];
  if (!index.isConstant() || index.immediate != static_cast<int32_t>(index.immediate)) {
    return std::nullopt;
  }
  const int64_t offset = access.immediate + (index.immediate << access.shift);
  const auto part = std::ranges::find(parts, offset, [](const VirtualLayout::Part& p) { return int64_t{p.offset}; });
  if (part == parts.end() || sizeOf(part->type) != sizeOf(access.type) || kindOf(part->type) != kindOf(access.type)) {
    return std::nullopt;
  }
  return part - parts.begin();
}

ObjectState* VirtualHeap::find(const Node* origin) {
  const auto found = std::ranges::find(objects, origin, &ObjectState::origin);
  return found == objects.end() ? nullptr : &*found;
}

ObjectState* VirtualHeap::findVirtual(const Node* origin) {
  ObjectState* object = find(origin);
  return object != nullptr && object->isVirtual() ? object : nullptr;
}

bool VirtualHeap::leadsTo(const Node* from, const Node* to) {
  std::vector<const Node*> reached{from};
  for (size_t i = 0; i < reached.size() && reached[i] != to; i++) {
    if (const ObjectState* object = findVirtual(reached[i])) {
      std::ranges::copy_if(object->values, std::back_inserter(reached), [&](const Node* value) {
        return value->kind == Kind::Reference && std::ranges::count(reached, value) == 0;
      });
    }
  }
  return std::ranges::count(reached, to) != 0;
}

void VirtualHeap::countReference(const Node* value) {
  ObjectState* object = value->kind == Kind::Reference ? find(value) : nullptr;
  if (object != nullptr && ++object->referenceCount == 1 && object->isVirtual()) {
    for (const Node* part : object->values) {
      countReference(part);
    }
  }
}

}  // namespace shunt::jit
