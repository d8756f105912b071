#include <algorithm>

#include "jit/x64/encoder.h"
#include "runtime/support/options.h"

// There are two instruction sets: AVX2, and AVX-512 as Ice Lake and Zen 4 have it. Older CPUs with AVX-512 slow their
// clock for it, and get AVX2.
namespace shunt::jit {
namespace {

using enum x86::Inst::Id;

constexpr uint32_t kXmmSize = 16;
constexpr uint32_t kYmmSize = 32;
constexpr uint32_t kZmmSize = 64;

// Values of -XX:UseAVX.
constexpr uint32_t kLevelOfAvx2 = 2;
constexpr uint32_t kLevelOfAvx512 = 3;

bool hasAvx2() {
  return options.useAVX >= kLevelOfAvx2 && asmjit::CpuInfo::host().features().x86().hasAVX2();
}

bool hasAvx512() {
  const asmjit::CpuFeatures::X86& features = asmjit::CpuInfo::host().features().x86();
  return options.useAVX >= kLevelOfAvx512 && features.hasAVX512_BW() && features.hasAVX512_CDI() &&
         features.hasAVX512_DQ() && features.hasAVX512_VL() && features.hasAVX512_VPOPCNTDQ();
}

// For lanes of 1, 2, 4 and 8 bytes, then of floats and doubles.
using ByType = std::array<x86::Inst::Id, 6>;

struct Instructions {
  Opcode opcode;
  ByType ids;
};

// clang-format off
constexpr auto kAvx2 = std::to_array<Instructions>({
    {Opcode::Add,                {kIdVpaddb,  kIdVpaddw,  kIdVpaddd,  kIdVpaddq,  kIdVaddps,      kIdVaddpd}},
    {Opcode::Subtract,           {kIdVpsubb,  kIdVpsubw,  kIdVpsubd,  kIdVpsubq,  kIdVsubps,      kIdVsubpd}},
    {Opcode::Multiply,           {kIdNone,    kIdVpmullw, kIdVpmulld, kIdNone,    kIdVmulps,      kIdVmulpd}},
    {Opcode::Divide,             {kIdNone,    kIdNone,    kIdNone,    kIdNone,    kIdVdivps,      kIdVdivpd}},
    {Opcode::And,                {kIdVpand,   kIdVpand,   kIdVpand,   kIdVpand}},
    {Opcode::Or,                 {kIdVpor,    kIdVpor,    kIdVpor,    kIdVpor}},
    {Opcode::Xor,                {kIdVpxor,   kIdVpxor,   kIdVpxor,   kIdVpxor}},
    {Opcode::ShiftLeft,          {kIdNone,    kIdVpsllw,  kIdVpslld,  kIdVpsllq}},
    {Opcode::ShiftRight,         {kIdNone,    kIdVpsraw,  kIdVpsrad}},
    {Opcode::ShiftRightUnsigned, {kIdNone,    kIdVpsrlw,  kIdVpsrld,  kIdVpsrlq}},
    {Opcode::Minimum,            {kIdVpminsb, kIdVpminsw, kIdVpminsd}},
    {Opcode::Maximum,            {kIdVpmaxsb, kIdVpmaxsw, kIdVpmaxsd}},
    {Opcode::AtMost,             {kIdNone,    kIdNone,    kIdNone,    kIdNone,    kIdVminps,      kIdVminpd}},
    {Opcode::AtLeast,            {kIdNone,    kIdNone,    kIdNone,    kIdNone,    kIdVmaxps,      kIdVmaxpd}},
    {Opcode::MultiplyAdd,        {kIdNone,    kIdNone,    kIdNone,    kIdNone,    kIdVfmadd231ps, kIdVfmadd231pd}},
    {Opcode::Absolute,           {kIdVpabsb,  kIdVpabsw,  kIdVpabsd}},
    {Opcode::SquareRoot,         {kIdNone,    kIdNone,    kIdNone,    kIdNone,    kIdVsqrtps,     kIdVsqrtpd}},
    {Opcode::Floor,              {kIdNone,    kIdNone,    kIdNone,    kIdNone,    kIdVroundps,    kIdVroundpd}},
    {Opcode::ReverseBytes,       {kIdNone,    kIdNone,    kIdVpshufb, kIdVpshufb}},
});

// What it adds or replaces.
constexpr auto kAvx512 = std::to_array<Instructions>({
    {Opcode::Multiply,           {kIdNone,    kIdNone,    kIdNone,     kIdVpmullq}},
    {Opcode::And,                {kIdVpandd,  kIdVpandd,  kIdVpandd,   kIdVpandd}},
    {Opcode::Or,                 {kIdVpord,   kIdVpord,   kIdVpord,    kIdVpord}},
    {Opcode::Xor,                {kIdVpxord,  kIdVpxord,  kIdVpxord,   kIdVpxord}},
    {Opcode::ShiftRight,         {kIdNone,    kIdNone,    kIdNone,     kIdVpsraq}},
    {Opcode::RotateRight,        {kIdNone,    kIdNone,    kIdVprord,   kIdVprorq}},
    {Opcode::Minimum,            {kIdNone,    kIdNone,    kIdNone,     kIdVpminsq}},
    {Opcode::Maximum,            {kIdNone,    kIdNone,    kIdNone,     kIdVpmaxsq}},
    {Opcode::Absolute,           {kIdNone,    kIdNone,    kIdNone,     kIdVpabsq}},
    {Opcode::Floor,              {kIdNone,    kIdNone,    kIdNone,     kIdNone,     kIdVrndscaleps, kIdVrndscalepd}},
    {Opcode::CountOnes,          {kIdNone,    kIdNone,    kIdVpopcntd, kIdVpopcntq}},
    {Opcode::CountLeadingZeros,  {kIdNone,    kIdNone,    kIdVplzcntd, kIdVplzcntq}},
});

constexpr auto kShiftsByVector = std::to_array<Instructions>({
    {Opcode::ShiftLeft,          {kIdNone, kIdVpsllvw, kIdVpsllvd, kIdVpsllvq}},
    {Opcode::ShiftRight,         {kIdNone, kIdVpsravw, kIdVpsravd, kIdVpsravq}},
    {Opcode::ShiftRightUnsigned, {kIdNone, kIdVpsrlvw, kIdVpsrlvd, kIdVpsrlvq}},
    {Opcode::RotateRight,        {kIdNone, kIdNone,    kIdVprorvd, kIdVprorvq}},
});

constexpr ByType kBroadcasts{kIdVpbroadcastb, kIdVpbroadcastw, kIdVpbroadcastd, kIdVpbroadcastq, kIdVpbroadcastd, kIdVpbroadcastq};
constexpr ByType kEqualities{kIdVpcmpeqb,     kIdVpcmpeqw,     kIdVpcmpeqd,     kIdVpcmpeqq,     kIdVcmpps,       kIdVcmppd};
constexpr ByType kOrderings {kIdVpcmpgtb,     kIdVpcmpgtw,     kIdVpcmpgtd,     kIdVpcmpgtq,     kIdVcmpps,       kIdVcmppd};
constexpr ByType kBlends    {kIdVpblendmb,    kIdVpblendmw,    kIdVpblendmd,    kIdVpblendmq,    kIdVblendmps,    kIdVblendmpd};

// From the type of the row to that of the column.
constexpr auto kAvx2Conversions = std::to_array<ByType>({
    {kIdNone,    kIdVpmovsxbw, kIdVpmovsxbd,  kIdVpmovsxbq},
    {kIdNone,    kIdNone,      kIdVpmovsxwd,  kIdVpmovsxwq},
    {kIdNone,    kIdNone,      kIdNone,       kIdVpmovsxdq,  kIdVcvtdq2ps, kIdVcvtdq2pd},
    {},
    {kIdNone,    kIdNone,      kIdVcvttps2dq, kIdNone,       kIdNone,      kIdVcvtps2pd},
    {kIdNone,    kIdNone,      kIdVcvttpd2dq, kIdNone,       kIdVcvtpd2ps},
});

constexpr auto kAvx512Conversions = std::to_array<ByType>({
    {},
    {kIdVpmovwb},
    {kIdVpmovdb, kIdVpmovdw},
    {kIdVpmovqb, kIdVpmovqw,   kIdVpmovqd,    kIdNone,       kIdVcvtqq2ps, kIdVcvtqq2pd},
    {kIdNone,    kIdNone,      kIdNone,       kIdVcvttps2qq},
    {kIdNone,    kIdNone,      kIdNone,       kIdVcvttpd2qq},
});
// clang-format on

template <size_t Width>
constexpr auto kReversal = [] {
  std::array<uint8_t, kZmmSize> sources{};
  for (size_t i = 0; i < sources.size(); i++) {
    sources[i] = (i % kXmmSize) ^ (Width - 1);
  }
  return sources;
}();

size_t columnOf(BasicType type) {
  return sizeShiftOf(type) + (isFloating(kindOf(type)) ? 2 : 0);
}

uint32_t lookUp(std::span<const Instructions> table, Opcode opcode, BasicType type) {
  const auto row = std::ranges::find(table, opcode, &Instructions::opcode);
  return row == table.end() ? kIdNone : row->ids[columnOf(type)];
}

uint32_t newestOf(uint32_t avx2, uint32_t avx512) {
  return hasAvx512() && avx512 != kIdNone ? avx512 : avx2;
}

bool isRounding(Opcode opcode) {
  return opcode == Opcode::Floor || opcode == Opcode::Ceiling || opcode == Opcode::RoundToEven;
}

uint32_t instructionFor(Opcode opcode, BasicType type) {
  const Opcode row = isRounding(opcode) ? Opcode::Floor : opcode;
  return newestOf(lookUp(kAvx2, row, type), lookUp(kAvx512, row, type));
}

uint32_t conversionOf(BasicType from, BasicType to) {
  return newestOf(kAvx2Conversions[columnOf(from)][columnOf(to)], kAvx512Conversions[columnOf(from)][columnOf(to)]);
}

// The shortest form of the register that holds so many bytes.
x86::Vec vector(uint32_t size, Register reg) {
  const x86::Xmm xmm = floating(reg);
  if (size <= kXmmSize) {
    return xmm;
  }
  return size == kYmmSize ? x86::Vec(xmm.ymm()) : x86::Vec(xmm.zmm());
}

x86::Vec vector(Lanes lanes, Register reg) {
  return vector(lanes.size(), reg);
}

uint32_t moveOf(uint32_t size) {
  if (size >= kXmmSize) {
    return kIdVmovups;
  }
  return size == sizeof(int64_t) ? kIdVmovq : kIdVmovd;
}

x86::VCmpImm predicateOf(Relation relation) {
  if (relation == Relation::Equal) {
    return x86::VCmpImm::kEQ_OQ;
  }
  return relation == Relation::Greater ? x86::VCmpImm::kGT_OQ : x86::VCmpImm::kGE_OQ;
}

// AVX2 can only pack with saturation, and within each half of a register.
void halveLanes(x86::Assembler& out, Lanes lanes, const x86::Vec& result, const x86::Vec& a) {
  constexpr uint32_t kEvenParts = x86::shuffleImm(0, 0, 2, 0);
  if (lanes.type == BasicType::Long) {
    out.vpshufd(result, a, kEvenParts);
  } else {
    const uint32_t upperBits = sizeOf(lanes.type) * CHAR_BIT / 2;
    out.emit(instructionFor(Opcode::ShiftLeft, lanes.type), result, a, upperBits);
    out.emit(instructionFor(Opcode::ShiftRight, lanes.type), result, result, upperBits);
    out.emit(lanes.type == BasicType::Int ? kIdVpackssdw : kIdVpacksswb, result, result, result);
  }
  if (lanes.size() > kXmmSize) {
    out.vpermq(result.ymm(), result.ymm(), kEvenParts);
  }
}

}  // namespace

uint32_t Assembler::vectorSize() {
  if (hasAvx512()) {
    return kZmmSize;
  }
  return hasAvx2() ? kYmmSize : 0;
}

RegisterSet Assembler::vectorRegisters() {
  constexpr RegisterSet kUpperSixteen = ~RegisterSet{0} << (Register::kFirstFloating + x64::kXmmCount);
  return kFloatingRegisters | (hasAvx512() ? kUpperSixteen : 0);
}

bool Assembler::supportsVector(Opcode opcode, BasicType type) {
  return instructionFor(opcode, type) != kIdNone;
}

bool Assembler::shiftsByVector(BasicType type) {
  return sizeOf(type) >= sizeof(int32_t) || hasAvx512();
}

bool Assembler::convertsVector(BasicType from, BasicType to) {
  return conversionOf(from, to) != kIdNone ||
         (isInteger(kindOf(from)) && isInteger(kindOf(to)) && sizeOf(from) == 2 * sizeOf(to));
}

void Assembler::broadcast(Lanes lanes, Register to, Register from) {
  x86::Assembler& out = encoder_->out;
  const Kind kind = kindOf(lanes.type);
  if (!from.isFloating()) {
    out.emit(isWide(kind) ? kIdVmovq : kIdVmovd, floating(to), general(kind, from));
  }
  out.emit(kBroadcasts[columnOf(lanes.type)], vector(lanes, to), floating(from.isFloating() ? from : to));
}

void Assembler::loadVector(Lanes lanes, Register to, Address from) {
  const uint32_t size = lanes.size();
  const uint32_t instruction = size < sizeof(int32_t) ? kBroadcasts[std::countr_zero(size)] : moveOf(size);
  encoder_->out.emit(instruction, vector(lanes, to), memory(from, size));
}

void Assembler::storeVector(Lanes lanes, Address to, Register from) {
  const uint32_t size = lanes.size();
  if (size < sizeof(int32_t)) {
    encoder_->out.emit(size == 1 ? kIdVpextrb : kIdVpextrw, memory(to, size), floating(from), 0);
  } else {
    encoder_->out.emit(moveOf(size), memory(to, size), vector(lanes, from));
  }
}

void Assembler::unaryVector(Opcode opcode, Lanes lanes, Register result, Register a) {
  x86::Assembler& out = encoder_->out;
  const uint32_t instruction = instructionFor(opcode, lanes.type);
  if (isRounding(opcode)) {
    out.emit(instruction, vector(lanes, result), vector(lanes, a), asmjit::Imm(roundingOf(opcode)));
  } else if (opcode == Opcode::ReverseBytes) {
    const auto& sources = lanes.type == BasicType::Int ? kReversal<sizeof(int32_t)> : kReversal<sizeof(int64_t)>;
    move(Kind::Long, kScratchC, static_cast<int64_t>(addressOf(sources.data())));
    out.emit(instruction, vector(lanes, result), vector(lanes, a), memory(at(kScratchC, 0), vector(lanes, a).size()));
  } else {
    out.emit(instruction, vector(lanes, result), vector(lanes, a));
  }
}

void Assembler::binaryVector(Opcode opcode, Lanes lanes, Register result, Register a, Source b) {
  x86::Assembler& out = encoder_->out;
  const uint32_t instruction = instructionFor(opcode, lanes.type);
  if (!b.reg.exists()) {
    out.emit(instruction, vector(lanes, result), vector(lanes, a), b.immediate);
    return;
  }
  if (isBounding(opcode)) {
    std::swap(a, b.reg);
  }
  const uint32_t shift = lookUp(kShiftsByVector, opcode, lanes.type);
  out.emit(shift != kIdNone ? shift : instruction, vector(lanes, result), vector(lanes, a), vector(lanes, b.reg));
}

void Assembler::multiplyAddVector(Lanes lanes, Register result, Register a, Register b, Register c) {
  x86::Assembler& out = encoder_->out;
  const Register sum = result == a || result == b ? kFloatingScratch : result;
  if (sum != c) {
    out.vmovaps(vector(lanes, sum), vector(lanes, c));
  }
  out.emit(instructionFor(Opcode::MultiplyAdd, lanes.type), vector(lanes, sum), vector(lanes, a), vector(lanes, b));
  if (sum != result) {
    out.vmovaps(vector(lanes, result), vector(lanes, sum));
  }
}

void Assembler::convertVector(Lanes lanes, BasicType to, Register result, Register a) {
  if (const uint32_t instruction = conversionOf(lanes.type, to); instruction != kIdNone) {
    encoder_->out.emit(instruction, vector(lanes.count * sizeOf(to), result), vector(lanes, a));
  } else {
    halveLanes(encoder_->out, lanes, vector(lanes, result), vector(lanes, a));
  }
}

void Assembler::selectVector(Lanes lanes, Relation relation, Register a, Register b, Register result, Register x,
                             Register y) {
  x86::Assembler& out = encoder_->out;
  const size_t column = columnOf(lanes.type);
  const uint32_t compare = (relation == Relation::Equal ? kEqualities : kOrderings)[column];
  const x86::Reg mask = hasAvx512() ? x86::Reg(x86::k1) : x86::Reg(vector(lanes, kFloatingScratch));
  if (isFloating(kindOf(lanes.type))) {
    out.emit(compare, mask, vector(lanes, a), vector(lanes, b), asmjit::Imm(predicateOf(relation)));
  } else {
    out.emit(compare, mask, vector(lanes, a), vector(lanes, b));
  }
  if (hasAvx512()) {
    out.k(x86::k1).emit(kBlends[column], vector(lanes, result), vector(lanes, y), vector(lanes, x));
  } else {
    out.emit(kIdVpblendvb, vector(lanes, result), vector(lanes, y), vector(lanes, x), mask);
  }
}

void Assembler::extractVector(Register result, Register a, uint32_t offset) {
  x86::Assembler& out = encoder_->out;
  if (offset < kXmmSize) {
    out.vpsrldq(floating(result), floating(a), offset);
  } else if (hasAvx512()) {
    const uint32_t size = offset < kYmmSize ? kYmmSize : kZmmSize;
    out.valignq(vector(size, result), vector(size, a), vector(size, a), offset / sizeof(int64_t));
  } else {
    out.vextracti128(floating(result), floating(a).ymm(), 1);
  }
}

// SSE instructions are slow while the upper halves are in use.
void Assembler::endVectors() {
  encoder_->out.vzeroupper();
}

}  // namespace shunt::jit
