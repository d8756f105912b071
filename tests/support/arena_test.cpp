#include "runtime/support/arena.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <thread>
#include <vector>

#include "runtime/model/loader.h"
#include "runtime/model/unloading.h"
#include "runtime/support/arena_table.h"

namespace shunt {
namespace {

// Fills each block with `mark`, after checking that it is aligned, zeroed and among the metadata.
std::vector<std::span<uint8_t>> allocateBlocks(Arena& arena, uint8_t mark) {
  std::mt19937 random(mark);
  std::vector<std::span<uint8_t>> blocks;
  for (int i = 0; i < 500; i++) {
    const size_t size = i % 100 == 0 ? 300 * kKiB : random() % 700;
    const size_t alignment = size_t{1} << (random() % 9);
    const std::span block(static_cast<uint8_t*>(arena.allocate(size, alignment)), size);
    EXPECT_EQ(addressOf(block.data()) % alignment, 0U);
    EXPECT_TRUE(kMetadataRange.contains(addressOf(block.data())));
    EXPECT_LE(addressOf(block.data()) + size, Arena::usedRange().end());
    EXPECT_EQ(std::ranges::count(block, 0), std::ssize(block));
    std::ranges::fill(block, mark);
    blocks.push_back(block);
  }
  return blocks;
}

TEST(Arena, GivesRacingThreadsSeparateBlocks) {
  Arena& arena = Arena::create();
  std::vector<std::span<uint8_t>> theirs;
  std::thread other([&] { theirs = allocateBlocks(arena, 1); });
  const std::vector<std::span<uint8_t>> ours = allocateBlocks(arena, 2);
  other.join();
  for (size_t i = 0; i < ours.size(); i++) {
    EXPECT_EQ(std::ranges::count(theirs[i], 1), std::ssize(theirs[i]));
    EXPECT_EQ(std::ranges::count(ours[i], 2), std::ssize(ours[i]));
  }
}

TEST(Arena, LivesAmongTheMetadata) {
  EXPECT_TRUE(kMetadataRange.contains(addressOf(&Arena::permanent())));
  EXPECT_NE(&Arena::create(), &Arena::permanent());
}

TEST(ArenaDeathTest, SaysWhenMetadataRunsOut) {
  EXPECT_DEATH(Arena::permanent().allocate(kMetadataRange.size), "class metadata has outgrown");
}

TEST(ArenaDeathTest, SaysWhenAnAddressRangeIsTaken) {
  Arena::permanent();
  EXPECT_DEATH(reserveFixed(kMetadataRange, "a second use"), "cannot reserve .* for a second use");
}

TEST(Published, KeepsTheFirstValue) {
  const Published<int> field;
  EXPECT_EQ(field.setOnce(3), 3);
  EXPECT_EQ(field.setOnce(4), 3);
}

struct Colliding {
  uint32_t key;

  uint32_t tableHash() const { return key / 4; }
};

TEST(ArenaTable, FindsEntriesThroughCollisionsAndGrowth) {
  constexpr uint32_t kCount = 300;
  Arena& arena = Arena::create();
  ArenaTable<Colliding> table;
  const auto find = [&](uint32_t key) {
    return table.find(Colliding{key}.tableHash(), [&](const Colliding& entry) { return entry.key == key; });
  };
  std::vector<Colliding*> entries;
  for (uint32_t key = 0; key < kCount; key++) {
    EXPECT_EQ(find(key), nullptr);
    entries.push_back(arena.make<Colliding>(key));
    table.insert(arena, entries.back());
  }
  uint32_t visited = 0;
  table.forEach([&](const Colliding& entry) {
    EXPECT_EQ(find(entry.key), entries[entry.key]);
    visited++;
  });
  EXPECT_EQ(visited, kCount);

  table.removeIf([](const Colliding& entry) { return entry.key % 3 == 0; });
  for (uint32_t key = 0; key < kCount; key++) {
    EXPECT_EQ(find(key), key % 3 == 0 ? nullptr : entries[key]);
  }
}

TEST(Arena, AFreedOneIsReusedAndComesBackZeroed) {
  const auto fillAndFree = [] {
    Arena& arena = Arena::create();
    const std::span bytes(static_cast<uint8_t*>(arena.allocate(10 * kKiB)), 10 * kKiB);
    EXPECT_EQ(Arena::containing(addressOf(&bytes.back())), &arena);
    EXPECT_EQ(std::ranges::count(bytes, 0), std::ssize(bytes));
    std::ranges::fill(bytes, 1);
    arena.condemn();
    Arena::freeCondemned();
    return addressOf(bytes.data());
  };
  const uintptr_t first = fillAndFree();
  const size_t used = Arena::bytesInUse();
  EXPECT_EQ(Arena::containing(first), nullptr);
  EXPECT_EQ(fillAndFree(), first);
  EXPECT_EQ(Arena::bytesInUse(), used);
}

TEST(Realm, ASymbolGoesWithItsLastHolderUnlessItIsPermanent) {
  Realm* const first = &Realm::createWithin(Loader::boot());
  Realm* const second = &Realm::createWithin(Loader::boot());
  const Symbol* shared = first->intern("shared by two");
  EXPECT_EQ(second->intern("shared by two"), shared);
  const Symbol* promoted = first->intern("wanted by the VM");
  EXPECT_EQ(Symbol::intern("wanted by the VM"), promoted);

  unload({&first, 1});
  EXPECT_EQ(Symbol::find("shared by two"), shared);
  unload({&second, 1});
  EXPECT_EQ(Symbol::find("shared by two"), nullptr);
  EXPECT_EQ(Symbol::find("wanted by the VM"), promoted);
}

}  // namespace
}  // namespace shunt
