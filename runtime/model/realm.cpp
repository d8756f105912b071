#include "runtime/model/realm.h"

#include <algorithm>
#include <mutex>

#include "runtime/model/loader.h"
#include "runtime/model/symbol_table.h"
#include "runtime/support/hashing.h"

namespace shunt {

struct Realm::CellBlock {
  CellBlock* previous = nullptr;
  std::span<Ref> cells;
  Published<uint32_t> usedCount;
};

struct Realm::FieldCell {
  uint32_t hash;
  Ref* cell;

  uint32_t tableHash() const { return hash; }
};

// The symbols that the realm must release.
struct Realm::SymbolBlock {
  SymbolBlock* previous;
  std::span<const uint32_t> addresses;
};

struct Realm::ClassLink {
  Class* klass;
  ClassLink* previous;
};

namespace {

// Most realms hold one small class, so blocks start small and double.
constexpr size_t kFirstCellBlockSize = 8;
constexpr size_t kLargestCellBlockSize = 1024;

// Serialises the writers of the lists: of realms, and of each one's cells, symbols and classes.
std::mutex listMutex;
// Taken before listMutex.
std::mutex fieldCellMutex;

}  // namespace

Realm& Realm::createWithin(Loader& loader) {
  Arena& arena = Arena::create(Lifetime::Mortal);
  Realm& realm = *arena.make<Realm>();
  realm.bindTo(arena);
  realm.host = &loader;
  if (loader.isMortal()) {
    realm.newCell(loader.object());
  }
  realm.addToList();
  return realm;
}

void Realm::bindTo(Arena& ownArena) {
  arena = &ownArena;
  arena->owner = this;
  // The head of the list is on it from the start.
  mayHaveYoungCells_ = arena == &Arena::permanent();
}

void Realm::addToList() {
  Realm& head = Loader::boot();
  const std::scoped_lock lock(listMutex);
  next_.set(head.next_.get());
  head.next_.set(this);
}

Realm& Realm::of(const void* metadata) {
  return *static_cast<Realm*>(Arena::containing(addressOf(metadata))->owner);
}

Realm* Realm::mortalAt(uintptr_t address) {
  const Arena* arena = Arena::containing(address);
  return arena != nullptr && arena->isMortal() ? static_cast<Realm*>(arena->owner) : nullptr;
}

void Realm::forEach(FunctionRef<void(Realm&)> visit) {
  for (Realm* realm = &Loader::boot(); realm != nullptr; realm = realm->next_.get()) {
    visit(*realm);
  }
}

void Realm::forEachYoungCell(FunctionRef<bool(Ref&)> visitAndTellIfOld) {
  Realm* head = &Loader::boot();
  for (Realm** link = &head; *link != nullptr;) {
    Realm& realm = **link;
    bool areAllOld = true;
    realm.forEachCell([&](Ref& cell) { areAllOld &= visitAndTellIfOld(cell); });
    if (areAllOld && realm.isMortal()) {
      realm.mayHaveYoungCells_ = false;
      *link = realm.nextWithYoungCells_;
    } else {
      link = &realm.nextWithYoungCells_;
    }
  }
}

void Realm::dropCondemned() {
  for (Realm* survivor = &Loader::boot(); survivor != nullptr; survivor = survivor->next_.get()) {
    Realm* next = survivor->next_.get();
    for (; next != nullptr && next->arena->isCondemned(); next = next->next_.get()) {
      for (const SymbolBlock* block = next->symbols_; block != nullptr; block = block->previous) {
        releaseSymbols(block->addresses);
      }
    }
    survivor->next_.set(next);
  }
  for (Realm* survivor = &Loader::boot(); survivor != nullptr; survivor = survivor->nextWithYoungCells_) {
    Realm*& next = survivor->nextWithYoungCells_;
    while (next != nullptr && next->arena->isCondemned()) {
      next = next->nextWithYoungCells_;
    }
  }
}

void Realm::keepLoaded(const Class& klass) {
  if (!isOutlivedBy(realmOf(klass))) {
    newCell(klass.mirror());
  }
}

Ref* Realm::newCell(Object* object) {
  const std::scoped_lock lock(listMutex);
  if (!std::exchange(mayHaveYoungCells_, true)) {
    Realm& head = Loader::boot();
    nextWithYoungCells_ = std::exchange(head.nextWithYoungCells_, this);
  }
  CellBlock* block = cells_.get();
  if (block == nullptr || block->usedCount.get() == block->cells.size()) {
    const size_t size = block == nullptr ? kFirstCellBlockSize : 2 * block->cells.size();
    CellBlock* previous = block;
    block = arena->make<CellBlock>();
    block->previous = previous;
    block->cells = arena->makeArray<Ref>(std::min(size, kLargestCellBlockSize));
    cells_.set(block);
  }
  const uint32_t index = block->usedCount.get();
  block->cells[index] = encode(object);
  block->usedCount.set(index + 1);
  return &block->cells[index];
}

Ref* Realm::cellOfField(const Ref* holder, size_t offset, Object* value) {
  constexpr int kHalfWord = 16;
  const uint32_t key = (lowAddressOf(holder) * kHashMultiplier32) + offset;
  const uint32_t hash = std::rotl(key * kHashMultiplier32, kHalfWord);
  const std::scoped_lock lock(fieldCellMutex);
  FieldCell* found = fieldCells_.find(hash, [&](const FieldCell& other) { return *other.cell == encode(value); });
  if (found == nullptr) {
    found = arena->make<FieldCell>();
    found->hash = hash;
    found->cell = newCell(value);
    fieldCells_.insert(*arena, found);
  }
  return found->cell;
}

void Realm::forEachCell(FunctionRef<void(Ref&)> visit) {
  for (CellBlock* block = cells_.get(); block != nullptr; block = block->previous) {
    for (Ref& cell : block->cells.first(block->usedCount.get())) {
      visit(cell);
    }
  }
}

const Symbol* Realm::intern(std::string_view text) {
  return isMortal() ? intern(std::span(&text, 1)).front() : Symbol::intern(text);
}

std::vector<const Symbol*> Realm::intern(std::span<const std::string_view> texts) {
  if (!isMortal()) {
    return internSymbols(texts, nullptr);
  }
  std::vector<uint32_t> held;
  std::vector<const Symbol*> symbols = internSymbols(texts, &held);
  if (!held.empty()) {
    const std::scoped_lock lock(listMutex);
    symbols_ = arena->make<SymbolBlock>(SymbolBlock{.previous = symbols_, .addresses = arena->copy(held)});
  }
  return symbols;
}

void Realm::addDefinedClass(Class& defined) {
  const std::scoped_lock lock(listMutex);
  definedClasses_.set(arena->make<ClassLink>(ClassLink{.klass = &defined, .previous = definedClasses_.get()}));
}

void Realm::forEachDefinedClass(FunctionRef<void(Class&)> visit) const {
  for (const ClassLink* link = definedClasses_.get(); link != nullptr; link = link->previous) {
    visit(*link->klass);
  }
}

}  // namespace shunt
