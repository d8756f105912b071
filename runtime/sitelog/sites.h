#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "runtime/sitelog/counting.h"
#include "runtime/sitelog/names.h"

namespace shunt::sitelog {

struct Caller {
  uint32_t methodId;
  uint16_t bci;

  auto operator<=>(const Caller&) const = default;
};

struct CallsAt {
  uint64_t time;  // at which a slice began
  uint64_t calls;
};

// An instruction that has a probe, and its totals.
struct Site {
  // The calls for one class.
  struct Share {
    uint64_t calls = 0;
    std::optional<uint32_t> targetId;
    std::vector<CallsAt> history;
    std::vector<std::pair<Caller, uint64_t>> callers;
  };

  uint32_t id = 0;
  // Both are null once the class is unloaded, and then the description stands in for them.
  const RegisterCode* code = nullptr;
  const Instruction* instruction = nullptr;
  JsonObject description;
  bool isCall = false;
  bool isLeftOut = false;
  std::optional<bool> isInOrder;
  std::vector<uint32_t> probes;

  uint64_t calls = 0;
  std::map<const ClassName*, Share> shares;  // null stands for no class
  std::array<uint64_t, static_cast<size_t>(CodeTier::Vm)> tiers{};
  // The misses are among those that found their class in the cache, but for one that is among the looked up.
  uint64_t foundInCache = 0;
  uint64_t lookedUp = 0;
  uint64_t direct = 0;
  uint64_t inlined = 0;
  uint64_t classesLearned = 0;
  uint64_t overflows = 0;
  uint64_t itableProbes = 0;
  uint64_t passed = 0;

  // Whether it is a linked call whose target depends on the receiver.
  bool selects() const;
  bool mayHaveSeveralClasses() const;
  // Of one that selects. Null if the call throws.
  Method* targetFor(Class& receiver) const;
};

struct Probe {
  Site* site;
  Route route;
  CodeTier tier;
  std::optional<Caller> caller;
  std::vector<uint32_t> onlyFor;  // class words

  bool operator==(const Probe&) const = default;
};

class Sites {
 public:
  Sites(LogFile& file, Names& names, bool (*isIntrinsic)(const Method&))
      : file_(file), names_(names), isIntrinsic_(isIntrinsic) {}

  Site& at(const RegisterCode& code, const Instruction& instruction);
  void add(const Probe& probe, Class* receiver, std::span<const CallsAt> history);
  void noteMiss(Site& site, CodeTier tier, const Class& receiver, CacheState before);
  void forgetDying();
  // Returns how many lines it wrote.
  size_t writeAll(uint64_t sliceWidth);

 private:
  void describe(Site& site);

  LogFile& file_;
  Names& names_;
  bool (*isIntrinsic_)(const Method&);
  std::deque<Site> sites_;
  std::unordered_map<const Instruction*, Site*> living_;
};

}  // namespace shunt::sitelog
