#include <algorithm>

#include "jit/arm64/encoder.h"

namespace shunt::jit {
namespace {

using a64::Inst;

constexpr uint32_t kNeonSize = 16;
constexpr std::array kFloatingOperations{Opcode::Add,        Opcode::Subtract, Opcode::Multiply, Opcode::Divide,
                                         Opcode::SquareRoot, Opcode::AtMost,   Opcode::AtLeast};

uint32_t integerInstructionFor(Opcode opcode, BasicType type) {
  switch (opcode) {
    case Opcode::Add:
      return Inst::kIdAdd_v;
    case Opcode::Subtract:
      return Inst::kIdSub_v;
    case Opcode::Multiply:
      return type == BasicType::Long ? Inst::kIdNone : Inst::kIdMul_v;
    case Opcode::And:
      return Inst::kIdAnd_v;
    case Opcode::Or:
      return Inst::kIdOrr_v;
    case Opcode::Xor:
      return Inst::kIdEor_v;
    case Opcode::Minimum:
      return type == BasicType::Int ? Inst::kIdSmin_v : Inst::kIdNone;
    case Opcode::Maximum:
      return type == BasicType::Int ? Inst::kIdSmax_v : Inst::kIdNone;
    case Opcode::ShiftLeft:
      return Inst::kIdShl_v;
    case Opcode::ShiftRight:
      return Inst::kIdSshr_v;
    case Opcode::ShiftRightUnsigned:
      return Inst::kIdUshr_v;
    default:
      return Inst::kIdNone;
  }
}

uint32_t instructionFor(Opcode opcode, BasicType type) {
  if (!isFloating(kindOf(type))) {
    return integerInstructionFor(opcode, type);
  }
  return std::ranges::count(kFloatingOperations, opcode) != 0 ? floatingInstructionFor(opcode) : Inst::kIdNone;
}

a64::VecV whole(Register reg) {
  return a64::v(reg.code - Register::kFirstFloating);
}

a64::Vec lanes(BasicType type, Register reg) {
  const std::array<a64::Vec, 4> arrangements{whole(reg).b16(), whole(reg).h8(), whole(reg).s4(), whole(reg).d2()};
  return arrangements[sizeShiftOf(type)];
}

}  // namespace

uint32_t Assembler::vectorSize() {
  return kNeonSize;
}

bool Assembler::supportsVector(Opcode opcode, BasicType type) {
  return instructionFor(opcode, type) != Inst::kIdNone;
}

void Assembler::broadcast(BasicType type, Register to, Register from) {
  const a64::Gp bits = encoder_->inGeneral(kindOf(type), from, kValueTemporary);
  encoder_->begin().dup(lanes(type, to), bits);
}

void Assembler::loadVector(Register to, Address from) {
  a64::Assembler& out = encoder_->begin();
  out.ldr(whole(to).q(), encoder_->memory(from, kNeonSize));
}

void Assembler::storeVector(Address to, Register from) {
  a64::Assembler& out = encoder_->begin();
  out.str(whole(from).q(), encoder_->memory(to, kNeonSize));
}

void Assembler::combineVectors(Opcode opcode, BasicType type, Register result, Register a, Source b) {
  a64::Assembler& out = encoder_->begin();
  const uint32_t instruction = instructionFor(opcode, type);
  const bool isBitwise = opcode == Opcode::And || opcode == Opcode::Or || opcode == Opcode::Xor;
  const BasicType lane = isBitwise ? BasicType::Byte : type;
  if (opcode == Opcode::SquareRoot) {
    out.emit(instruction, lanes(lane, result), lanes(lane, a));
  } else {
    out.emit(instruction, lanes(lane, result), lanes(lane, a),
             b.reg.exists() ? asmjit::Operand(lanes(lane, b.reg)) : asmjit::Imm(b.immediate));
  }
}

void Assembler::reduceVector(Opcode opcode, BasicType type, Register result, Register vector) {
  for (uint32_t half = kNeonSize / 2; half >= sizeOf(type); half /= 2) {
    encoder_->begin().ext(whole(kFloatingScratch).b16(), whole(vector).b16(), whole(vector).b16(), half);
    combineVectors(opcode, type, vector, vector, kFloatingScratch);
  }
  move(kindOf(type), result, vector);
}

void Assembler::endVectors() {}

}  // namespace shunt::jit
