#include "jit/arm64/encoder.h"

#include <fmt/core.h>

#include "runtime/support/fatal.h"

namespace shunt::jit {
namespace {

constexpr size_t kConditionalBranchRange = kMiB;
// How long a branch waits for its label. The rest of its range is room for the veneers and for one jump table.
constexpr size_t kVeneerInterval = kConditionalBranchRange / 4;

constexpr int64_t kImmediateLimit = 1 << 12;
constexpr int32_t kUnscaledOffsetLimit = 1 << 8;

// Twelve bits, which may be shifted left by twelve.
bool fitsAddition(int64_t value) {
  const int64_t field = value % kImmediateLimit == 0 ? value / kImmediateLimit : value;
  return field >= 0 && field < kImmediateLimit;
}

bool fitsNegated(int64_t value) {
  return value != INT64_MIN && fitsAddition(-value);
}

bool fitsAccess(int32_t offset, int32_t size) {
  const bool fitsUnscaled = offset >= -kUnscaledOffsetLimit && offset < kUnscaledOffsetLimit;
  return fitsUnscaled || (offset >= 0 && offset % size == 0 && offset / size < kImmediateLimit);
}

}  // namespace

Assembler::Encoder::Encoder() {
  code.init(asmjit::Environment(asmjit::Arch::kAArch64));
  code.setErrorHandler(this);
  code.attach(&out);
}

void Assembler::Encoder::handleError(asmjit::Error /*error*/, const char* message, asmjit::BaseEmitter* /*origin*/) {
  fatal(fmt::format("the compiler asked for an instruction that cannot be encoded: {}", message));
}

a64::Assembler& Assembler::Encoder::begin() {
  if (out.offset() >= veneerDeadline) {
    placeVeneers();
  }
  return out;
}

a64::Gp Assembler::Encoder::inGeneral(Kind kind, Source source, Register temporary) {
  const a64::Gp copy = general(kind, temporary);
  if (!source.reg.exists()) {
    if (unsignedValue(kind, source.immediate) == 0) {
      return zero(kind);
    }
    out.mov(copy, unsignedValue(kind, source.immediate));
  } else if (source.reg.isFloating()) {
    out.fmov(copy, floating(kind, source.reg));
  } else if (source.reg == kStackPointer) {
    out.mov(copy, a64::sp);
  } else {
    return general(kind, source.reg);
  }
  return copy;
}

void Assembler::Encoder::addImmediate(Kind kind, Register result, Register a, int64_t b) {
  const int64_t value = signedValue(kind, b);
  if (fitsAddition(value)) {
    out.add(general(kind, result), general(kind, a), value);
  } else if (fitsNegated(value)) {
    out.sub(general(kind, result), general(kind, a), -value);
  } else {
    out.add(general(kind, result), general(kind, a), inGeneral(kind, value, kOffsetTemporary));
  }
}

void Assembler::Encoder::compareIntegers(Kind kind, Register a, Source b) {
  const int64_t value = signedValue(kind, b.immediate);
  if (!b.reg.exists() && fitsAddition(value)) {
    out.cmp(general(kind, a), value);
  } else if (!b.reg.exists() && fitsNegated(value)) {
    out.cmn(general(kind, a), -value);
  } else {
    out.cmp(general(kind, a), inGeneral(kind, b, kOffsetTemporary));
  }
}

void Assembler::Encoder::compareFloating(Kind kind, Register a, Register b) {
  out.fcmp(floating(kind, a), floating(kind, b));
}

void Assembler::Encoder::computeAddress(Register to, Address address) {
  const a64::GpX result = a64::x(to.code);
  if (!address.index.exists() && !address.base.exists()) {
    out.mov(result, int64_t{address.offset});
  } else if (!address.index.exists()) {
    addImmediate(Kind::Long, to, address.base, address.offset);
  } else {
    const a64::GpX index = a64::x(address.index.code);
    if (address.base.exists()) {
      out.add(result, a64::x(address.base.code), index, asmjit::arm::lsl(address.shift));
    } else {
      out.lsl(result, index, address.shift);
    }
    if (address.offset != 0) {
      addImmediate(Kind::Long, to, to, address.offset);
    }
  }
}

a64::Mem Assembler::Encoder::memory(Address address, uint32_t size) {
  if (!address.base.exists() && address.shift == 0) {
    std::swap(address.base, address.index);
  }
  if (!address.base.exists() && !address.index.exists()) {
    return bareMemory(address);
  }
  const bool indexFits = address.shift == 0 || 1U << address.shift == size;
  if (address.base.exists() && address.index.exists() && address.offset == 0 && indexFits) {
    return a64::ptr(a64::x(address.base.code), a64::x(address.index.code), asmjit::arm::lsl(address.shift));
  }
  const int32_t offset = std::exchange(address.offset, 0);
  const a64::GpX base = a64::x(bareMemory(address).baseId());
  if (fitsAccess(offset, static_cast<int32_t>(size))) {
    return a64::ptr(base, offset);
  }
  return a64::ptr(base, inGeneral(Kind::Long, offset, kOffsetTemporary));
}

a64::Mem Assembler::Encoder::bareMemory(Address address) {
  if (address.base.exists() && !address.index.exists() && address.offset == 0) {
    return a64::ptr(a64::x(address.base.code));
  }
  computeAddress(kAddressTemporary, address);
  return a64::ptr(a64::x(kAddressTemporary.code));
}

void Assembler::Encoder::branchIf(CondCode condition, Label target, const a64::Gp* tested) {
  const auto emit = [&](CondCode when, const asmjit::Label& to) {
    if (tested != nullptr) {
      out.emit(when == CondCode::kEQ ? a64::Inst::kIdCbz : a64::Inst::kIdCbnz, *tested, to);
    } else {
      out.b(when, to);
    }
  };
  if (!code.isLabelBound(target.id)) {
    const auto [standIn, isNew] = standIns.try_emplace(target.id);
    if (isNew) {
      standIn->second = out.newLabel();
    }
    veneerDeadline = std::min(veneerDeadline, out.offset() + kVeneerInterval);
    emit(condition, standIn->second);
  } else if (out.offset() - code.labelOffset(target.id) <= kConditionalBranchRange) {
    emit(condition, labelOf(target));
  } else {
    const asmjit::Label notTaken = out.newLabel();
    emit(asmjit::arm::negateCond(condition), notTaken);
    out.b(labelOf(target));
    out.bind(notTaken);
  }
}

void Assembler::Encoder::placeVeneers() {
  veneerDeadline = SIZE_MAX;
  if (standIns.empty()) {
    return;
  }
  const asmjit::Label end = out.newLabel();
  out.b(end);
  for (const auto& [target, standIn] : std::exchange(standIns, {})) {
    out.bind(standIn);
    out.b(labelOf({target}));
  }
  out.bind(end);
}

void Assembler::Encoder::link(uint32_t opcode, const CodeTarget& target) {
  out.embedUInt32(opcode);
  links.push_back({.end = static_cast<uint32_t>(out.offset()), .target = target});
}

}  // namespace shunt::jit
