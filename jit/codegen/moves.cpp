#include "jit/codegen/moves.h"

#include <algorithm>

namespace shunt::jit {
namespace {

size_t numberOf(const Location& location) {
  return location.reg.exists() ? location.reg.code : Register::kCount + (*location.stackOffset / kWordSize);
}

// Emits a move once nothing else has to read its destination. What remains then are simple cycles.
class MoveScheduler {
 public:
  MoveScheduler(Assembler& masm, std::span<Move> moves) : masm_(masm), moves_(moves) {
    size_t count = Register::kCount;
    for (const Move& move : moves) {
      count = std::max({count, numberOf(move.from) + 1, numberOf(move.to) + 1});
    }
    uses_.resize(count);
    for (Move& move : moves) {
      uses_[numberOf(move.from)].readers++;
      uses_[numberOf(move.to)].writer = &move;
    }
  }

  void run() {
    for (const Move& move : moves_) {
      emitChain(numberOf(move.to));
    }
    for (Move& move : moves_) {
      if (uses_[numberOf(move.to)].writer != nullptr) {
        breakCycleAt(move);
      }
    }
  }

 private:
  struct Use {
    uint32_t readers = 0;
    Move* writer = nullptr;  // until it has been emitted
  };

  void emitChain(size_t location) {
    while (uses_[location].writer != nullptr && uses_[location].readers == 0) {
      const Move& move = *uses_[location].writer;
      uses_[location].writer = nullptr;
      emitMove(masm_, move);
      location = numberOf(move.from);
      uses_[location].readers--;
    }
  }

  void breakCycleAt(Move& move) {
    const size_t source = numberOf(move.from);
    const Location aside = Location::inRegister(kScratchA);
    emitMove(masm_, {.kind = move.kind, .from = move.from, .to = aside});
    move.from = aside;
    uses_[numberOf(aside)].readers++;
    uses_[source].readers--;
    emitChain(source);
  }

  Assembler& masm_;
  std::span<Move> moves_;
  std::vector<Use> uses_;
};

}  // namespace

void emitMove(Assembler& masm, const Move& move) {
  const BasicType type = typeOf(move.kind);
  Source source = move.from.isConstant() ? Source(move.from.constant) : Source(move.from.reg);
  if (move.from.stackOffset) {
    source = move.to.reg.exists() ? move.to.reg : kFloatingScratch;
    masm.load(type, source.reg, at(kStackPointer, *move.from.stackOffset));
  }
  if (move.to.reg.exists()) {
    masm.move(move.kind, move.to.reg, source);
    return;
  }
  if (!source.reg.exists() && !Assembler::fitsImmediate(source.immediate)) {
    masm.move(move.kind, kScratchA, source);
    source = kScratchA;
  }
  masm.store(type, at(kStackPointer, *move.to.stackOffset), source);
}

void emitParallelMoves(Assembler& masm, std::vector<Move> moves) {
  std::erase_if(moves, [](const Move& move) { return move.from == move.to; });
  const auto constants = std::ranges::partition(moves, [](const Move& move) { return !move.from.isConstant(); });
  const std::span others(moves.begin(), constants.begin());
  if (others.size() == 1) {
    emitMove(masm, others[0]);
  } else if (!others.empty()) {
    MoveScheduler(masm, others).run();
  }
  for (const Move& move : constants) {
    emitMove(masm, move);
  }
}

}  // namespace shunt::jit
