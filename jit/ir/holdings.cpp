#include "jit/ir/holdings.h"

#include <algorithm>

#include "runtime/model/realm.h"

namespace shunt::jit {

Holdings::~Holdings() {
  for (const Counter& counter : counters_) {
    Arena::recycle(pointerAt<void>(counter.address), counter.size);
  }
}

void Holdings::takeOver(Holdings& other) {
  counters_.swap(other.counters_);
  realms_.swap(other.realms_);
}

void* Holdings::allocateCounter(size_t size) {
  void* memory = Arena::allocateRecyclable(size);
  counters_.push_back({.address = lowAddressOf(memory), .size = static_cast<uint32_t>(size)});
  return memory;
}

void Holdings::relyOn(uintptr_t address) {
  if (Realm* realm = Realm::mortalAt(address); realm != nullptr && std::ranges::find(realms_, realm) == realms_.end()) {
    realms_.push_back(realm);
  }
}

}  // namespace shunt::jit
