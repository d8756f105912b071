#pragma once

#include <atomic>

#include "runtime/model/realm.h"
#include "runtime/threads/frames.h"

// The full collector's view of realms. Reaching one reaches the objects in its cells, which go to `mark`.
namespace shunt {

// The permanent and the pinned realms, and those that frames depend on.
void reachRootRealms(RefVisitor mark);

inline bool isUnreached(Realm* realm) {
  return realm != nullptr && !std::atomic_ref(realm->isReached).load(std::memory_order_relaxed);
}

inline bool mayLeadToRealm(const Class& klass) {
  return isUnreached(klass.mortalRealm) || klass.shape == Shape::Mirror || klass.isClassLoader;
}

// The realm of the object's class, and the one that it stands for if it is a mirror or a class loader. Thread-safe.
void reachRealmsOf(Object* object, RefVisitor mark);

// The realms of compiled code whose guessed objects have all been marked.
void reachRealmsOfGuesses(FunctionRef<bool(Ref)> isMarked, RefVisitor mark);

// Once marking is over and before anything moves.
void unloadUnreachedRealms();

}  // namespace shunt
