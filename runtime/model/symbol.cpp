#include "runtime/model/symbol.h"

#include <algorithm>
#include <functional>
#include <mutex>

#include "runtime/model/metadata_roots.h"
#include "runtime/model/symbol_batch.h"

namespace shunt {
namespace {

std::mutex symbolMutex;

uint32_t hashOf(std::string_view text) {
  return static_cast<uint32_t>(std::hash<std::string_view>()(text));
}

const Symbol* findIn(const ArenaTable<const Symbol>& table, std::string_view text, uint32_t hash) {
  return table.find(hash, [&](const Symbol& symbol) { return symbol.hash == hash && symbol.view() == text; });
}

// The caller holds symbolMutex.
const Symbol* findOrAdd(ArenaTable<const Symbol>& table, std::string_view text, uint32_t hash) {
  if (const Symbol* found = findIn(table, text, hash)) {
    return found;
  }
  Arena& arena = Arena::permanent();
  void* memory = arena.allocate(sizeof(Symbol) + text.size() + 1, alignof(Symbol));
  auto* symbol = new (memory) Symbol{.hash = hash, .length = static_cast<uint32_t>(text.size())};
  std::ranges::copy(text, reinterpret_cast<char*>(symbol + 1));
  table.insert(arena, symbol);
  return symbol;
}

}  // namespace

const Symbol* Symbol::find(std::string_view text) {
  return findIn(MetadataRoots::get().symbols, text, hashOf(text));
}

const Symbol* Symbol::intern(std::string_view text) {
  ArenaTable<const Symbol>& table = MetadataRoots::get().symbols;
  const uint32_t hash = hashOf(text);
  if (const Symbol* found = findIn(table, text, hash)) {
    return found;
  }
  const std::scoped_lock lock(symbolMutex);
  return findOrAdd(table, text, hash);
}

std::vector<const Symbol*> internAll(std::span<const std::string_view> texts) {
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
    symbols[index] = findOrAdd(table, texts[index], hashes[index]);
  }
  return symbols;
}

}  // namespace shunt
