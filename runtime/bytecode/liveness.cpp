#include "runtime/bytecode/liveness.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "runtime/model/loader.h"

namespace shunt {
namespace {

using Variable = Liveness::Variable;

constexpr size_t kWordBits = 64;

constexpr size_t wordsFor(size_t variableCount) {
  return (variableCount + kWordBits - 1) / kWordBits;
}

constexpr uint64_t bitOf(size_t variable) {
  return uint64_t{1} << (variable % kWordBits);
}

// Starts from the reads, and pushes each change backwards until none is left.
class Solver {
 public:
  explicit Solver(const RegisterCode& code) : code_(code) {
    numberVariables();
    findEdges();
    solve();
  }

  std::span<const Variable> variables() const { return variables_; }
  std::span<const uint64_t> sets() const { return sets_; }

  // Whether the slot, holding this kind, suits all that read it from this instruction on.
  bool suits(uint32_t instruction, uint16_t slot, Kind kind) const {
    for (uint32_t variable = firstVariable_[slot]; variable < firstVariable_[slot + 1]; variable++) {
      const bool isLive = (sets_[(instruction * words_) + (variable / kWordBits)] & bitOf(variable)) != 0;
      if (isLive && variables_[variable].kind != kind) {
        return false;
      }
    }
    return true;
  }

 private:
  // Into `target` from a jump, or from all that can throw in a handler's range.
  struct Edge {
    uint32_t target;
    uint32_t start;
    uint32_t end;
    bool isExceptional;
  };

  static uint8_t maskOf(Kind kind) { return 1U << static_cast<uint32_t>(kind); }

  void numberVariables() {
    std::vector<uint8_t> kindsRead(code_.slotCount);
    for (const Operand operand : code_.operands) {
      if (!operand.isConstant) {
        kindsRead[operand.index] |= maskOf(operand.kind);
      }
    }
    firstVariable_.reserve(code_.slotCount + 1);
    variables_.reserve(code_.slotCount);
    for (uint16_t slot = 0; slot < code_.slotCount; slot++) {
      firstVariable_.push_back(variables_.size());
      for (uint32_t kinds = kindsRead[slot]; kinds != 0; kinds &= kinds - 1) {
        variables_.push_back({.slot = slot, .kind = static_cast<Kind>(std::countr_zero(kinds))});
      }
    }
    firstVariable_.push_back(variables_.size());
    words_ = wordsFor(variables_.size());
  }

  void findEdges() {
    for (const Instruction& instruction : code_.instructions) {
      const uint32_t index = code_.indexOf(instruction);
      code_.forEachTarget(instruction, [&](uint32_t target) { edges_.push_back({target, index, index + 1, false}); });
    }
    for (const Handler& handler : code_.handlers) {
      edges_.push_back({handler.target, handler.start, handler.end, true});
    }
    std::ranges::sort(edges_, {}, &Edge::target);
  }

  void addReads(const Instruction& instruction) {
    for (const Operand operand : code_.operandsOf(instruction)) {
      if (operand.isConstant) {
        continue;
      }
      uint32_t variable = firstVariable_[operand.index];
      while (variables_[variable].kind != operand.kind) {
        variable++;
      }
      sets_[(code_.indexOf(instruction) * words_) + (variable / kWordBits)] |= bitOf(variable);
    }
  }

  // What is live before `to` is live before `from`, except for the slot that is written on the way.
  void flowBack(uint32_t from, uint32_t to, uint16_t written) {
    const bool writes = written != Instruction::kNoResult;
    uint32_t killed = writes ? firstVariable_[written] : 0;
    const uint32_t killedEnd = writes ? firstVariable_[written + 1] : 0;
    uint64_t added = 0;
    for (size_t word = 0; word < words_; word++) {
      uint64_t bits = sets_[(to * words_) + word];
      for (; killed < killedEnd && killed / kWordBits == word; killed++) {
        bits &= ~bitOf(killed);
      }
      uint64_t& live = sets_[(from * words_) + word];
      added |= bits & ~live;
      live |= bits;
    }
    if (added != 0 && isPending_[from] == 0) {
      isPending_[from] = 1;
      pending_.push_back(from);
    }
  }

  void flowAlong(const Edge& edge) {
    for (uint32_t from = edge.start; from < edge.end; from++) {
      if (!edge.isExceptional) {
        flowBack(from, edge.target, Instruction::kNoResult);
      } else if (code_.instructions[from].canThrow()) {
        flowBack(from, edge.target, code_.exceptionSlot);
      }
    }
  }

