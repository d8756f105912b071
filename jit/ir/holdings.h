#pragma once

#include <vector>

#include "runtime/model/class.h"

namespace shunt::jit {

// The metadata that one compilation needs for as long as its code can run. The graph hands it on to the code.
class Holdings {
 public:
  Holdings() = default;
  Holdings(const Holdings&) = delete;
  Holdings& operator=(const Holdings&) = delete;
  ~Holdings();

  void takeOver(Holdings& other);

  // Zeroed memory at a low address, which is given back with the code.
  template <typename T, typename... Arguments>
  T* makeCounter(Arguments&&... arguments) {
    return new (allocateCounter(sizeof(T))) T(std::forward<Arguments>(arguments)...);
  }

  // A cell for an object that the program may yet drop. It lies in a realm of the code's own, which a full collection
  // keeps only while all such objects are reached in another way. While objects stand still.
  Ref* newGuessedCell(Object* object);
  std::span<Ref* const> guessedCells() const { return guessedCells_; }

  // The code is wrong once what lies at this address has been unloaded. A number that is no address does no harm.
  void relyOn(uintptr_t address);
  void relyOn(const void* metadata) { relyOn(addressOf(metadata)); }
  bool reliesOnDyingRealm() const;
  // A frame in the code keeps these alive. Without one, the code goes when any of them does.
  const std::vector<Realm*>& mortalRealms() const { return realms_; }

 private:
  struct Counter {
    uint32_t address;
    uint32_t size;
  };

  void* allocateCounter(size_t size);

  std::vector<Counter> counters_;
  std::vector<Realm*> realms_;
  std::vector<Ref*> guessedCells_;
};

}  // namespace shunt::jit
