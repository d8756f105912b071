// Moves, loads, stores, atomics and barriers. docs/aarch64.md has the ordering rules.

#include <sys/auxv.h>

#include "jit/arm64/encoder.h"

namespace shunt::jit {
namespace {

using a64::Inst;

bool hasLseAtomics() {
  return (getauxval(AT_HWCAP) & HWCAP_ATOMICS) != 0;
}

uint32_t bySize(BasicType type, uint32_t byte, uint32_t half, uint32_t whole) {
  if (sizeOf(type) == sizeof(int8_t)) {
    return byte;
  }
  return sizeOf(type) == sizeof(int16_t) ? half : whole;
}

bool needsSignExtension(BasicType type) {
  return type == BasicType::Byte || type == BasicType::Short;
}

// Without LSE: loads the old value into kValueTemporary, and stores what `update` gives unless the place has changed.
template <typename Update>
void updateExclusively(a64::Assembler& out, Kind kind, const a64::Mem& place, Update update) {
  const asmjit::Label retry = out.newLabel();
  out.bind(retry);
  out.ldaxr(general(kind, kValueTemporary), place);
  const a64::Gp value = update(general(kind, kValueTemporary));
  // The status is a W register, but asmjit wants it as wide as the value.
  out.stlxr(general(kind, kOffsetTemporary), value, place);
  out.cbnz(general(Kind::Int, kOffsetTemporary), retry);
}

}  // namespace

void Assembler::move(Kind kind, Register to, Source from) {
  a64::Assembler& out = encoder_->begin();
  if (from.reg == to) {
    return;
  }
  if (from.reg.exists() && (to.isFloating() || from.reg.isFloating())) {
    out.emit(Inst::kIdFmov_v, operandOf(kind, to), operandOf(kind, from.reg));
  } else if (to.isFloating()) {
    out.fmov(floating(kind, to), encoder_->inGeneral(kind, from, kValueTemporary));
  } else if (from.reg.exists()) {
    out.mov(general(kind, to), general(kind, from.reg));
  } else {
    out.mov(general(kind, to), unsignedValue(kind, from.immediate));
  }
}

void Assembler::load(BasicType type, Register to, Address from, MemoryOrder order) {
  a64::Assembler& out = encoder_->begin();
  const Kind kind = kindOf(type);
  if (order == MemoryOrder::Plain) {
    const uint32_t instruction = needsSignExtension(type) ? bySize(type, Inst::kIdLdrsb, Inst::kIdLdrsh, Inst::kIdNone)
                                                          : bySize(type, Inst::kIdLdrb, Inst::kIdLdrh, Inst::kIdLdr);
    out.emit(to.isFloating() ? uint32_t{Inst::kIdLdr_v} : instruction, operandOf(kind, to),
             encoder_->memory(from, sizeOf(type)));
    return;
  }
  const Register bits = to.isFloating() ? kValueTemporary : to;
  out.emit(bySize(type, Inst::kIdLdarb, Inst::kIdLdarh, Inst::kIdLdar), general(kind, bits),
           encoder_->bareMemory(from));
  if (needsSignExtension(type)) {
    convert(kind, type, to, bits);
  } else {
    move(kind, to, bits);
  }
}

// An ldar cannot pass an earlier stlr, so a volatile store needs no barrier after it.
void Assembler::store(BasicType type, Address to, Source from, MemoryOrder order) {
  a64::Assembler& out = encoder_->begin();
  const Kind kind = kindOf(type);
  if (order == MemoryOrder::Plain && from.reg.exists() && from.reg.isFloating()) {
    out.str(floating(kind, from.reg), encoder_->memory(to, sizeOf(type)));
    return;
  }
  const a64::Gp bits = encoder_->inGeneral(kind, from, kValueTemporary);
  if (order == MemoryOrder::Plain) {
    out.emit(bySize(type, Inst::kIdStrb, Inst::kIdStrh, Inst::kIdStr), bits, encoder_->memory(to, sizeOf(type)));
  } else {
    out.emit(bySize(type, Inst::kIdStlrb, Inst::kIdStlrh, Inst::kIdStlr), bits, encoder_->bareMemory(to));
  }
}

void Assembler::loadAddress(Register to, Address address) {
  encoder_->begin();
  encoder_->computeAddress(to, address);
}

// Leaves the flags as a comparison of the old value with the expected one sets them.
void Assembler::compareAndExchange(Kind kind, Address address, Register expected, Register value) {
  a64::Assembler& out = encoder_->begin();
  const a64::Mem place = encoder_->bareMemory(address);
  const a64::Gp old = general(kind, kValueTemporary);
  if (hasLseAtomics()) {
    out.mov(old, general(kind, expected));
    out.casal(old, general(kind, value), place);
    out.cmp(old, general(kind, expected));
  } else {
    const asmjit::Label done = out.newLabel();
    updateExclusively(out, kind, place, [&](const a64::Gp& seen) {
      out.cmp(seen, general(kind, expected));
      out.b(CondCode::kNE, done);
      return general(kind, value);
    });
    out.bind(done);
  }
  out.mov(general(kind, kScratchA), old);
}

void Assembler::compareAndSwap(Kind kind, Address address, Register expected, Register value, Label onFailure) {
  compareAndExchange(kind, address, expected, value);
  encoder_->branchIf(CondCode::kNE, onFailure);
}

void Assembler::exchange(Kind kind, Address address, Register value) {
  a64::Assembler& out = encoder_->begin();
  const a64::Mem place = encoder_->bareMemory(address);
  if (hasLseAtomics()) {
    out.swpal(general(kind, value), general(kind, kScratchA), place);
    return;
  }
  updateExclusively(out, kind, place, [&](const a64::Gp& /*seen*/) { return general(kind, value); });
  move(kind, kScratchA, kValueTemporary);
}

void Assembler::fetchAndAdd(Kind kind, Address address, Register value) {
  a64::Assembler& out = encoder_->begin();
  const a64::Mem place = encoder_->bareMemory(address);
  if (hasLseAtomics()) {
    out.ldaddal(general(kind, value), general(kind, kScratchA), place);
    return;
  }
  updateExclusively(out, kind, place, [&](const a64::Gp& seen) {
    out.add(seen, seen, general(kind, value));
    return seen;
  });
  out.sub(general(kind, kScratchA), general(kind, kValueTemporary), general(kind, value));
}

void Assembler::fence(MemoryOrder order) {
  if (order != MemoryOrder::Plain) {
    encoder_->begin().dmb(order == MemoryOrder::Acquire ? a64::Predicate::DB::kISHLD : a64::Predicate::DB::kISH);
  }
}

}  // namespace shunt::jit
