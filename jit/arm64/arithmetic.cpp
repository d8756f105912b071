// The CPU divides, shifts and converts as Java does, so no operation needs a special case.

#include <asmjit/arm/a64utils.h>

#include <optional>
#include <utility>

#include "jit/arm64/encoder.h"

namespace shunt::jit {
namespace {

using a64::Inst;

uint32_t integerInstructionFor(Opcode opcode) {
  switch (opcode) {
    case Opcode::Add:
      return Inst::kIdAdd;
    case Opcode::Subtract:
      return Inst::kIdSub;
    case Opcode::Multiply:
      return Inst::kIdMul;
    case Opcode::MultiplyHigh:
      return Inst::kIdSmulh;
    case Opcode::Divide:
      return Inst::kIdSdiv;
    case Opcode::And:
      return Inst::kIdAnd;
    case Opcode::Or:
      return Inst::kIdOrr;
    case Opcode::Xor:
      return Inst::kIdEor;
    case Opcode::RotateRight:
      return Inst::kIdRor;
    case Opcode::ShiftLeft:
      return Inst::kIdLsl;
    case Opcode::ShiftRight:
      return Inst::kIdAsr;
    case Opcode::ShiftRightUnsigned:
      return Inst::kIdLsr;
    case Opcode::Negate:
      return Inst::kIdNeg;
    case Opcode::CountLeadingZeros:
      return Inst::kIdClz;
    case Opcode::ReverseBytes:
      return Inst::kIdRev;
    default:
      return Inst::kIdNone;
  }
}

// The immediate that the instruction takes for this value, if it has one.
std::optional<uint64_t> immediateFor(Opcode opcode, Kind kind, int64_t value) {
  if (isShift(opcode) || opcode == Opcode::RotateRight) {
    return value & (bitsOf(kind) - 1);
  }
  const bool isLogical = opcode == Opcode::And || opcode == Opcode::Or || opcode == Opcode::Xor;
  if (isLogical && a64::Utils::isLogicalImm(unsignedValue(kind, value), bitsOf(kind))) {
    return unsignedValue(kind, value);
  }
  return std::nullopt;
}

}  // namespace

uint32_t floatingInstructionFor(Opcode opcode) {
  switch (opcode) {
    case Opcode::Add:
      return Inst::kIdFadd_v;
    case Opcode::Subtract:
      return Inst::kIdFsub_v;
    case Opcode::Multiply:
      return Inst::kIdFmul_v;
    case Opcode::Divide:
      return Inst::kIdFdiv_v;
    case Opcode::Minimum:
    case Opcode::AtMost:
      return Inst::kIdFmin_v;
    case Opcode::Maximum:
    case Opcode::AtLeast:
      return Inst::kIdFmax_v;
    case Opcode::Negate:
      return Inst::kIdFneg_v;
    case Opcode::Absolute:
      return Inst::kIdFabs_v;
    case Opcode::SquareRoot:
      return Inst::kIdFsqrt_v;
    case Opcode::Floor:
      return Inst::kIdFrintm_v;
    case Opcode::Ceiling:
      return Inst::kIdFrintp_v;
    case Opcode::RoundToEven:
      return Inst::kIdFrintn_v;
    default:
      return Inst::kIdNone;
  }
}

bool Assembler::supports(Opcode /*opcode*/) {
  return true;
}

// What no instruction has room for goes through a temporary.
bool Assembler::fitsImmediate(int64_t value) {
  return std::in_range<int32_t>(value);
}

bool Assembler::takesImmediate(Opcode /*opcode*/) {
  return true;
}

// No instruction has an operand in memory, so nothing is gained by the next two.
bool Assembler::takesAddress(Opcode /*opcode*/, Kind /*kind*/) {
  return false;
}

void Assembler::binary(Opcode opcode, Kind kind, Register result, Register a, Address b) {
  const Register loaded = isFloating(kind) ? kFloatingScratch : kScratchA;
  load(typeOf(kind), loaded, b);
  binary(opcode, kind, result, a, loaded);
}

void Assembler::addTo(Kind kind, Address a, Source b) {
  load(typeOf(kind), kScratchA, a);
  binary(Opcode::Add, kind, kScratchA, kScratchA, b);
  store(typeOf(kind), a, kScratchA);
}

void Assembler::binary(Opcode opcode, Kind kind, Register result, Register a, Source b) {
  a64::Assembler& out = encoder_->begin();
  if (isFloating(kind)) {
    out.emit(floatingInstructionFor(opcode), floating(kind, result), floating(kind, a), floating(kind, b.reg));
    return;
  }
  const a64::Gp to = general(kind, result);
  const a64::Gp left = general(kind, a);
  if (!b.reg.exists() && (opcode == Opcode::Add || opcode == Opcode::Subtract)) {
    const auto addend = static_cast<uint64_t>(b.immediate);
    encoder_->addImmediate(kind, result, a, static_cast<int64_t>(opcode == Opcode::Add ? addend : -addend));
    return;
  }
  if (const auto immediate = b.reg.exists() ? std::nullopt : immediateFor(opcode, kind, b.immediate)) {
    out.emit(integerInstructionFor(opcode), to, left, *immediate);
    return;
  }
  const a64::Gp right = encoder_->inGeneral(kind, b, kOffsetTemporary);
  if (opcode == Opcode::Remainder) {
    const a64::Gp quotient = general(kind, kValueTemporary);
    out.sdiv(quotient, left, right);
    out.msub(to, quotient, right, left);
  } else if (opcode == Opcode::Minimum || opcode == Opcode::Maximum) {
    out.cmp(left, right);
    out.csel(to, left, right, opcode == Opcode::Minimum ? CondCode::kLT : CondCode::kGT);
  } else {
    out.emit(integerInstructionFor(opcode), to, left, right);
  }
}

void Assembler::unary(Opcode opcode, Kind kind, Register result, Register a) {
  a64::Assembler& out = encoder_->begin();
  if (isFloating(kind)) {
    out.emit(floatingInstructionFor(opcode), floating(kind, result), floating(kind, a));
  } else if (opcode == Opcode::CountOnes) {
    const a64::Vec bits = floating(kind, kFloatingScratch);
    out.fmov(bits, general(kind, a));
    out.cnt(bits.b8(), bits.b8());
    out.addv(bits.b(), bits.b8());
    out.fmov(general(Kind::Int, result), bits.s());
  } else if (opcode == Opcode::CountTrailingZeros) {
    out.rbit(general(kind, result), general(kind, a));
    out.clz(general(kind, result), general(kind, result));
  } else {
    out.emit(integerInstructionFor(opcode), general(kind, result), general(kind, a));
  }
}

void Assembler::multiplyAdd(Kind kind, Register result, Register a, Register b, Register c) {
  encoder_->begin().fmadd(floating(kind, result), floating(kind, a), floating(kind, b), floating(kind, c));
}

void Assembler::convert(Kind kind, BasicType to, Register result, Register a) {
  a64::Assembler& out = encoder_->begin();
  const Kind resultKind = kindOf(to);
  if (isFloating(kind) && isFloating(resultKind)) {
    out.fcvt(floating(resultKind, result), floating(kind, a));
  } else if (isFloating(kind)) {
    out.fcvtzs(general(resultKind, result), floating(kind, a));
  } else if (isFloating(resultKind)) {
    out.scvtf(floating(resultKind, result), general(kind, a));
  } else if (to == BasicType::Long) {
    out.sxtw(a64::x(result.code), a64::w(a.code));
  } else if (to == BasicType::Int) {
    out.mov(a64::w(result.code), a64::w(a.code));
  } else if (to == BasicType::Byte) {
    out.sxtb(a64::w(result.code), a64::w(a.code));
  } else {
    out.emit(to == BasicType::Char ? Inst::kIdUxth : Inst::kIdSxth, a64::w(result.code), a64::w(a.code));
  }
}

// 1 if greater, and then -1 unless greater or equal. For floating point, `hi` and `pl` count unordered as greater.
void Assembler::compare(Kind kind, Register result, Register a, Source b, bool whenUnordered) {
  a64::Assembler& out = encoder_->begin();
  if (isFloating(kind)) {
    encoder_->compareFloating(kind, a, b.reg);
  } else {
    encoder_->compareIntegers(kind, a, b);
  }
  const bool unorderedIsGreater = isFloating(kind) && whenUnordered;
  const a64::GpW sign = a64::w(result.code);
  out.cset(sign, unorderedIsGreater ? CondCode::kHI : CondCode::kGT);
  out.csinv(sign, sign, a64::wzr, unorderedIsGreater ? CondCode::kPL : CondCode::kGE);
}

}  // namespace shunt::jit
