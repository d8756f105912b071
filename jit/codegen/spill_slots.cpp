#include "jit/codegen/spill_slots.h"

namespace shunt::jit {
namespace {

struct SpillSlot {
  Position warmFreeFrom = 0;
  Position coldFreeFrom = 0;
};

void reserve(Position& freeFrom, Extent extent) {
  freeFrom = extent.isEmpty() ? freeFrom : extent.last + 1;
}

}  // namespace

void assignSpillSlots(std::span<const Lifetimes::Lifetime*> values, Allocation& allocation) {
  // The cold blocks are in much the same order as the warm ones, so one order serves both.
  std::ranges::sort(values, {}, [](const Lifetimes::Lifetime* value) {
    return std::pair(std::min(value->warm.first, value->cold.first), value->value->id);
  });
  std::vector<SpillSlot> slots;
  for (const Lifetimes::Lifetime* value : values) {
    auto slot = std::ranges::find_if(slots, [&](const SpillSlot& candidate) {
      return candidate.warmFreeFrom <= value->warm.first && candidate.coldFreeFrom <= value->cold.first;
    });
    if (slot == slots.end()) {
      slot = slots.emplace(slot);
    }
    reserve(slot->warmFreeFrom, value->warm);
    reserve(slot->coldFreeFrom, value->cold);
    allocation.nodes[value->value->id].slot = slot - slots.begin();
  }
  allocation.slotCount = slots.size();
}

}  // namespace shunt::jit
