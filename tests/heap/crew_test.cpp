#include "runtime/heap/crew.h"

#include <gmock/gmock.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <random>
#include <span>

#include "runtime/heap/copy_buffer.h"
#include "runtime/support/lazy_memory.h"
#include "tests/harness/child_process.h"

namespace shunt {
namespace {

using harness::Outcome;
using harness::runShunt;

// Each task posts two more, down to the leaves, which count themselves.
void postTree(Crew& crew, uint32_t depth, std::array<uint32_t, Crew::kLargestSize>& leaves) {
  crew.post([&crew, depth, &leaves](uint32_t member) {
    if (depth == 0) {
      leaves[member]++;
    } else {
      postTree(crew, depth - 1, leaves);
      postTree(crew, depth - 1, leaves);
    }
  });
}

TEST(Crew, FinishesTasksThatPostTasks) {
  static Crew crew([] { return 4U; });
  for (int round = 0; round < 50; round++) {
    ASSERT_TRUE(crew.hasIdleMember());
    std::array<uint32_t, Crew::kLargestSize> leaves{};
    postTree(crew, 6, leaves);
    crew.finish();
    EXPECT_TRUE(crew.isAlone());
    EXPECT_EQ(leaves[0] + leaves[1] + leaves[2] + leaves[3], 64U);
  }
}

TEST(Crew, WorksBesideItsLeader) {
  static Crew crew([] { return 2U; });
  ASSERT_TRUE(crew.hasIdleMember());
  std::atomic<bool> hasBegun = false;
  std::atomic<bool> mayEnd = false;
  crew.post([&](uint32_t member) {
    EXPECT_EQ(member, 1U);
    hasBegun = true;
    hasBegun.notify_all();
    awaitFlag(mayEnd);
  });
  awaitFlag(hasBegun);
  EXPECT_FALSE(crew.isAlone());
  EXPECT_FALSE(crew.hasIdleMember());
  mayEnd = true;
  mayEnd.notify_all();
  crew.finish();
}

// While it lives, a thread would need a stack larger than the address space.
class ThreadsCannotStart {
 public:
  ThreadsCannotStart() {
    pthread_getattr_default_np(&usual_);
    pthread_attr_t impossible;
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, size_t{1} << 60);
    pthread_setattr_default_np(&impossible);
    pthread_attr_destroy(&impossible);
  }
  ~ThreadsCannotStart() {
    pthread_setattr_default_np(&usual_);
    pthread_attr_destroy(&usual_);
  }

 private:
  pthread_attr_t usual_{};
};

TEST(Crew, DoesWithoutHelpersThatCannotStart) {
  static Crew crew([] { return 4U; });
  const ThreadsCannotStart scope;
  EXPECT_FALSE(crew.hasIdleMember());
  std::array<uint32_t, Crew::kLargestSize> leaves{};
  postTree(crew, 3, leaves);
  crew.finish();
  EXPECT_EQ(leaves[0], 8U);
}

// Fills a dirty room through buffers that take turns at random. Returns the bytes that went to gaps.
size_t wasteOf(uint32_t bufferCount, size_t wantedBytes) {
  constexpr char kStale = 's';
  constexpr char kCopied = 'c';
  const AddressRange memory = reserveAnywhere(2 * wantedBytes, "a test");
  std::memset(pointerAt<void>(memory.begin), kStale, memory.size);
  CopyRoom room{.top = memory.begin, .limit = memory.end(), .isOld = false};
  std::vector<CopyBuffer> buffers(bufferCount, CopyBuffer(room));
  std::mt19937 random(5);
  size_t copied = 0;
  while (copied < wantedBytes) {
    const size_t size = sizeof(uint64_t) * (1 + (random() % (random() % 500 == 0 ? 12'000 : 40)));
    std::memset(pointerAt<void>(buffers[random() % bufferCount].allocate(size)), kCopied, size);
    copied += size;
  }
  std::ranges::for_each(buffers, &CopyBuffer::retire);

  const std::span<const char> used(pointerAt<char>(memory.begin), room.top - memory.begin);
  EXPECT_EQ(std::ranges::count(used, kCopied), copied) << "objects overlap";
  EXPECT_EQ(std::ranges::count(used, 0), used.size() - copied) << "a gap is not zeroed";
  unreserve(memory);
  return used.size() - copied;
}

TEST(CopyBuffer, WastesNothingAloneAndLittleInCompany) {
  constexpr size_t kCopied = 8 * kMiB;
  EXPECT_EQ(wasteOf(1, kCopied), 0U);
  EXPECT_THAT(wasteOf(Crew::kLargestSize, kCopied),
              testing::AllOf(testing::Gt(0U), testing::Le(CopyBuffer::largestWaste(kCopied))));
}

// The program checks its own objects. Returns how often helpers joined in.
uint64_t helpedTasksOf(std::vector<std::string> options, const char* nodeCount) {
  options.insert(options.end(), {"-XX:+PrintStatistics", "heap.Tangle", nodeCount});
  const Outcome outcome = runShunt(options);
  EXPECT_EQ(outcome.output, "intact\n") << outcome.errors;
  EXPECT_GT(outcome.statistic("young collections"), 0U);
  EXPECT_GT(outcome.statistic("full collections"), 0U);
  return outcome.statistic("tasks of the collector's helpers");
}

TEST(ParallelCollection, KeepsALargeGraphIntact) {
  EXPECT_GT(helpedTasksOf({"-XX:ParallelGCThreads=2"}, "100000"), 0U);
  EXPECT_GT(helpedTasksOf({"-XX:ActiveProcessorCount=64", "-Xmx48m"}, "100000"), 0U);
}

TEST(ParallelCollection, KeepsAGraphIntactUnderStress) {
  EXPECT_GT(helpedTasksOf({"-XX:ParallelGCThreads=3", "-XX:+StressGC", "-XX:StressInterval=100"}, "5000"), 0U);
}

TEST(ParallelCollection, UsesOneThreadWhenToldTo) {
  for (const char* option : {"-XX:ParallelGCThreads=1", "-XX:ActiveProcessorCount=1", "-Xbatch"}) {
    EXPECT_EQ(helpedTasksOf({option}, "30000"), 0U) << option;
  }
}

}  // namespace
}  // namespace shunt
