#include <numeric>
#include <utility>

#include "jit/codegen/code_generator.h"
#include "jit/ir/vector_program.h"

namespace shunt::jit {
namespace {

constexpr auto kLaneNumbers = [] {
  constexpr size_t kMostIntLanes = 16;
  std::array<int32_t, kMostIntLanes> numbers{};
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}();

// How many elements the next iteration is from the first, and where the current loop ends.
constexpr Register kPosition = kScratchA;
constexpr Register kLimit = kScratchB;

// The node may overwrite any floating-point register, but this leaves its inputs alone.
class VectorLoopGenerator {
 public:
  VectorLoopGenerator(Assembler& masm, const Node& node, std::span<const Register> inputs)
      : masm_(masm), program_(node.target<VectorProgram>()), inputs_(inputs), totalType_(typeOf(node.kind)) {
    RegisterSet unused = Assembler::vectorRegisters();
    for (const Register input : inputs) {
      unused &= ~setOf(input);
    }
    for (; unused != 0; unused &= unused - 1) {
      registers_.push_back(firstOf(unused));
    }
  }

  // Where the result is left.
  Register total() const { return registers_[0]; }

  void generate() {
    generateSteps(program_.setup, program_.lanes, 0);
    startReduction();
    masm_.move(Kind::Long, kPosition, 0);
    if (program_.alignedStore != nullptr) {
      align(*program_.alignedStore);
    }
    if (program_.lanes * program_.vectorsPerTurn != program_.shortLanes) {
      generateWholeTurns(program_.lanes, program_.vectorsPerTurn);
    }
    if (hasPartialTotals() && program_.vectorsPerTurn > 1) {
      accumulate(program_.lanes, total(), registers_[1]);
    }
    foldTotal(program_.lanes, program_.shortLanes);
    if (program_.alignedStore != nullptr) {
      generateWholeTurns(program_.shortLanes, 1);
    }
    generateLoop(program_.granule(), 1, end());
    foldTotal(program_.shortLanes, 1);
    masm_.endVectors();
  }

 private:
  using Action = VectorStep::Action;

  // Then each lane of each vector of a turn has a total of its own, so that none waits for another.
  bool hasPartialTotals() const { return program_.reduction && isInteger(kindOf(totalType_)); }

  Register end() const { return inputs_.back(); }

  // Does iterations until the store's next vector lies at a multiple of its size.
  void align(const VectorStep& store) {
    const Label done = masm_.newLabel();
    const bool goesUp = program_.direction > 0;
    masm_.branch(Kind::Long, goesUp ? Relation::Less : Relation::Greater, end(),
                 int64_t{program_.direction} * program_.lanes, done);
    uint32_t lanes = 1;
    for (const uint32_t multiple : {program_.shortLanes, program_.lanes}) {
      masm_.binary(Opcode::ShiftRight, Kind::Long, kLimit, inputs_[store.immediate], sizeShiftOf(store.type));
      if (goesUp) {
        masm_.unary(Opcode::Negate, Kind::Long, kLimit, kLimit);
        masm_.binary(Opcode::And, Kind::Long, kLimit, kLimit, multiple - 1);
      } else {
        // A vector ends with its first iteration's element.
        masm_.binary(Opcode::Add, Kind::Long, kLimit, kLimit, 1);
        masm_.binary(Opcode::And, Kind::Long, kLimit, kLimit, multiple - 1);
        masm_.unary(Opcode::Negate, Kind::Long, kLimit, kLimit);
      }
      generateLoop(std::exchange(lanes, multiple), 1, kLimit);
    }
    masm_.bind(done);
  }

  void generateWholeTurns(uint32_t lanes, uint32_t vectorsPerTurn) {
    const int64_t turn = int64_t{lanes} * vectorsPerTurn;
    masm_.binary(Opcode::Subtract, Kind::Long, kLimit, end(), kPosition);
    // Rounds towards zero.
    if (program_.direction < 0) {
      masm_.binary(Opcode::Add, Kind::Long, kLimit, kLimit, turn - 1);
    }
    masm_.binary(Opcode::And, Kind::Long, kLimit, kLimit, -turn);
    masm_.binary(Opcode::Add, Kind::Long, kLimit, kLimit, kPosition);
    generateLoop(lanes, vectorsPerTurn, kLimit);
  }

  void generateLoop(uint32_t lanes, uint32_t vectorsPerTurn, Register limit) {
    const Label top = masm_.newLabel();
    const Label done = masm_.newLabel();
    const int32_t stride = program_.direction * static_cast<int32_t>(lanes);
    masm_.branch(Kind::Long, Relation::Equal, kPosition, limit, done);
    masm_.bind(top);
    // On the way down, a vector's first iteration is in its last lane.
    int32_t offset = program_.direction > 0 ? 0 : stride + 1;
    for (uint32_t vector = 0; vector < vectorsPerTurn; vector++) {
      generateSteps(program_.body, lanes, offset);
      if (hasPartialTotals()) {
        accumulate(lanes, registers_[vector], registers_[program_.reduction->terms]);
      } else if (program_.reduction) {
        accumulateInOrder(lanes, registers_[program_.reduction->terms]);
      }
      offset += stride;
    }
    masm_.binary(Opcode::Add, Kind::Long, kPosition, kPosition, int64_t{stride} * vectorsPerTurn);
    masm_.branch(Kind::Long, Relation::NotEqual, kPosition, limit, top);
    masm_.bind(done);
  }

