#include "runtime/heap/string_table.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <string_view>
#include <utility>

#include "runtime/heap/generations.h"
#include "runtime/heap/root_scan.h"
#include "runtime/heap/roots.h"

namespace shunt {
namespace {

std::string_view bytesOf(Object* string) {
  const std::span<char> bytes = asArray(known::stringValue.objectOf(string))->elements<char>();
  return {bytes.data(), bytes.size()};
}

bool areEqual(Object* first, Object* second) {
  return known::stringCoder.of<int8_t>(first) == known::stringCoder.of<int8_t>(second) &&
         bytesOf(first) == bytesOf(second);
}

// Only `find` looks at the strings, so a collector may refill the set while they are half moved.
class StringSet {
 public:
  Object* find(uint32_t hash, Object* string) const {
    for (size_t probe = hash; count_ != 0 && slots_[positionOf(probe)].string != Ref::Null; probe++) {
      const InternedString& entry = slots_[positionOf(probe)];
      if (entry.hash == hash && areEqual(decode(entry.string), string)) {
        return decode(entry.string);
      }
    }
    return nullptr;
  }

  void add(InternedString entry) {
    makeRoomFor(1);
    place(entry);
  }

  void makeRoomFor(size_t moreCount) {
    const size_t wanted = 2 * (count_ + moreCount);
    if (wanted > slots_.size()) {
      const std::vector<InternedString> entries = takeAll();
      slots_.resize(std::bit_ceil(wanted));
      std::ranges::for_each(entries, [this](InternedString entry) { place(entry); });
    }
  }

  std::vector<InternedString> takeAll() {
    std::erase_if(slots_, [](InternedString entry) { return entry.string == Ref::Null; });
    count_ = 0;
    return std::exchange(slots_, {});
  }

 private:
  size_t positionOf(size_t probe) const { return probe & (slots_.size() - 1); }

  void place(InternedString entry) {
    size_t probe = entry.hash;
    while (slots_[positionOf(probe)].string != Ref::Null) {
      probe++;
    }
    slots_[positionOf(probe)] = entry;
    count_++;
  }

  std::vector<InternedString> slots_;
  size_t count_ = 0;
};

// A set for each generation, so that a young collection need not look at old strings.
std::mutex tableMutex;
StringSet youngStrings;
StringSet oldStrings;

StringSet& setFor(Ref string) {
  return generations.isYoung(string) ? youngStrings : oldStrings;
}

// Entries come in the order of their hashes, and would crowd into one run of a set that grew as they came.
void addAll(std::span<const InternedString> entries) {
  const auto youngCount =
      std::ranges::count_if(entries, [](InternedString entry) { return generations.isYoung(entry.string); });
  youngStrings.makeRoomFor(youngCount);
  oldStrings.makeRoomFor(entries.size() - youngCount);
  for (const InternedString entry : entries) {
    setFor(entry.string).add(entry);
  }
}

void sweep(StringSet& set, WeakVisitor survives) {
  std::vector<InternedString> survivors;
  for (InternedString entry : set.takeAll()) {
    if (survives(entry.string)) {
      survivors.push_back(entry);
    }
  }
  addAll(survivors);
}

}  // namespace

Object* internString(Object* string) {
  const auto hash = static_cast<uint32_t>(std::hash<std::string_view>()(bytesOf(string)));
  const std::scoped_lock lock(tableMutex);
  for (const StringSet* set : {&oldStrings, &youngStrings}) {
    if (Object* found = set->find(hash, string)) {
      return found;
    }
  }
  setFor(encode(string)).add({.hash = hash, .string = encode(string)});
  return string;
}

void sweepYoungStrings(WeakVisitor survives) {
  sweep(youngStrings, survives);
}

void sweepOldStrings(WeakVisitor survives) {
  sweep(oldStrings, survives);
}

std::vector<InternedString> listInternedStrings() {
  std::vector<InternedString> entries = oldStrings.takeAll();
  addAll(entries);
  return entries;
}

void restoreInternedStrings(std::span<const InternedString> strings) {
  addAll(strings);
}

}  // namespace shunt
