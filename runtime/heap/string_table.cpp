#include <mutex>
#include <string_view>
#include <unordered_map>

#include "runtime/heap/generations.h"
#include "runtime/heap/root_scan.h"
#include "runtime/heap/roots.h"

namespace shunt {
namespace {

// Keyed by the hash of the contents, which no collection changes.
using Table = std::unordered_multimap<size_t, Ref>;

// A table for each generation, so that a young collection need not look at old strings.
std::mutex tableMutex;
Table youngStrings;
Table oldStrings;

std::string_view bytesOf(Object* string) {
  const std::span<char> bytes = asArray(known::stringValue.objectOf(string))->elements<char>();
  return {bytes.data(), bytes.size()};
}

Object* findEqual(const Table& table, size_t hash, Object* string) {
  for (auto [entry, end] = table.equal_range(hash); entry != end; ++entry) {
    Object* candidate = decode(entry->second);
    if (known::stringCoder.of<int8_t>(candidate) == known::stringCoder.of<int8_t>(string) &&
        bytesOf(candidate) == bytesOf(string)) {
      return candidate;
    }
  }
  return nullptr;
}

}  // namespace

Object* internString(Object* string) {
  const size_t hash = std::hash<std::string_view>()(bytesOf(string));
  const std::scoped_lock lock(tableMutex);
  for (const Table* table : {&oldStrings, &youngStrings}) {
    if (Object* found = findEqual(*table, hash, string)) {
      return found;
    }
  }
  (generations.isYoung(encode(string)) ? youngStrings : oldStrings).emplace(hash, encode(string));
  return string;
}

void sweepYoungStrings(WeakVisitor survives) {
  for (auto next = youngStrings.begin(); next != youngStrings.end();) {
    const auto entry = next++;
    if (!survives(entry->second)) {
      youngStrings.erase(entry);
    } else if (!generations.isYoung(entry->second)) {
      oldStrings.insert(youngStrings.extract(entry));
    }
  }
}

void sweepOldStrings(WeakVisitor survives) {
  for (auto entry = oldStrings.begin(); entry != oldStrings.end();) {
    entry = survives(entry->second) ? std::next(entry) : oldStrings.erase(entry);
  }
}

}  // namespace shunt
