#include <gmock/gmock.h>

#include <random>
#include <unordered_set>

#include "runtime/heap/generations.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/roots.h"
#include "runtime/linker/objects.h"
#include "runtime/support/statistics.h"
#include "tests/harness/embedded_vm.h"

namespace shunt {
namespace {

class Collector : public testing::Test {
 protected:
  Array* newBytes(int32_t length) { return newArray(thread, primitiveArrayClass(BasicType::Byte), length); }
  Array* newObjects(int32_t length) { return newArray(thread, known::objectArray.get(), length); }

  void collectYoung() {
    for (const uint64_t before = statistics.youngCollections.value(); statistics.youngCollections.value() == before;) {
      newBytes(100'000);
    }
  }

  void collect(bool fully) { fully ? collectFully(thread) : collectYoung(); }

  harness::InVm vm{{"-Xint", "-Xmx64m"}};
  Thread& thread = vm.thread();
};

class EitherCollector : public Collector, public testing::WithParamInterface<bool> {
 protected:
  bool holds(const char* check) {
    collectFully(thread);
    return vm.call(vm.method("heap/Reachability", check), {GetParam()}).asInt() != 0;
  }
};
INSTANTIATE_TEST_SUITE_P(, EitherCollector, testing::Bool(),
                         [](const auto& run) { return run.param ? "Full" : "Young"; });

// A graph of arrays, mirrored outside the heap. A node is known by its identity hash.
class Graph {
 public:
  Graph(Thread& thread, Handle roots) : thread_(thread), roots_(roots), nodes_(1) {
    nodes_[0] = {.hash = identityHash(thread, roots.get()), .edges = std::vector<size_t>(roots.array()->length, kNone)};
  }

  void mutate() {
    const int32_t length = pick(100) == 0 ? 1000 : 1 + static_cast<int32_t>(pick(6));
    Object* fresh = newArray(thread_, known::objectArray.get(), length);
    nodes_.push_back({.hash = identityHash(thread_, fresh), .edges = std::vector<size_t>(length, kNone)});
    const Place place{.object = fresh, .node = nodes_.size() - 1};
    link(place, wander());
    link(wander(), place);
  }

  // Returns the number of nodes that are reachable.
  size_t verify() {
    std::unordered_set<size_t> seen{0};
    for (std::vector<Place> work{root()}; !work.empty();) {
      const Place place = work.back();
      work.pop_back();
      const std::vector<size_t>& edges = nodes_[place.node].edges;
      for (size_t index = 0; index < edges.size(); index++) {
        Object* target = decode(asArray(place.object)->elements<Ref>()[index]);
        if (hashOf(target) != (edges[index] == kNone ? 0 : nodes_[edges[index]].hash)) {
          ADD_FAILURE() << "edge " << index << " of node " << place.node << " leads to the wrong object";
        } else if (target != nullptr && seen.insert(edges[index]).second) {
          work.push_back({.object = target, .node = edges[index]});
        }
      }
    }
    return seen.size();
  }

 private:
  static constexpr size_t kNone = SIZE_MAX;

  struct Node {
    int32_t hash;
    std::vector<size_t> edges;
  };
  struct Place {
    Object* object;
    size_t node;
  };

  size_t pick(size_t count) { return random_() % count; }
  Place root() { return {.object = roots_.get(), .node = 0}; }
  int32_t hashOf(Object* object) { return object == nullptr ? 0 : identityHash(thread_, object); }

  Place wander() {
    Place place = root();
    for (size_t steps = pick(5); steps > 0; steps--) {
      const std::vector<size_t>& edges = nodes_[place.node].edges;
      const size_t index = pick(edges.size());
      if (edges[index] != kNone) {
        place = {.object = decode(asArray(place.object)->elements<Ref>()[index]), .node = edges[index]};
      }
    }
    return place;
  }

  void link(Place from, Place to) {
    const size_t index = pick(nodes_[from.node].edges.size());
    nodes_[from.node].edges[index] = to.node;
    storeReference(asArray(from.object)->elements<Ref>()[index], to.object);
  }

