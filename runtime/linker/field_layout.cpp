#include "runtime/linker/field_layout.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

namespace shunt {
namespace {

// Two cache lines, because CPUs fetch them in pairs.
constexpr uint32_t kContendedPadding = 128;

// Places fields without gaps where it can: each offset goes to the largest waiting field that is aligned there. So
// small fields fill the tail of the superclass, up to the boundary that the large ones need.
class FieldPacker {
 public:
  void add(Field& field) {
    queues_[sizeShiftOf(field.type)].fields.push_back(&field);
    waiting_++;
  }

  // Returns the end of the last field.
  uint32_t pack(uint32_t offset) {
    while (waiting_ > 0) {
      Field* field = takeLargestAlignedAt(offset);
      if (field == nullptr) {
        offset++;
      } else {
        field->offset = offset;
        offset += sizeOf(field->type);
      }
    }
    return offset;
  }

 private:
  struct Queue {
    std::vector<Field*> fields;
    size_t taken = 0;
  };

  Field* takeLargestAlignedAt(uint32_t offset) {
    for (size_t shift = queues_.size(); shift-- > 0;) {
      Queue& queue = queues_[shift];
      if (queue.taken < queue.fields.size() && offset % (1U << shift) == 0) {
        waiting_--;
        return queue.fields[queue.taken++];
      }
    }
    return nullptr;
  }

  std::array<Queue, sizeShiftOf(BasicType::Long) + 1> queues_;
  size_t waiting_ = 0;
};

bool isMirrorClassField(const Field& field) {
  return field.isInjected && field.name->view() == "vmClass";
}

// The collector decides for itself whether to follow it.
bool isReferent(const Class& klass, const Field& field) {
  return klass.shape == Shape::Reference && klass.super->shape != Shape::Reference && field.name->view() == "referent";
}

std::span<const uint32_t> listReferenceOffsets(const Class& klass, Arena& arena) {
  const std::span<const uint32_t> inherited =
      klass.super == nullptr ? std::span<const uint32_t>() : klass.super->referenceOffsets;
  std::vector<uint32_t> offsets;
  for (const Field& field : klass.fields) {
    if (!field.access.isStatic() && field.type == BasicType::Reference && !isReferent(klass, field)) {
      offsets.push_back(field.offset);
    }
  }
  if (offsets.empty()) {
    return inherited;
  }
  std::ranges::sort(offsets);
  offsets.insert(offsets.begin(), inherited.begin(), inherited.end());
  return arena.copy(offsets);
}

}  // namespace

void layOutInstanceFields(Class& klass, std::span<const Field* const> contended, Arena& arena) {
  uint32_t start = klass.super == nullptr ? kObjectHeaderSize : klass.super->fieldsEnd;
  FieldPacker packer;
  FieldPacker contendedPacker;
  for (Field& field : klass.fields) {
    if (isMirrorClassField(field)) {
      field.offset = kMirrorClassOffset;
      start = kMirrorClassOffset + sizeOf(field.type);
    } else if (std::ranges::find(contended, &field) != contended.end()) {
      contendedPacker.add(field);
    } else if (!field.access.isStatic()) {
      packer.add(field);
    }
  }
  klass.fieldsEnd = packer.pack(start);
  if (!contended.empty()) {
    klass.fieldsEnd = contendedPacker.pack(klass.fieldsEnd + kContendedPadding) + kContendedPadding;
  }
  klass.instanceSize = alignUp(klass.fieldsEnd, kObjectAlignment);
  klass.referenceOffsets = listReferenceOffsets(klass, arena);
}

void layOutStaticFields(Class& klass, uint32_t start) {
  klass.staticReferencesOffset = start;
  uint32_t offset = start;
  FieldPacker packer;
  for (Field& field : klass.fields) {
    if (!field.access.isStatic()) {
      continue;
    }
    if (field.type == BasicType::Reference) {
      field.offset = offset;
      offset += sizeof(Ref);
      klass.staticReferenceCount++;
    } else {
      packer.add(field);
    }
  }
  klass.mirrorSize = alignUp(packer.pack(offset), kObjectAlignment);
}

}  // namespace shunt
