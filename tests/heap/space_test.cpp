#include "runtime/heap/space.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <cstring>

#include "runtime/support/lazy_memory.h"

namespace shunt {
namespace {

bool isResident(uintptr_t page) {
  unsigned char state = 0;
  mincore(pointerAt<void>(page), pageSize(), &state);
  return (state & 1) != 0;
}

TEST(Space, OffersEachFreshPageOnceAndGivesItBack) {
  const AddressRange memory = reserveAnywhere(4 * kMiB, "a test");
  Space space;
  space.initialize(memory);
  space.setTop(memory.begin + kMiB);

  const AddressRange fresh = space.takeFreshPages(kMiB);
  EXPECT_EQ(fresh.begin, memory.begin + kMiB);
  EXPECT_EQ(fresh.size, kMiB);
  EXPECT_EQ(space.takeFreshPages(kMiB).size, 0U);
  EXPECT_EQ(space.takeFreshPages(kGiB).end(), memory.end());

  std::memset(pointerAt<void>(fresh.begin), 0, fresh.size);
  EXPECT_TRUE(isResident(fresh.begin));
  space.releaseFrom(space.top());
  EXPECT_FALSE(isResident(fresh.begin));
  unreserve(memory);
}

}  // namespace
}  // namespace shunt
