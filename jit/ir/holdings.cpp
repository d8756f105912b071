#include "jit/ir/holdings.h"

#include <algorithm>

#include "runtime/model/loader.h"
#include "runtime/model/unloading.h"

namespace shunt::jit {

Holdings::~Holdings() {
  for (const Counter& counter : counters_) {
    Arena::recycle(pointerAt<void>(counter.address), counter.size);
  }
}

void Holdings::takeOver(Holdings& other) {
  counters_.swap(other.counters_);
  realms_.swap(other.realms_);
  guessedCells_.swap(other.guessedCells_);
}

Ref* Holdings::newGuessedCell(Object* object) {
  Realm& realm = guessedCells_.empty() ? Realm::createWithin(Loader::boot()) : Realm::of(guessedCells_.front());
  relyOn(&realm);
  return guessedCells_.emplace_back(realm.newCell(object));
}

void* Holdings::allocateCounter(size_t size) {
  void* memory = Arena::allocateRecyclable(size);
  counters_.push_back({.address = lowAddressOf(memory), .size = static_cast<uint32_t>(size)});
  return memory;
}

bool Holdings::reliesOnDyingRealm() const {
  return std::ranges::any_of(realms_, [](const Realm* realm) { return isDying(realm); });
}

void Holdings::relyOn(uintptr_t address) {
  if (Realm* realm = Realm::mortalAt(address); realm != nullptr && std::ranges::find(realms_, realm) == realms_.end()) {
    realms_.push_back(realm);
  }
}

}  // namespace shunt::jit
