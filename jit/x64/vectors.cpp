#include <algorithm>

#include "jit/x64/encoder.h"

namespace shunt::jit {
namespace {

namespace Inst = x86::Inst;  // NOLINT(readability-identifier-naming): asmjit's name

constexpr uint32_t kYmmSize = 32;
constexpr uint32_t kNone = Inst::kIdNone;

// For lanes of 1, 2, 4 and 8 bytes, then of floats and doubles.
struct LaneInstructions {
  Opcode opcode;
  std::array<uint32_t, 6> ids;
};

// clang-format off
constexpr auto kLaneInstructions = std::to_array<LaneInstructions>({
    {Opcode::Add, {Inst::kIdVpaddb, Inst::kIdVpaddw, Inst::kIdVpaddd, Inst::kIdVpaddq, Inst::kIdVaddps, Inst::kIdVaddpd}},
    {Opcode::Subtract, {Inst::kIdVpsubb, Inst::kIdVpsubw, Inst::kIdVpsubd, Inst::kIdVpsubq, Inst::kIdVsubps, Inst::kIdVsubpd}},
    {Opcode::Multiply, {kNone, Inst::kIdVpmullw, Inst::kIdVpmulld, kNone, Inst::kIdVmulps, Inst::kIdVmulpd}},
    {Opcode::Divide, {kNone, kNone, kNone, kNone, Inst::kIdVdivps, Inst::kIdVdivpd}},
    {Opcode::SquareRoot, {kNone, kNone, kNone, kNone, Inst::kIdVsqrtps, Inst::kIdVsqrtpd}},
    {Opcode::And, {Inst::kIdVpand, Inst::kIdVpand, Inst::kIdVpand, Inst::kIdVpand, kNone, kNone}},
    {Opcode::Or, {Inst::kIdVpor, Inst::kIdVpor, Inst::kIdVpor, Inst::kIdVpor, kNone, kNone}},
    {Opcode::Xor, {Inst::kIdVpxor, Inst::kIdVpxor, Inst::kIdVpxor, Inst::kIdVpxor, kNone, kNone}},
    {Opcode::Minimum, {kNone, kNone, Inst::kIdVpminsd, kNone, kNone, kNone}},
    {Opcode::Maximum, {kNone, kNone, Inst::kIdVpmaxsd, kNone, kNone, kNone}},
    {Opcode::AtMost, {kNone, kNone, kNone, kNone, Inst::kIdVminps, Inst::kIdVminpd}},
    {Opcode::AtLeast, {kNone, kNone, kNone, kNone, Inst::kIdVmaxps, Inst::kIdVmaxpd}},
    {Opcode::ShiftLeft, {kNone, kNone, Inst::kIdVpslld, Inst::kIdVpsllq, kNone, kNone}},
    {Opcode::ShiftRight, {kNone, kNone, Inst::kIdVpsrad, kNone, kNone, kNone}},
    {Opcode::ShiftRightUnsigned, {kNone, kNone, Inst::kIdVpsrld, Inst::kIdVpsrlq, kNone, kNone}},
});
// clang-format on

uint32_t instructionFor(Opcode opcode, BasicType type) {
  const auto* row = std::ranges::find(kLaneInstructions, opcode, &LaneInstructions::opcode);
  return row == kLaneInstructions.end() ? kNone : row->ids[sizeShiftOf(type) + (isFloating(kindOf(type)) ? 2 : 0)];
}

x86::Ymm vector(Register reg) {
  return floating(reg).ymm();
}

}  // namespace

uint32_t Assembler::vectorSize() {
  return asmjit::CpuInfo::host().features().x86().hasAVX2() ? kYmmSize : 0;
}

bool Assembler::supportsVector(Opcode opcode, BasicType type) {
  return instructionFor(opcode, type) != kNone;
}

void Assembler::broadcast(BasicType type, Register to, Register from) {
  constexpr std::array kBroadcasts{Inst::kIdVpbroadcastb, Inst::kIdVpbroadcastw, Inst::kIdVpbroadcastd,
                                   Inst::kIdVpbroadcastq};
  const Kind kind = kindOf(type);
  if (!from.isFloating()) {
    encoder_->out.emit(isWide(kind) ? Inst::kIdVmovq : Inst::kIdVmovd, floating(to), general(kind, from));
  }
  encoder_->out.emit(kBroadcasts[sizeShiftOf(type)], vector(to), floating(from.isFloating() ? from : to));
}

void Assembler::loadVector(Register to, Address from) {
  encoder_->out.vmovups(vector(to), memory(from, kYmmSize));
}

void Assembler::storeVector(Address to, Register from) {
  encoder_->out.vmovups(memory(to, kYmmSize), vector(from));
}

void Assembler::combineVectors(Opcode opcode, BasicType type, Register result, Register a, Source b) {
  const uint32_t instruction = instructionFor(opcode, type);
  if (opcode == Opcode::SquareRoot) {
    encoder_->out.emit(instruction, vector(result), vector(a));
  } else if (isBounding(opcode)) {
    encoder_->out.emit(instruction, vector(result), vector(b.reg), vector(a));
  } else {
    encoder_->out.emit(instruction, vector(result), vector(a),
                       b.reg.exists() ? asmjit::Operand(vector(b.reg)) : asmjit::Imm(b.immediate));
  }
}

void Assembler::reduceVector(Opcode opcode, BasicType type, Register result, Register vector) {
  x86::Assembler& out = encoder_->out;
  const x86::Xmm lower = floating(vector);
  const x86::Xmm upper = floating(kFloatingScratch);
  out.vextracti128(upper, lower.ymm(), 1);
  out.emit(instructionFor(opcode, type), lower, lower, upper);
  for (uint32_t half = kYmmSize / 4; half >= sizeOf(type); half /= 2) {
    out.vpsrldq(upper, lower, half);
    out.emit(instructionFor(opcode, type), lower, lower, upper);
  }
  out.emit(type == BasicType::Long ? Inst::kIdVmovq : Inst::kIdVmovd, general(kindOf(type), result), lower);
}

// SSE instructions are slow while the upper halves are in use.
void Assembler::endVectors() {
  encoder_->out.vzeroupper();
}

}  // namespace shunt::jit