  Thread& thread_;
  Handle roots_;
  std::vector<Node> nodes_;
  std::mt19937 random_{17};
};

TEST_F(Collector, KeepsAChangingGraphAndItsHashes) {
  Graph graph(thread, Handle(thread, newObjects(500)));
  for (int round = 1; round <= 30; round++) {
    for (int step = 0; step < 1000; step++) {
      graph.mutate();
    }
    collect(round % 8 == 0);
    EXPECT_GT(graph.verify(), 100U);
  }
}

TEST_F(Collector, PromotesAnObjectThatKeepsSurviving) {
  collectFully(thread);
  const Handle object(thread, newBytes(8));
  collectYoung();
  EXPECT_TRUE(generations.isYoung(*object.cell()));
  for (int round = 0; round < 4; round++) {
    collectYoung();
  }
  EXPECT_FALSE(generations.isYoung(*object.cell()));
}

TEST_F(Collector, FindsAYoungObjectThroughTheLastCardOfALargeArray) {
  const Handle large(thread, newObjects(3'000'001));
  ASSERT_FALSE(generations.isYoung(*large.cell()));
  Object* young = newString(thread, "far end");
  storeReference(large.array()->elements<Ref>().back(), young);
  collectYoung();
  collectYoung();
  EXPECT_EQ(toModifiedUtf8(decode(large.array()->elements<Ref>().back())), "far end");
}

TEST_F(Collector, ZeroesMemoryThatIsUsedAgain) {
  for (const int32_t length : {24, 5000, 10'000'000}) {
    for (int round = 0; round < 3; round++) {
      const std::span<char> bytes = newBytes(length)->elements<char>();
      EXPECT_EQ(std::string_view(bytes.data(), bytes.size()).find_first_not_of('\0'), std::string_view::npos);
      std::memset(bytes.data(), 'x', bytes.size());
      collectFully(thread);
    }
  }
}

TEST_F(Collector, GivesMemoryBack) {
  newBytes(40'000'000);
  EXPECT_GT(heapUsage().committed, 40'000'000U);
  collectFully(thread);
  EXPECT_LT(heapUsage().committed, 30'000'000U);
}

TEST_F(Collector, ClearsSoftReferencesBeforeGivingUp) {
  EXPECT_EQ(vm.call(vm.method("heap/Reachability", "softGivesWayBeforeOutOfMemory")).asInt(), 1);
}

TEST_P(EitherCollector, ClearsOnlyWeakCellsOfDeadObjects) {
  Ref* strong = newGlobalCell(newString(thread, "held"), CellStrength::Strong);
  Ref* toLiving = newGlobalCell(decode(*strong), CellStrength::Weak);
  Ref* toDead = newGlobalCell(newBytes(1), CellStrength::Weak);
  collect(GetParam());
  EXPECT_EQ(toModifiedUtf8(decode(*strong)), "held");
  EXPECT_EQ(*toLiving, *strong);
  EXPECT_EQ(*toDead, Ref::Null);
  for (Ref* cell : {strong, toLiving, toDead}) {
    deleteGlobalCell(cell);
  }
}

TEST_P(EitherCollector, InternsStringsWeakly) {
  const Handle living(thread, internString(newString(thread, "still wanted")));
  internString(newString(thread, "soon forgotten"));
  collect(GetParam());
  Object* duplicate = newString(thread, "still wanted");
  EXPECT_EQ(internString(duplicate), living.get());
  Object* successor = newString(thread, "soon forgotten");
  EXPECT_EQ(internString(successor), successor);
}

TEST_P(EitherCollector, ClearsWeakReferences) {
  EXPECT_TRUE(holds("weakIsClearedOnlyWhenUnreachable"));
}

TEST_P(EitherCollector, KeepsFreshSoftReferences) {
  EXPECT_TRUE(holds("softOutlivesACollection"));
}

TEST_P(EitherCollector, ResurrectsForFinalizers) {
  EXPECT_TRUE(holds("finalizerComesBetweenWeakAndPhantom"));
}

}  // namespace
}  // namespace shunt