  void solve() {
    const std::span<const Instruction> instructions = code_.instructions;
    sets_.resize(instructions.size() * words_);
    for (const Instruction& instruction : instructions) {
      addReads(instruction);
    }
    isPending_.assign(instructions.size(), 1);
    pending_.resize(instructions.size());
    std::iota(pending_.begin(), pending_.end(), 0);
    // Each round runs backwards over what has changed, so that straight code is finished in one.
    std::vector<uint32_t> round;
    while (!pending_.empty()) {
      round.swap(pending_);
      pending_.clear();
      std::ranges::sort(round, std::greater());
      for (const uint32_t index : round) {
        flowFrom(index);
      }
    }
  }

  // Goes on backwards for as long as the instruction before has changed.
  void flowFrom(uint32_t index) {
    const std::span<const Instruction> instructions = code_.instructions;
    for (; isPending_[index] != 0; index--) {
      isPending_[index] = 0;
      if (instructions[index].isJumpTarget) {
        for (const Edge& edge : std::ranges::equal_range(edges_, index, {}, &Edge::target)) {
          flowAlong(edge);
        }
      }
      if (index == 0) {
        return;
      }
      if (instructions[index - 1].fallsThrough()) {
        flowBack(index - 1, index, instructions[index - 1].result);
      }
    }
  }

  const RegisterCode& code_;
  std::vector<Variable> variables_;
  std::vector<uint32_t> firstVariable_;  // by slot, and one for the end
  size_t words_ = 0;
  std::vector<Edge> edges_;
  std::vector<uint64_t> sets_;
  std::vector<uint32_t> pending_;
  std::vector<uint8_t> isPending_;
};

}  // namespace

const Liveness& Liveness::of(const RegisterCode& code) {
  if (const Liveness* known = code.liveness.get()) {
    return *known;
  }
  Arena& arena = *realmOf(*code.method->holder).arena;
  const Solver solver(code);
  return *code.liveness.setOnce(arena.make<Liveness>(code, arena.copy(solver.variables()), arena.copy(solver.sets())));
}

bool Liveness::kindsAgree(const RegisterCode& code) {
  const Solver solver(code);
  const std::span<const BasicType> arguments = code.method->argumentTypes;
  for (uint16_t slot = 0; slot < code.slotCount; slot++) {
    if (!solver.suits(0, slot, slot < arguments.size() ? kindOf(arguments[slot]) : Kind::Void)) {
      return false;
    }
  }
  return std::ranges::all_of(code.instructions, [&](const Instruction& instruction) {
    return !instruction.hasResult() ||
           solver.suits(code.indexOf(instruction) + 1, instruction.result, instruction.resultKind());
  });
}

uint64_t Liveness::wordBefore(uint32_t instruction, size_t word) const {
  return sets_[(instruction * wordsFor(variables_.size())) + word];
}

uint64_t Liveness::without(uint16_t slot, size_t word, uint64_t bits) const {
  for (uint64_t rest = bits; rest != 0; rest &= rest - 1) {
    const size_t variable = (word * kWordBits) + std::countr_zero(rest);
    if (variables_[variable].slot == slot) {
      bits &= ~bitOf(variable);
    }
  }
  return bits;
}

void Liveness::visitWord(size_t word, uint64_t bits, Visitor visit) const {
  for (; bits != 0; bits &= bits - 1) {
    const Variable variable = variables_[(word * kWordBits) + std::countr_zero(bits)];
    visit(variable.slot, variable.kind);
  }
}

void Liveness::forEachLiveBefore(uint32_t instruction, Visitor visit) const {
  for (size_t word = 0; word < wordsFor(variables_.size()); word++) {
    visitWord(word, wordBefore(instruction, word), visit);
  }
}

void Liveness::forEachLiveAcross(uint32_t instruction, Visitor visit) const {
  const Instruction& call = code_->instructions[instruction];
  const std::span<const Handler> handlers = call.canThrow() ? code_->handlers : std::span<const Handler>();
  for (size_t word = 0; word < wordsFor(variables_.size()); word++) {
    uint64_t caught = 0;
    for (const Handler& handler : handlers) {
      if (instruction >= handler.start && instruction < handler.end) {
        caught |= wordBefore(handler.target, word);
      }
    }
    const uint64_t after = call.fallsThrough() ? wordBefore(instruction + 1, word) : 0;
    visitWord(word, without(call.result, word, after) | without(code_->exceptionSlot, word, caught), visit);
  }
}

}  // namespace shunt
