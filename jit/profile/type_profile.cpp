#include "jit/profile/type_profile.h"

#include <algorithm>
#include <vector>

#include "runtime/model/unloading.h"

namespace shunt::jit {
namespace {

using Row = TypeProfile::Row;

// Capacities are powers of two.
constexpr size_t kFirstCapacity = 4;
constexpr size_t kGrowthFactor = 4;
constexpr uint64_t kAgedTotal = 1000;

std::span<Row> grow(TypeProfile& profile, std::span<const Row> rows) {
  const std::span larger = profile.arena->makeArray<Row>(std::max(kFirstCapacity, rows.size() * kGrowthFactor));
  std::ranges::copy(rows, larger.begin());
  profile.rows.set(profile.arena->make<std::span<Row>>(larger));
  return larger;
}

void noteOrder(TypeProfile& profile, std::span<Row> rows, uint16_t position) {
  const auto gap = static_cast<uint16_t>(profile.firstCount - profile.firstCountAtLastRecord);
  Row& previous = rows[profile.lastRow & (rows.size() - 1)];
  profile.surprises += previous.nextGap != gap || previous.nextRow != position ? 1 : 0;
  previous.nextGap = gap;
  previous.nextRow = position;
  profile.lastRow = position;
  profile.firstCountAtLastRecord = profile.firstCount;
}

}  // namespace

void TypeProfile::age() {
  uint64_t total = unlistedCount;
  forEachClass([&](const Class& /*klass*/, uint32_t count) { total += count; });
  if (total <= kAgedTotal) {
    return;
  }
  const auto scale = [&](uint32_t& count) { count = ((uint64_t{count} * kAgedTotal) + total - 1) / total; };
  scale(firstCount);
  scale(unlistedCount);
  scale(surprises);
  for (Row& row : rows.get() == nullptr ? std::span<Row>() : *rows.get()) {
    scale(row.count);
  }
}

// The order of the others is learnt anew.
void TypeProfile::forgetDyingClasses() {
  bool losesOne = false;
  forEachClass([&](const Class& klass, uint32_t /*count*/) { losesOne = losesOne || isDying(&klass); });
  if (!losesOne) {
    return;
  }
  std::vector<Row> kept;
  forEachClass([&](const Class& klass, uint32_t count) {
    if (!isDying(&klass)) {
      kept.push_back({.classWord = klass.classWord(), .count = count, .nextGap = 0, .nextRow = 0});
    }
  });
  const std::span<Row> others = rows.get() == nullptr ? std::span<Row>() : *rows.get();
  kept.resize(1 + others.size());
  firstClassWord = kept.front().classWord;
  firstCount = kept.front().count;
  std::ranges::copy(std::span(kept).subspan(1), others.begin());
  unlistedCount = 0;
  surprises = 0;
}

void TypeProfile::record(uint32_t profileAddress, uint32_t classWord) {
  TypeProfile& profile = *pointerAt<TypeProfile>(profileAddress);
  if (profile.firstClassWord == 0) {
    profile.firstClassWord = classWord;
    profile.firstCount++;
    return;
  }
  std::span<Row> rows = profile.rows.get() == nullptr ? std::span<Row>() : *profile.rows.get();
  const auto hasRoomForIt = [&](const Row& row) { return row.classWord == classWord || row.classWord == 0; };
  const size_t position = std::ranges::find_if(rows, hasRoomForIt) - rows.begin();
  if (position == kMaxClasses) {
    profile.unlistedCount++;
    return;
  }
  if (position == rows.size()) {
    rows = grow(profile, rows);
  }
  rows[position].classWord = classWord;
  rows[position].count++;
  noteOrder(profile, rows, position);
}

}  // namespace shunt::jit
