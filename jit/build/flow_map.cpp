#include "jit/build/flow_map.h"

#include <algorithm>
#include <map>

namespace shunt::jit {
namespace {

std::vector<const Handler*> handlersAt(const RegisterCode& code, uint32_t instruction) {
  std::vector<const Handler*> handlers;
  for (const Handler& handler : code.handlers) {
    if (handler.start <= instruction && instruction < handler.end) {
      handlers.push_back(&handler);
      if (handler.catchTypeIndex == 0) {
        break;
      }
    }
  }
  return handlers;
}

}  // namespace

FlowMap::FlowMap(const RegisterCode& code, uint32_t entry, std::pmr::memory_resource* memory)
    : code_(code), memory_(memory) {
  findRuns(entry);
  if (!code.handlers.empty()) {
    findCatchers();
  }
  for (Region& region : regions_) {
    connect(region);
  }
  rank(regionAt(entry));
  classify();
  isIrreducible_ = std::ranges::any_of(regions_, &Region::isHeader) && findIrreducibleLoop();
}

std::optional<uint32_t> FlowMap::catcherOf(uint32_t instruction) const {
  return catcherOf_.empty() ? std::nullopt : catcherOf_[instruction];
}

uint32_t FlowMap::lastRankOfLoop(uint32_t header) const {
  // An inner loop may end after the latch of this one.
  uint32_t last = regions_[header].lastLatchRank;
  for (uint32_t rank = regions_[header].rank; rank <= last; rank++) {
    last = std::max(last, regions_[ranked_[rank]].lastLatchRank);
  }
  return last;
}

void FlowMap::findRuns(uint32_t entry) {
  regionOf_.resize(code_.instructions.size());
  bool followsExit = true;
  for (uint32_t index = 0; index < code_.instructions.size(); index++) {
    const Instruction& instruction = code_.instructions[index];
    if (followsExit || instruction.isJumpTarget || index == entry) {
      regions_.emplace_back(memory_).start = index;
    }
    regions_.back().end = index + 1;
    regionOf_[index] = regions_.size() - 1;
    followsExit = !instruction.fallsThrough() || instruction.operation == Operation::Branch;
  }
}

void FlowMap::findCatchers() {
  const size_t count = code_.instructions.size();
  std::vector<bool> isBoundary(count + 1);
  for (const Handler& handler : code_.handlers) {
    isBoundary[handler.start] = true;
    isBoundary[handler.end] = true;
  }
  catcherOf_.resize(count);
  std::map<std::vector<const Handler*>, uint32_t> catchers;
  std::optional<uint32_t> current;
  for (uint32_t index = 0; index < count; index++) {
    if (isBoundary[index]) {
      const std::vector<const Handler*> handlers = handlersAt(code_, index);
      current = handlers.empty() ? std::nullopt : std::optional(catchers.try_emplace(handlers, size()).first->second);
      if (current == size()) {
        Region& catcher = regions_.emplace_back(memory_);
        catcher.start = index;
        catcher.end = index;
        catcher.handlers.assign(handlers.begin(), handlers.end());
      }
    }
    catcherOf_[index] = current;
  }
}

void FlowMap::connect(Region& region) const {
  List<uint32_t>& successors = region.successors;
  for (const Handler* handler : region.handlers) {
    successors.push_back(regionAt(handler->target));
  }
  if (region.isCatcher()) {
    return;
  }
  for (uint32_t index = region.start; index < region.end; index++) {
    const std::optional<uint32_t> catcher = catcherOf(index);
    if (catcher && code_.instructions[index].canThrow() && (successors.empty() || successors.back() != catcher)) {
      successors.push_back(*catcher);
    }
  }
  const Instruction& last = code_.instructions[region.end - 1];
  if (last.operation == Operation::Branch || last.operation == Operation::Jump) {
    successors.push_back(regionAt(last.detail));
  } else if (last.operation == Operation::Switch) {
    successors.push_back(regionAt(code_.switches[last.detail].defaultTarget));
    for (const SwitchCase& switchCase : code_.switches[last.detail].cases) {
      successors.push_back(regionAt(switchCase.target));
    }
  }
  if (last.fallsThrough()) {
    successors.push_back(regionAt(region.end));
  }
}

void FlowMap::rank(uint32_t entry) {
  List<bool> isReached(size(), false, memory_);
  List<std::pair<uint32_t, size_t>> path(memory_);
  path.reserve(size());
  ranked_.reserve(size());
  path.emplace_back(entry, 0);
  isReached[entry] = true;
  while (!path.empty()) {
    auto& [region, next] = path.back();
    if (next == regions_[region].successors.size()) {
      ranked_.push_back(region);
      path.pop_back();
      continue;
    }
    const uint32_t successor = regions_[region].successors[next++];
    if (!isReached[successor]) {
      isReached[successor] = true;
      path.emplace_back(successor, 0);
    }
  }
  std::ranges::reverse(ranked_);
  for (uint32_t rank = 0; rank < ranked_.size(); rank++) {
    regions_[ranked_[rank]].rank = rank;
  }
}

void FlowMap::classify() {
  // Compilers keep a loop's bytecode together, so what a backward jump spans is a good guess at its loop.
  List<int32_t> loopsBeginning(size() + 1, memory_);
  List<bool> isReachedNormally(size(), false, memory_);
  isReachedNormally[ranked_[0]] = true;
  for (const uint32_t index : ranked_) {
    Region& region = regions_[index];
    const bool isNormal = isReachedNormally[index] && !region.isCatcher();
    region.isCold = !isNormal || code_.instructions[region.end - 1].operation == Operation::Throw;
    for (const uint32_t successor : region.successors) {
      if (regions_[successor].rank <= region.rank) {
        regions_[successor].isHeader = true;
        regions_[successor].lastLatchRank = region.rank;
      }
      isReachedNormally[successor] = isReachedNormally[successor] || isNormal;
      if (isNormal && successor <= index) {
        loopsBeginning[successor]++;
        loopsBeginning[index + 1]--;
      }
    }
  }
  int32_t depth = 0;
  for (uint32_t index = 0; index < size(); index++) {
    depth += loopsBeginning[index];
    regions_[index].isInLoop = depth > 0;
  }
}

// Loops are reducible if each edge back goes to a dominator, as the forward edges alone define them.
bool FlowMap::findIrreducibleLoop() const {
  std::vector<std::optional<uint32_t>> dominator(ranked_.size());
  const auto commonDominator = [&](uint32_t a, uint32_t b) {
    while (a != b) {
      uint32_t& later = a > b ? a : b;
      later = *dominator[later];
    }
    return a;
  };
  for (uint32_t rank = 0; rank < ranked_.size(); rank++) {
    for (const uint32_t successor : regions_[ranked_[rank]].successors) {
      const uint32_t target = regions_[successor].rank;
      if (target > rank) {
        dominator[target] = commonDominator(dominator[target].value_or(rank), rank);
      } else if (commonDominator(target, rank) != target) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace shunt::jit
