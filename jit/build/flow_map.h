#pragma once

#include <cstdint>
#include <optional>

#include "jit/ir/node.h"

namespace shunt::jit {

// A run of instructions that is entered only at its start; or a catcher, which has no instructions and picks among the
// handlers that cover some.
struct Region {
  explicit Region(std::pmr::memory_resource* memory) : handlers(memory), successors(memory) {}

  uint32_t start = 0;  // of a catcher, an instruction that it serves
  uint32_t end = 0;
  List<const Handler*> handlers;
  List<uint32_t> successors;
  uint32_t rank = 0;           // in reverse postorder
  uint32_t lastLatchRank = 0;  // of a header: the highest rank that has an edge to it
  bool isHeader = false;       // entered from a region of the same or a higher rank; every cycle has one
  bool isInLoop = false;
  bool isCold = false;  // ends in a throw, or follows only from a caught exception

  bool isCatcher() const { return !handlers.empty(); }
};

// The control flow of a method's register code, as seen from one entry.
class FlowMap {
 public:
  FlowMap(const RegisterCode& code, uint32_t entry, std::pmr::memory_resource* memory);

  size_t size() const { return regions_.size(); }
  const Region& operator[](uint32_t region) const { return regions_[region]; }
  uint32_t regionAt(uint32_t start) const { return regionOf_[start]; }
  uint32_t regionOfRank(uint32_t rank) const { return ranked_[rank]; }
  std::optional<uint32_t> catcherOf(uint32_t instruction) const;
  // No region of a higher rank leads back to this header.
  uint32_t lastRankOfLoop(uint32_t header) const;
  // Whether some cycle can be entered other than through its header.
  bool isIrreducible() const { return isIrreducible_; }

 private:
  void findRuns(uint32_t entry);
  void findCatchers();
  void connect(Region& region) const;
  void rank(uint32_t entry);
  void classify();
  bool findIrreducibleLoop() const;

  const RegisterCode& code_;
  std::pmr::memory_resource* memory_;
  List<Region> regions_{memory_};
  List<uint32_t> regionOf_{memory_};
  List<std::optional<uint32_t>> catcherOf_{memory_};  // empty without handlers
  List<uint32_t> ranked_{memory_};
  bool isIrreducible_ = false;
};

}  // namespace shunt::jit
