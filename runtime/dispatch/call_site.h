#pragma once

#include <cstdint>
#include <span>

#include "runtime/model/class.h"

namespace shunt {

// The instruction, as written. Dynamic is invokedynamic, and any call of a signature-polymorphic method that the
// library links. Computed is the call inside a handle linker.
enum class InvokeKind : uint8_t { Static, Special, Virtual, Interface, Dynamic, Computed };

inline bool hasReceiver(InvokeKind kind) {
  return kind == InvokeKind::Special || kind == InvokeKind::Virtual || kind == InvokeKind::Interface;
}

// How a linked site finds its target.
enum class Binding : uint8_t {
  Unlinked,
  Direct,  // `resolved` is the target: static, special, dynamic, private or final
  Vtable,  // by the receiver's class, at resolved->tableIndex
  Itable,  // by the receiver's class, at resolved->tableIndex in the block of resolved->holder
};

// The binding of an invokevirtual or invokeinterface that resolved to this method.
inline Binding bindingOf(const Method& resolved) {
  if (resolved.tableIndex == Method::kNoIndex || resolved.access.isFinal() || resolved.holder->access.isFinal()) {
    return Binding::Direct;
  }
  return resolved.holder->isInterface() ? Binding::Itable : Binding::Vtable;
}

enum class CacheState : uint8_t { Unlinked, Monomorphic, Polymorphic, Megamorphic };

// A receiver class and its target. The class word is written last, with release order; 0 marks a free entry.
struct CacheEntry {
  Published<uint32_t> classWord;
  uint32_t targetAddress = 0;
  uint32_t count = 0;  // the profile: calls that the interpreter saw while a compiler was there to read them

  Class& receiverClass() const { return *pointerAt<Class>(classWord.get()); }
  Method& target() const { return *pointerAt<Method>(targetAddress); }
};

// One invoke instruction's link, inline cache and profile, shared by all tiers. Outside a safepoint entries are only
// appended, so readers take no lock. They do not keep their classes loaded.
struct CallSite {
  CacheEntry first;
  // Null until a second class comes; then room for InlineCacheSize - 1 entries and a free one that ends every scan.
  Published<CacheEntry*> more;
  Published<Binding> binding;  // set last when the site is linked
  InvokeKind kind = InvokeKind::Static;
  Published<bool> overflowed;  // a class came that did not fit
  uint32_t overflowCount = 0;  // profile, like CacheEntry::count
  Method* caller = nullptr;
  Method* resolved = nullptr;
  // For invokeinterface, and invokespecial inside an interface: what a receiver must implement. Otherwise null.
  Class* requiredInterface = nullptr;

  CacheState state() const;
  uint32_t entryCount() const;
  CacheEntry& entry(uint32_t index) { return index == 0 ? first : more.get()[index - 1]; }

  // Null on a miss.
  CacheEntry* probe(uint32_t classWord) {
    if (first.classWord.get() == classWord) {
      return &first;
    }
    for (CacheEntry* next = more.get(); next != nullptr && next->classWord.get() != 0; next++) {
      if (next->classWord.get() == classWord) {
        return next;
      }
    }
    return nullptr;
  }

  // What the site calls for this receiver class, found as the options say: the cache, which learns from a miss, then
  // the tables or the search by name. Null if the call must throw: see throwDispatchError. Never reaches a safepoint.
  Method* dispatch(Class& receiver);
  // The same without the cache.
  Method* lookUp(Class& receiver) const;

  // While classes are being unloaded. A cache that loses a class has room to learn again.
  bool holdsDyingClass();
  void forgetDyingClasses();
};

// Told of each miss that has changed a cache, on the calling thread and before any cache changes again.
inline void (*missObserver)(CallSite& site, const Class& receiver, CacheState before) = nullptr;

}  // namespace shunt
