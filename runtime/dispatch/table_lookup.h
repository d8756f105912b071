#pragma once

#include <algorithm>

#include "runtime/dispatch/subtype.h"
#include "runtime/support/options.h"

// Reading the dispatch tables. A block is null if the receiver does not implement the interface.
namespace shunt {

inline Method** hashedItableBlock(const Class& receiver, const Class& interface) {
  const SupertypeBucket& bucket = supertypeBucket(receiver, interface);
  return bucket.classWord == interface.classWord() ? pointerAt<Method*>(bucket.methods) : nullptr;
}

inline Method** linearItableBlock(const Class& receiver, const Class& interface) {
  for (const ItableRow& row : receiver.itable) {
    if (row.interface == &interface) {
      return row.methods;
    }
  }
  return nullptr;
}

inline Method** binaryItableBlock(const Class& receiver, const Class& interface) {
  const auto row = std::partition_point(receiver.itable.begin(), receiver.itable.end(),
                                        [&](const ItableRow& other) { return other.interface->id < interface.id; });
  return row != receiver.itable.end() && row->interface == &interface ? row->methods : nullptr;
}

// Found as the options say.
inline Method** itableBlock(const Class& receiver, const Class& interface) {
  if (options.useHashedItables) [[likely]] {
    return hashedItableBlock(receiver, interface);
  }
  return options.itableSearch == ItableSearch::Linear ? linearItableBlock(receiver, interface)
                                                      : binaryItableBlock(receiver, interface);
}

// These two give null if the call must throw.
inline Method* vtableTarget(Class& receiver, const Method& resolved) {
  return receiver.vtable()[resolved.tableIndex];
}

inline Method* itableTarget(const Class& receiver, const Method& resolved) {
  Method** block = itableBlock(receiver, *resolved.holder);
  return block == nullptr ? nullptr : block[resolved.tableIndex];
}

}  // namespace shunt
