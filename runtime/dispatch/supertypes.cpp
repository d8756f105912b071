#include "runtime/dispatch/supertypes.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "runtime/support/hashing.h"

namespace shunt {
namespace {

constexpr uint32_t kHashBits = 32;

struct Supertype {
  uint32_t hash;
  SupertypeBucket bucket;
};

bool isHashed(const Class& klass) {
  return klass.depth == Class::kDisplaySize && !klass.isArray();
}

std::vector<Supertype> hashedSupertypesOf(const Class& klass) {
  std::vector<Supertype> supertypes;
  for (const ItableRow& row : klass.itable) {
    supertypes.push_back({row.interface->hash, {row.interface->classWord(), lowAddressOf(row.methods)}});
  }
  for (const Class* ancestor = &klass; ancestor != nullptr && isHashed(*ancestor); ancestor = ancestor->super) {
    supertypes.push_back({ancestor->hash, {ancestor->classWord(), 0}});
  }
  return supertypes;
}

// Leaves the table empty if two supertypes collide.
bool place(std::span<const Supertype> supertypes, uint32_t shift, std::span<SupertypeBucket> table) {
  const auto bucketOf = [&](const Supertype& supertype) -> SupertypeBucket& {
    return table[(supertype.hash >> shift) & (table.size() - 1)];
  };
  for (size_t placed = 0; placed < supertypes.size(); placed++) {
    if (bucketOf(supertypes[placed]).classWord != 0) {
      for (const Supertype& supertype : supertypes.first(placed)) {
        bucketOf(supertype) = {};
      }
      return false;
    }
    bucketOf(supertypes[placed]) = supertypes[placed].bucket;
  }
  return true;
}

// Finds the smallest table, and a run of hash bits, that gives each supertype a bucket of its own.
void buildPerfectTable(Class& klass, Arena& arena) {
  const std::vector<Supertype> supertypes = hashedSupertypesOf(klass);
  std::vector<SupertypeBucket> table;
  for (uint32_t bits = std::countr_zero(std::bit_ceil(supertypes.size()));; bits++) {
    table.resize(size_t{1} << bits);
    for (uint32_t shift = 0; shift + std::max(bits, 1U) <= kHashBits; shift++) {
      if (place(supertypes, shift, table)) {
        klass.supertypeShift = shift;
        klass.supertypeMask = table.size() - 1;
        klass.supertypes = arena.copy(table).data();
        return;
      }
    }
  }
}

uint32_t depthOf(const Class& klass) {
  if (klass.isInterface() || klass.isArray() || klass.isPrimitive()) {
    return Class::kDisplaySize;
  }
  return klass.super == nullptr ? 0 : std::min(klass.super->depth + 1, Class::kDisplaySize);
}

}  // namespace

void buildSupertypes(Class& klass, Arena& arena) {
  const Class* super = klass.super;
  // An odd multiplier keeps apart the low n bits of ids that are less than 2^n apart, so no table is larger than the
  // span of its ids, rounded up. Supertypes are mostly loaded together, so hundreds fit in a table of about their
  // number.
  klass.hash = klass.id * kHashMultiplier32;
  klass.depth = depthOf(klass);
  if (super != nullptr) {
    klass.display = super->display;
  }
  if (klass.depth < Class::kDisplaySize) {
    klass.display[klass.depth] = klass.classWord();
  }
  if (super != nullptr && !isHashed(klass) && klass.itable.data() == super->itable.data()) {
    klass.supertypeShift = super->supertypeShift;
    klass.supertypeMask = super->supertypeMask;
    klass.supertypes = super->supertypes;
  } else {
    buildPerfectTable(klass, arena);
  }
}

}  // namespace shunt
