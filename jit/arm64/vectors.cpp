#include <algorithm>

#include "jit/arm64/encoder.h"

// Every operation works on whole registers, however few lanes count.
namespace shunt::jit {
namespace {

using a64::Inst;

constexpr uint32_t kNeonSize = 16;

// Those that lanes of longs lack.
uint32_t narrowInstructionFor(Opcode opcode) {
  switch (opcode) {
    case Opcode::Multiply:
      return Inst::kIdMul_v;
    case Opcode::Minimum:
      return Inst::kIdSmin_v;
    case Opcode::Maximum:
      return Inst::kIdSmax_v;
    case Opcode::CountLeadingZeros:
      return Inst::kIdClz_v;
    default:
      return Inst::kIdNone;
  }
}

uint32_t integerInstructionFor(Opcode opcode, BasicType type) {
  switch (opcode) {
    case Opcode::Add:
      return Inst::kIdAdd_v;
    case Opcode::Subtract:
      return Inst::kIdSub_v;
    case Opcode::And:
      return Inst::kIdAnd_v;
    case Opcode::Or:
      return Inst::kIdOrr_v;
    case Opcode::Xor:
      return Inst::kIdEor_v;
    case Opcode::ShiftLeft:
      return Inst::kIdShl_v;
    case Opcode::ShiftRight:
      return Inst::kIdSshr_v;
    case Opcode::ShiftRightUnsigned:
      return Inst::kIdUshr_v;
    case Opcode::Negate:
      return Inst::kIdNeg_v;
    case Opcode::Absolute:
      return Inst::kIdAbs_v;
    case Opcode::CountOnes:
      return Inst::kIdCnt_v;
    case Opcode::ReverseBytes:
      return type == BasicType::Long ? Inst::kIdRev64_v : Inst::kIdRev32_v;
    default:
      return type == BasicType::Long ? Inst::kIdNone : narrowInstructionFor(opcode);
  }
}

uint32_t instructionFor(Opcode opcode, BasicType type) {
  if (!isFloating(kindOf(type))) {
    return integerInstructionFor(opcode, type);
  }
  return opcode == Opcode::MultiplyAdd ? Inst::kIdFmla_v : floatingInstructionFor(opcode);
}

uint32_t conversionOf(BasicType from, BasicType to) {
  const bool isFromFloating = isFloating(kindOf(from));
  if (isFromFloating != isFloating(kindOf(to))) {
    if (sizeOf(from) != sizeOf(to)) {
      return Inst::kIdNone;
    }
    return isFromFloating ? Inst::kIdFcvtzs_v : Inst::kIdScvtf_v;
  }
  if (sizeOf(to) == 2 * sizeOf(from)) {
    return isFromFloating ? Inst::kIdFcvtl_v : Inst::kIdSxtl_v;
  }
  if (sizeOf(from) == 2 * sizeOf(to)) {
    return isFromFloating ? Inst::kIdFcvtn_v : Inst::kIdXtn_v;
  }
  return Inst::kIdNone;
}

uint32_t comparisonOf(Relation relation, BasicType type) {
  if (!isFloating(kindOf(type))) {
    return relation == Relation::Equal ? Inst::kIdCmeq_v : Inst::kIdCmgt_v;
  }
  if (relation == Relation::Equal) {
    return Inst::kIdFcmeq_v;
  }
  return relation == Relation::Greater ? Inst::kIdFcmgt_v : Inst::kIdFcmge_v;
}

a64::VecV whole(Register reg) {
  return a64::v(reg.code - Register::kFirstFloating);
}

a64::Vec vector(BasicType type, Register reg) {
  const std::array<a64::Vec, 4> arrangements{whole(reg).b16(), whole(reg).h8(), whole(reg).s4(), whole(reg).d2()};
  return arrangements[sizeShiftOf(type)];
}

a64::Vec bytes(Register reg) {
  return vector(BasicType::Byte, reg);
}

a64::Vec lowerHalf(BasicType type, Register reg) {
  const std::array<a64::Vec, 3> arrangements{whole(reg).b8(), whole(reg).h4(), whole(reg).s2()};
  return arrangements[sizeShiftOf(type)];
}

// As a load or a store names it.
a64::Vec start(uint32_t size, Register reg) {
  const std::array<a64::Vec, 5> parts{whole(reg).b(), whole(reg).h(), whole(reg).s(), whole(reg).d(), whole(reg).q()};
  return parts[std::countr_zero(size)];
}

}  // namespace

uint32_t Assembler::vectorSize() {
  return kNeonSize;
}

RegisterSet Assembler::vectorRegisters() {
  return kFloatingRegisters;
}

bool Assembler::supportsVector(Opcode opcode, BasicType type) {
  return instructionFor(opcode, type) != Inst::kIdNone;
}

bool Assembler::shiftsByVector(BasicType /*type*/) {
  return true;
}

bool Assembler::convertsVector(BasicType from, BasicType to) {
  return conversionOf(from, to) != Inst::kIdNone;
}

void Assembler::broadcast(Lanes lanes, Register to, Register from) {
  const a64::Gp bits = encoder_->inGeneral(kindOf(lanes.type), from, kValueTemporary);
  encoder_->begin().dup(vector(lanes.type, to), bits);
}

void Assembler::loadVector(Lanes lanes, Register to, Address from) {
  a64::Assembler& out = encoder_->begin();
  out.ldr(start(lanes.size(), to), encoder_->memory(from, lanes.size()));
}

void Assembler::storeVector(Lanes lanes, Address to, Register from) {
  a64::Assembler& out = encoder_->begin();
  out.str(start(lanes.size(), from), encoder_->memory(to, lanes.size()));
}

void Assembler::unaryVector(Opcode opcode, Lanes lanes, Register result, Register a) {
  a64::Assembler& out = encoder_->begin();
  const bool isOnBytes = opcode == Opcode::CountOnes || opcode == Opcode::ReverseBytes;
  const BasicType type = isOnBytes ? BasicType::Byte : lanes.type;
  out.emit(instructionFor(opcode, lanes.type), vector(type, result), vector(type, a));
  if (opcode == Opcode::CountOnes) {
    constexpr std::array kWidths{BasicType::Byte, BasicType::Short, BasicType::Int, BasicType::Long};
    for (uint32_t width = 0; width < sizeShiftOf(lanes.type); width++) {
      out.uaddlp(vector(kWidths[width + 1], result), vector(kWidths[width], result));
    }
  }
}

void Assembler::binaryVector(Opcode opcode, Lanes lanes, Register result, Register a, Source b) {
  a64::Assembler& out = encoder_->begin();
  const bool isBitwise = opcode == Opcode::And || opcode == Opcode::Or || opcode == Opcode::Xor;
  const BasicType type = isBitwise ? BasicType::Byte : lanes.type;
  uint32_t instruction = instructionFor(opcode, type);
  if (isShift(opcode) && b.reg.exists()) {
    instruction = opcode == Opcode::ShiftRight ? Inst::kIdSshl_v : Inst::kIdUshl_v;
    // A negative count shifts to the right.
    if (opcode != Opcode::ShiftLeft) {
      out.neg(vector(type, kFloatingScratch), vector(type, b.reg));
      b = kFloatingScratch;
    }
  }
  out.emit(instruction, vector(type, result), vector(type, a),
           b.reg.exists() ? asmjit::Operand(vector(type, b.reg)) : asmjit::Imm(b.immediate));
}

void Assembler::multiplyAddVector(Lanes lanes, Register result, Register a, Register b, Register c) {
  a64::Assembler& out = encoder_->begin();
  out.mov(bytes(kFloatingScratch), bytes(c));
  out.fmla(vector(lanes.type, kFloatingScratch), vector(lanes.type, a), vector(lanes.type, b));
  out.mov(bytes(result), bytes(kFloatingScratch));
}

void Assembler::convertVector(Lanes lanes, BasicType to, Register result, Register a) {
  const BasicType from = lanes.type;
  encoder_->begin().emit(conversionOf(from, to), sizeOf(to) < sizeOf(from) ? lowerHalf(to, result) : vector(to, result),
                         sizeOf(from) < sizeOf(to) ? lowerHalf(from, a) : vector(from, a));
}

void Assembler::selectVector(Lanes lanes, Relation relation, Register a, Register b, Register result, Register x,
                             Register y) {
  a64::Assembler& out = encoder_->begin();
  const BasicType type = lanes.type;
  out.emit(comparisonOf(relation, type), vector(type, kFloatingScratch), vector(type, a), vector(type, b));
  out.bsl(bytes(kFloatingScratch), bytes(x), bytes(y));
  out.mov(bytes(result), bytes(kFloatingScratch));
}

void Assembler::extractVector(Register result, Register a, uint32_t offset) {
  encoder_->begin().ext(bytes(result), bytes(a), bytes(a), offset);
}

void Assembler::endVectors() {}

}  // namespace shunt::jit
