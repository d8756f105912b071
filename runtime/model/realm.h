#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/model/class.h"
#include "runtime/support/arena_table.h"
#include "runtime/support/function_ref.h"

namespace shunt {

struct StickyError;

// Classes that are unloaded together, with all their metadata: those of one loader, or one hidden class that is not
// tied to its loader. A mortal realm lives as long as one of these does: its loader, the mirror or an instance of one
// of its classes, a frame that depends on it, or a RealmPin. Its cells keep their objects alive only while it lives
// itself.
struct Realm {
  // For one hidden class. The caller pins it until that has a mirror.
  static Realm& createWithin(Loader& loader);
  // The realm in whose arena this lies.
  static Realm& of(const void* metadata);
  // The same for any number. Null unless it is an address in a mortal realm.
  static Realm* mortalAt(uintptr_t address);
  static void forEach(FunctionRef<void(Realm&)> visit);

  // The next two run at a safepoint.
  // Skips the mortal realms whose cells all led to old objects the last time. The visitor says if a cell does so now.
  static void forEachYoungCell(FunctionRef<bool(Ref&)> visitAndTellIfOld);
  // Takes those that are condemned off the lists, and lets go of their symbols.
  static void dropCondemned();

  bool isMortal() const { return arena->isMortal(); }
  // Whether `other` is sure to live at least as long.
  bool isOutlivedBy(const Realm& other) const { return &other == this || &other == host || !other.isMortal(); }
  // Makes the class live at least as long as this realm.
  void keepLoaded(const Class& klass);

  // Metadata and generated code refer to an object only through a cell, which the collector updates. In a mortal realm,
  // a cell that has held an object is never given another.
  Ref* newCell(Object* object);
  // A cell for what a constant field of the object in `holder` refers to. Asking again makes no second one.
  Ref* cellOfField(const Ref* holder, size_t offset, Object* value);
  void forEachCell(FunctionRef<void(Ref&)> visit);

  // Symbols that last as long as this realm.
  const Symbol* intern(std::string_view text);
  std::vector<const Symbol*> intern(std::span<const std::string_view> texts);

  // Every class that it holds, array classes too. The newest comes first.
  void addDefinedClass(Class& defined);
  void forEachDefinedClass(FunctionRef<void(Class&)> visit) const;

  struct CellBlock;
  struct FieldCell;
  struct SymbolBlock;
  struct ClassLink;

  Arena* arena = nullptr;
  Realm* host = nullptr;  // of a hidden class's realm, its loader; null if this is a Loader
  ArenaTable<StickyError> stickyErrors;

  // For the full collector.
  bool isReached = false;
  uint32_t pinCount = 0;

 protected:
  void bindTo(Arena& ownArena);
  void addToList();

 private:
  bool mayHaveYoungCells_ = false;
  Published<Realm*> next_;  // the boot loader heads both lists
  Realm* nextWithYoungCells_ = nullptr;
  Published<CellBlock*> cells_;
  ArenaTable<FieldCell> fieldCells_;
  SymbolBlock* symbols_ = nullptr;
  Published<ClassLink*> definedClasses_;
};

// Keeps a realm from being unloaded while C++ holds its metadata across a safepoint.
class RealmPin {
 public:
  explicit RealmPin(Realm* realm) : realm_(realm != nullptr && realm->isMortal() ? realm : nullptr) {
    if (realm_ != nullptr) {
      std::atomic_ref(realm_->pinCount).fetch_add(1, std::memory_order_relaxed);
    }
  }
  explicit RealmPin(const Class& klass) : RealmPin(klass.mortalRealm) {}
  RealmPin(RealmPin&& other) noexcept : realm_(std::exchange(other.realm_, nullptr)) {}
  RealmPin& operator=(RealmPin&&) = delete;

  ~RealmPin() {
    if (realm_ != nullptr) {
      std::atomic_ref(realm_->pinCount).fetch_sub(1, std::memory_order_relaxed);
    }
  }

 private:
  Realm* realm_;
};

}  // namespace shunt
