#include "jit/x64/encoder.h"

namespace shunt::jit {
namespace {

namespace Inst = x86::Inst;  // NOLINT(readability-identifier-naming): asmjit's name

uint32_t byWidth(Kind kind, uint32_t narrow, uint32_t wide) {
  return isWide(kind) ? wide : narrow;
}

uint32_t instructionFor(Opcode opcode, Kind kind) {
  switch (opcode) {
    case Opcode::Add:
      return isFloating(kind) ? byWidth(kind, Inst::kIdAddss, Inst::kIdAddsd) : Inst::kIdAdd;
    case Opcode::Subtract:
      return isFloating(kind) ? byWidth(kind, Inst::kIdSubss, Inst::kIdSubsd) : Inst::kIdSub;
    case Opcode::Multiply:
      return isFloating(kind) ? byWidth(kind, Inst::kIdMulss, Inst::kIdMulsd) : Inst::kIdImul;
    case Opcode::Divide:
      return byWidth(kind, Inst::kIdDivss, Inst::kIdDivsd);
    case Opcode::And:
      return Inst::kIdAnd;
    case Opcode::Or:
      return Inst::kIdOr;
    case Opcode::Xor:
      return Inst::kIdXor;
    case Opcode::ShiftLeft:
      return Inst::kIdShl;
    case Opcode::ShiftRight:
      return Inst::kIdSar;
    case Opcode::ShiftRightUnsigned:
      return Inst::kIdShr;
    case Opcode::RotateRight:
      return Inst::kIdRor;
    case Opcode::Minimum:
      return Inst::kIdCmovg;
    case Opcode::Maximum:
      return Inst::kIdCmovl;
    case Opcode::AtMost:
      return byWidth(kind, Inst::kIdMinss, Inst::kIdMinsd);
    case Opcode::AtLeast:
      return byWidth(kind, Inst::kIdMaxss, Inst::kIdMaxsd);
    case Opcode::CountOnes:
      return Inst::kIdPopcnt;
    case Opcode::CountLeadingZeros:
      return Inst::kIdLzcnt;
    case Opcode::CountTrailingZeros:
      return Inst::kIdTzcnt;
    default:
      return Inst::kIdNone;
  }
}

const asmjit::CpuFeatures::X86& cpuFeatures() {
  return asmjit::CpuInfo::host().features().x86();
}

// The form of an instruction that leaves both its operands alone, if this CPU has one.
uint32_t threeOperandFormOf(Opcode opcode, Kind kind) {
  if (isFloating(kind) ? !cpuFeatures().hasAVX() : !cpuFeatures().hasBMI2() || !isShift(opcode)) {
    return Inst::kIdNone;
  }
  switch (opcode) {
    case Opcode::Add:
      return byWidth(kind, Inst::kIdVaddss, Inst::kIdVaddsd);
    case Opcode::Subtract:
      return byWidth(kind, Inst::kIdVsubss, Inst::kIdVsubsd);
    case Opcode::Multiply:
      return byWidth(kind, Inst::kIdVmulss, Inst::kIdVmulsd);
    case Opcode::Divide:
      return byWidth(kind, Inst::kIdVdivss, Inst::kIdVdivsd);
    case Opcode::AtMost:
      return byWidth(kind, Inst::kIdVminss, Inst::kIdVminsd);
    case Opcode::AtLeast:
      return byWidth(kind, Inst::kIdVmaxss, Inst::kIdVmaxsd);
    case Opcode::ShiftLeft:
      return Inst::kIdShlx;
    case Opcode::ShiftRight:
      return Inst::kIdSarx;
    default:
      return Inst::kIdShrx;
  }
}

asmjit::Operand registerOf(Kind kind, Register reg) {
  return reg.isFloating() ? asmjit::Operand(floating(reg)) : asmjit::Operand(general(kind, reg));
}

// Of rax, into rax and rdx. The CPU traps on the least value over -1, where Java wraps around.
void divide(x86::Assembler& out, Kind kind, const x86::Gp& divisor) {
  const asmjit::Label ordinary = out.newLabel();
  const asmjit::Label done = out.newLabel();
  const x86::Gp low = general(kind, kScratchA);
  const x86::Gp high = general(kind, kScratchB);
  out.cmp(divisor, -1);
  out.short_().jne(ordinary);
  out.neg(low);
  out.xor_(x86::edx, x86::edx);
  out.short_().jmp(done);
  out.bind(ordinary);
  out.emit(byWidth(kind, Inst::kIdCdq, Inst::kIdCqo), high, low);
  out.idiv(high, low, divisor);
  out.bind(done);
}

// Mends the least integer, which the CPU gives for NaN and for all that is out of range.
void saturate(x86::Assembler& out, Kind kind, const x86::Gp& result, const x86::Xmm& value, const asmjit::Label& done) {
  const asmjit::Label isNumber = out.newLabel();
  const x86::Xmm zero = floating(kFloatingScratch);
  out.xorps(zero, zero);
  out.emit(byWidth(kind, Inst::kIdUcomiss, Inst::kIdUcomisd), value, zero);
  out.short_().jnp(isNumber);
  out.xor_(result, result);
  out.jmp(done);
  out.bind(isNumber);
  out.jb(done);
  out.not_(result);
  out.jmp(done);
}

// Into kFloatingScratch. The instructions alone would give b for two zeros, and where a is not a number.
void chooseFloating(x86::Assembler& out, bool isMaximum, Kind kind, x86::Xmm a, x86::Xmm b) {
  const x86::Xmm chosen = floating(kFloatingScratch);
  const uint32_t compare = isWide(kind) ? Inst::kIdUcomisd : Inst::kIdUcomiss;
  const asmjit::Label unordered = out.newLabel();
  const asmjit::Label choose = out.newLabel();
  const asmjit::Label done = out.newLabel();
  out.movaps(chosen, a);
  out.emit(compare, a, b);
  out.short_().jne(choose);
  out.short_().jp(unordered);
  out.emit(isMaximum ? Inst::kIdAndps : Inst::kIdOrps, chosen, b);
  out.short_().jmp(done);
  out.bind(unordered);
  out.emit(compare, a, a);
  out.short_().jp(done);
  out.bind(choose);
  out.emit(instructionFor(isMaximum ? Opcode::AtLeast : Opcode::AtMost, kind), chosen, b);
  out.bind(done);
}

}  // namespace

bool Assembler::supports(Opcode opcode) {
  const asmjit::CpuFeatures::X86& features = cpuFeatures();
  switch (opcode) {
    case Opcode::MultiplyAdd:
      return features.hasFMA();
    case Opcode::Floor:
    case Opcode::Ceiling:
    case Opcode::RoundToEven:
      return features.hasSSE4_1();
    case Opcode::CountOnes:
      return features.hasPOPCNT();
    case Opcode::CountLeadingZeros:
      return features.hasLZCNT();
    case Opcode::CountTrailingZeros:
      return features.hasBMI();
    default:
      return true;
  }
}

bool Assembler::takesImmediate(Opcode opcode) {
  return opcode != Opcode::Divide && opcode != Opcode::Remainder && opcode != Opcode::MultiplyHigh &&
         opcode != Opcode::Minimum && opcode != Opcode::Maximum;
}

bool Assembler::takesAddress(Opcode opcode, Kind kind) {
  switch (opcode) {
    case Opcode::Add:
    case Opcode::Subtract:
    case Opcode::Multiply:
    case Opcode::And:
    case Opcode::Or:
    case Opcode::Xor:
    case Opcode::Branch:
      return true;
    default:
      return opcode == Opcode::Divide && isFloating(kind);
  }
}

void Assembler::binary(Opcode opcode, Kind kind, Register result, Register a, Address b) {
  x86::Assembler& out = encoder_->out;
  if (const uint32_t instruction = threeOperandFormOf(opcode, kind); instruction != Inst::kIdNone) {
    out.emit(instruction, floating(result), floating(a), memory(b, kind));
  } else if (result != a && (result == b.base || result == b.index)) {
    load(typeOf(kind), result, b);
    binary(opcode, kind, result, a, result);
  } else {
    move(kind, result, a);
    out.emit(instructionFor(opcode, kind), registerOf(kind, result), memory(b, kind));
  }
}

void Assembler::addTo(Kind kind, Address a, Source b) {
  encoder_->out.emit(Inst::kIdAdd, memory(a, kind), operandOf(kind, b));
}

void Assembler::binary(Opcode opcode, Kind kind, Register result, Register a, Source b) {
  x86::Assembler& out = encoder_->out;
  if (isFloating(kind) && (opcode == Opcode::Minimum || opcode == Opcode::Maximum)) {
    chooseFloating(out, opcode == Opcode::Maximum, kind, floating(a), floating(b.reg));
    move(kind, result, kFloatingScratch);
    return;
  }
  if (isBounding(opcode)) {
    std::swap(a, b.reg);
  }
  if (const uint32_t form = threeOperandFormOf(opcode, kind); form != Inst::kIdNone && b.reg.exists()) {
    out.emit(form, registerOf(kind, result), registerOf(kind, a), registerOf(kind, b.reg));
    return;
  }
  const uint32_t instruction = instructionFor(opcode, kind);
  if (isShift(opcode) || opcode == Opcode::RotateRight) {
    const int64_t countMask = bitsOf(kind) - 1;
    if (b.reg.exists()) {
      move(Kind::Int, kScratchC, b);
    }
    move(kind, result, a);
    out.emit(instruction, general(kind, result),
             b.reg.exists() ? asmjit::Operand(x86::cl) : asmjit::Imm(b.immediate & countMask));
    return;
  }
  if (!isFloating(kind) &&
      (opcode == Opcode::Divide || opcode == Opcode::Remainder || opcode == Opcode::MultiplyHigh)) {
    move(kind, kScratchA, a);
    if (opcode == Opcode::MultiplyHigh) {
      out.imul(x86::rdx, x86::rax, general(kind, b.reg));
    } else {
      divide(out, kind, general(kind, b.reg));
    }
    move(kind, result, opcode == Opcode::Divide ? kScratchA : kScratchB);
    return;
  }
  if (opcode == Opcode::Multiply && !b.reg.exists()) {
    out.imul(general(kind, result), general(kind, a), b.immediate);
    return;
  }
  if (opcode == Opcode::Add && !isFloating(kind) && result != a && result != b.reg) {
    const x86::Gp base = x86::gpq(a.code);
    out.lea(general(kind, result), b.reg.exists() ? x86::ptr(base, x86::gpq(b.reg.code)) : x86::ptr(base, b.immediate));
    return;
  }

  // The rest overwrite their first operand.
  if (result == b.reg && result != a) {
    if (opcode == Opcode::Subtract || opcode == Opcode::Divide || isBounding(opcode)) {
      b.reg = isFloating(kind) ? kFloatingScratch : kScratchC;
      move(kind, b.reg, result);
    } else {
      std::swap(a, b.reg);
    }
  }
  move(kind, result, a);
  if (isFloating(kind)) {
    out.emit(instruction, floating(result), floating(b.reg));
    return;
  }
  if (opcode == Opcode::Minimum || opcode == Opcode::Maximum) {
    encoder_->compareIntegers(kind, result, b);
  }
  out.emit(instruction, general(kind, result), operandOf(kind, b));
}

void Assembler::unary(Opcode opcode, Kind kind, Register result, Register a) {
  x86::Assembler& out = encoder_->out;
  if (const uint32_t count = instructionFor(opcode, kind); count != Inst::kIdNone) {
    out.emit(count, general(kind, result), general(kind, a));
    return;
  }
  // In place, so that an instruction which keeps the rest of its register waits for no older value.
  move(kind, result, a);
  if (!isFloating(kind)) {
    out.emit(opcode == Opcode::Negate ? Inst::kIdNeg : Inst::kIdBswap, general(kind, result));
  } else if (opcode == Opcode::Negate || opcode == Opcode::Absolute) {
    const int64_t sign = isWide(kind) ? INT64_MIN : INT32_MIN;
    move(kind, kFloatingScratch, opcode == Opcode::Negate ? sign : ~sign);
    out.emit(opcode == Opcode::Negate ? Inst::kIdXorps : Inst::kIdAndps, floating(result), floating(kFloatingScratch));
  } else if (opcode == Opcode::SquareRoot) {
    out.sqrtsd(floating(result), floating(result));
  } else {
    out.emit(byWidth(kind, Inst::kIdRoundss, Inst::kIdRoundsd), floating(result), floating(result),
             asmjit::Imm(roundingOf(opcode)));
  }
}

void Assembler::multiplyAdd(Kind kind, Register result, Register a, Register b, Register c) {
  move(kind, kFloatingScratch, c);
  encoder_->out.emit(byWidth(kind, Inst::kIdVfmadd231ss, Inst::kIdVfmadd231sd), floating(kFloatingScratch), floating(a),
                     floating(b));
  move(kind, result, kFloatingScratch);
}

void Assembler::convert(Kind kind, BasicType to, Register result, Register a) {
  x86::Assembler& out = encoder_->out;
  const Kind resultKind = kindOf(to);
  if (isFloating(kind) && isFloating(resultKind)) {
    move(kind, result, a);
    out.emit(byWidth(kind, Inst::kIdCvtss2sd, Inst::kIdCvtsd2ss), floating(result), floating(result));
  } else if (isFloating(kind)) {
    const x86::Gp integer = general(resultKind, result);
    const asmjit::Label done = out.newLabel();
    out.emit(byWidth(kind, Inst::kIdCvttss2si, Inst::kIdCvttsd2si), integer, floating(a));
    out.cmp(integer, 1);
    out.jo(encoder_->outOfLine([=, &out] { saturate(out, kind, integer, floating(a), done); }));
    out.bind(done);
  } else if (isFloating(resultKind)) {
    move(resultKind, result, 0);
    out.emit(byWidth(resultKind, Inst::kIdCvtsi2ss, Inst::kIdCvtsi2sd), floating(result), general(kind, a));
  } else if (to == BasicType::Long) {
    out.movsxd(x86::gpq(result.code), x86::gpd(a.code));
  } else if (to == BasicType::Int) {
    out.mov(x86::gpd(result.code), x86::gpd(a.code));
  } else if (to == BasicType::Byte) {
    out.movsx(x86::gpd(result.code), x86::gpb(a.code));
  } else {
    out.emit(to == BasicType::Char ? Inst::kIdMovzx : Inst::kIdMovsx, x86::gpd(result.code), x86::gpw(a.code));
  }
}

// (a > b) - (a < b). Unordered counts as below, so the operands change places where it must count as above.
void Assembler::compare(Kind kind, Register result, Register a, Source b, bool whenUnordered) {
  x86::Assembler& out = encoder_->out;
  if (!isFloating(kind)) {
    encoder_->compareIntegers(kind, a, b);
    out.setg(x86::al);
    out.setl(x86::cl);
  } else {
    encoder_->compareFloating(kind, whenUnordered ? b.reg : a, whenUnordered ? a : b.reg);
    out.seta(whenUnordered ? x86::cl : x86::al);
    out.setb(whenUnordered ? x86::al : x86::cl);
  }
  out.sub(x86::al, x86::cl);
  out.movsx(x86::gpd(result.code), x86::al);
}

}  // namespace shunt::jit