  // Lane 0 is this many elements from kPosition.
  void generateSteps(std::span<const VectorStep> steps, uint32_t laneCount, int32_t offset) {
    for (const VectorStep& step : steps) {
      const Lanes lanes{.type = step.type, .count = laneCount};
      const Register result = registerOf(step.result);
      switch (step.action) {
        case Action::Constant:
          masm_.move(Kind::Long, kScratchC, step.immediate);
          masm_.broadcast(lanes, result, kScratchC);
          break;
        case Action::Input:
          masm_.broadcast(lanes, result, inputs_[step.immediate]);
          break;
        case Action::LaneNumbers:
          masm_.move(Kind::Long, kScratchC, static_cast<int64_t>(addressOf(kLaneNumbers.data())));
          masm_.loadVector(lanes, result, at(kScratchC, 0));
          break;
        case Action::Position:
          masm_.loadAddress(kScratchC, {.base = kPosition, .offset = offset});
          masm_.broadcast(lanes, result, kScratchC);
          break;
        case Action::Load:
          masm_.loadVector(lanes, result, elementOf(step, offset));
          break;
        case Action::Store:
          masm_.storeVector(lanes, elementOf(step, offset), registerOf(step.operands[0]));
          break;
        case Action::Compute:
          compute(step, lanes, result);
          break;
      }
    }
  }

  void compute(const VectorStep& step, Lanes lanes, Register result) {
    const Register a = registerOf(step.operands[0]);
    const Register b = registerOf(step.operands[1]);
    const Register c = registerOf(step.operands[2]);
    if (step.opcode == Opcode::Select) {
      masm_.selectVector(lanes, step.relation, a, b, result, c, registerOf(step.operands[3]));
    } else if (step.opcode == Opcode::MultiplyAdd) {
      masm_.multiplyAddVector(lanes, result, a, b, c);
    } else if (step.opcode == Opcode::Convert) {
      masm_.convertVector(lanes, step.resultType, result, a);
    } else if (b.exists() || step.immediate != 0) {
      masm_.binaryVector(step.opcode, lanes, result, a, b.exists() ? Source(b) : Source(step.immediate));
    } else {
      masm_.unaryVector(step.opcode, lanes, result, a);
    }
  }

  Register registerOf(VectorStep::Operand number) const {
    return number == VectorStep::kNone ? Register() : registers_[number];
  }

  Address elementOf(const VectorStep& access, int32_t offset) const {
    return {.base = inputs_[access.immediate],
            .index = kPosition,
            .shift = static_cast<uint8_t>(sizeShiftOf(access.type)),
            .offset = offset * static_cast<int32_t>(sizeOf(access.type))};
  }

  void startReduction() {
    if (!program_.reduction) {
      return;
    }
    const Lanes bytes{.type = BasicType::Byte, .count = program_.lanes * sizeOf(totalType_)};
    const Register start = registers_[program_.reduction->start];
    for (uint32_t vector = 0; vector < program_.vectorsPerTurn; vector++) {
      masm_.binaryVector(Opcode::Or, bytes, registers_[vector], start, start);
    }
  }

  void accumulate(uint32_t laneCount, Register sum, Register terms) {
    const Lanes lanes{.type = totalType_, .count = laneCount};
    const Opcode opcode = program_.reduction->opcode;
    if (Assembler::supportsVector(opcode, totalType_)) {
      masm_.binaryVector(opcode, lanes, sum, sum, terms);
    } else if (opcode == Opcode::Maximum) {
      masm_.selectVector(lanes, Relation::Greater, terms, sum, sum, terms, sum);
    } else {
      masm_.selectVector(lanes, Relation::Greater, sum, terms, sum, terms, sum);
    }
  }

  void accumulateInOrder(uint32_t laneCount, Register terms) {
    const uint32_t size = sizeOf(totalType_);
    Register part;
    for (uint32_t i = 0; i < laneCount; i++) {
      const uint32_t offset = (program_.direction > 0 ? i : laneCount - 1 - i) * size;
      const uint32_t offsetInPart = offset % Assembler::kLeastVectorSize;
      if (i * size % Assembler::kLeastVectorSize == 0) {
        part = extract(registers_[1], terms, offset - offsetInPart);
      }
      accumulate(1, total(), extract(registers_[2], part, offsetInPart));
    }
  }

  // Halves the number of partial totals until so many are left.
  void foldTotal(uint32_t laneCount, uint32_t remaining) {
    for (uint32_t half = laneCount / 2; hasPartialTotals() && half >= remaining; half /= 2) {
      accumulate(half, total(), extract(registers_[2], total(), half * sizeOf(totalType_)));
    }
  }

  Register extract(Register spare, Register vector, uint32_t offset) {
    if (offset == 0) {
      return vector;
    }
    masm_.extractVector(spare, vector, offset);
    return spare;
  }

  Assembler& masm_;
  const VectorProgram& program_;
  std::span<const Register> inputs_;
  BasicType totalType_;
  std::vector<Register> registers_;  // by the program's numbers
};

}  // namespace

void CodeGenerator::generateVectorLoop(const Node& node) {
  std::vector<Register> inputs(node.inputs.size());
  for (size_t i = 0; i < inputs.size(); i++) {
    inputs[i] = input(node, i);
  }
  VectorLoopGenerator generator(masm_, node, inputs);
  generator.generate();
  if (node.kind != Kind::Void) {
    masm_.move(node.kind, result(node), generator.total());
  }
}

}  // namespace shunt::jit
