#include "runtime/model/symbol.h"

#include <algorithm>
#include <functional>
#include <mutex>

#include "runtime/model/metadata_roots.h"
#include "runtime/model/symbol_table.h"

namespace shunt {
namespace {

constexpr uint32_t kPermanent = UINT32_MAX;

std::mutex symbolMutex;

uint32_t hashOf(std::string_view text) {
  return static_cast<uint32_t>(std::hash<std::string_view>()(text));
}

size_t symbolSize(size_t length) {
  return sizeof(Symbol) + length + 1;
}

const Symbol* findIn(const ArenaTable<const Symbol>& table, std::string_view text, uint32_t hash) {
  return table.find(hash, [&](const Symbol& symbol) { return symbol.hash == hash && symbol.view() == text; });
}

const Symbol* add(ArenaTable<const Symbol>& table, std::string_view text, uint32_t hash, Lifetime lifetime) {
  Arena& arena = Arena::permanent();
  const size_t size = symbolSize(text.size());
  void* memory = lifetime == Lifetime::Mortal ? Arena::allocateRecyclable(size) : arena.allocate(size, alignof(Symbol));
  auto* symbol = new (memory) Symbol{.hash = hash, .length = static_cast<uint32_t>(text.size())};
  std::ranges::copy(text, reinterpret_cast<char*>(symbol + 1));
  table.insert(arena, symbol);
  return symbol;
}

// The caller holds symbolMutex.
const Symbol* hold(ArenaTable<const Symbol>& table, std::string_view text, uint32_t hash, std::vector<uint32_t>* held) {
  const Symbol* symbol = findIn(table, text, hash);
  if (symbol == nullptr) {
    symbol = add(table, text, hash, held == nullptr ? Lifetime::Permanent : Lifetime::Mortal);
  }
  const uint32_t holders = symbol->holders.get();
  if (holders == kPermanent) {
    return symbol;
  }
  symbol->holders.set(held == nullptr ? kPermanent : holders + 1);
  if (held != nullptr) {
    held->push_back(lowAddressOf(symbol));
  }
  return symbol;
}

}  // namespace

const Symbol* Symbol::find(std::string_view text) {
  return findIn(MetadataRoots::get().symbols, text, hashOf(text));
}

const Symbol* Symbol::intern(std::string_view text) {
  ArenaTable<const Symbol>& table = MetadataRoots::get().symbols;
  const uint32_t hash = hashOf(text);
  if (const Symbol* found = findIn(table, text, hash); found != nullptr && found->holders.get() == kPermanent) {
    return found;
  }
  const std::scoped_lock lock(symbolMutex);
  return hold(table, text, hash, nullptr);
}

std::vector<const Symbol*> internSymbols(std::span<const std::string_view> texts, std::vector<uint32_t>* held) {
  ArenaTable<const Symbol>& table = MetadataRoots::get().symbols;
  std::vector<uint32_t> hashes(texts.size());
  std::ranges::transform(texts, hashes.begin(), hashOf);
  for (const uint32_t hash : hashes) {
    const Symbol* firstCandidate = table.find(hash, [](const Symbol&) { return true; });
    __builtin_prefetch(firstCandidate);
  }
  std::vector<const Symbol*> symbols(texts.size());
  const std::scoped_lock lock(symbolMutex);
  for (size_t index = 0; index < texts.size(); index++) {
    symbols[index] = hold(table, texts[index], hashes[index], held);
  }
  return symbols;
}

void releaseSymbols(std::span<const uint32_t> addresses) {
  const std::scoped_lock lock(symbolMutex);
  for (const uint32_t address : addresses) {
    const Symbol& symbol = *pointerAt<Symbol>(address);
    if (const uint32_t holders = symbol.holders.get(); holders == 1) {
      MetadataRoots::get().symbols.remove(symbol);
      Arena::recycle(&symbol, symbolSize(symbol.length));
    } else if (holders != kPermanent) {
      symbol.holders.set(holders - 1);
    }
  }
}

}  // namespace shunt
