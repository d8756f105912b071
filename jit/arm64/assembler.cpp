// Labels, branches, calls and frames.

#include <utility>

#include "jit/arm64/encoder.h"
#include "runtime/support/fatal.h"

namespace shunt::jit {
namespace {

// `b` and `bl`, with a displacement of 0 until they are linked.
constexpr uint32_t kJumpOpcode = 0x1400'0000;
constexpr uint32_t kCallOpcode = 0x9400'0000;

constexpr a64::GpX kLinkRegister = a64::x30;

CondCode conditionOf(Relation relation) {
  using enum CondCode;
  constexpr std::array kConditions{kEQ, kNE, kLT, kGE, kGT, kLE, kLO, kHS, kHI, kLS};
  return kConditions[static_cast<size_t>(relation)];
}

// After fcmp, the relation holds under either of two conditions. Mostly they are the same.
std::pair<CondCode, CondCode> floatingConditionsOf(Relation relation, bool whenUnordered) {
  using enum CondCode;
  constexpr auto kOrdered = std::to_array<std::pair<CondCode, CondCode>>(
      {{kEQ, kEQ}, {kMI, kGT}, {kMI, kMI}, {kGE, kGE}, {kGT, kGT}, {kLS, kLS}});
  constexpr auto kOrUnordered = std::to_array<std::pair<CondCode, CondCode>>(
      {{kEQ, kVS}, {kNE, kNE}, {kLT, kLT}, {kPL, kPL}, {kHI, kHI}, {kLE, kLE}});
  return (whenUnordered ? kOrUnordered : kOrdered).at(static_cast<size_t>(relation));
}

}  // namespace

Assembler::Assembler() : encoder_(std::make_unique<Encoder>()) {}
Assembler::~Assembler() = default;

Label Assembler::newLabel() {
  return {encoder_->out.newLabel().id()};
}

void Assembler::bind(Label label) {
  if (const auto standIn = encoder_->standIns.extract(label.id)) {
    encoder_->out.bind(standIn.mapped());
  }
  encoder_->out.bind(labelOf(label));
}

void Assembler::align(uint32_t bytes) {
  encoder_->begin().align(asmjit::AlignMode::kCode, bytes);
}

uint32_t Assembler::offset() const {
  return encoder_->out.offset();
}

uint32_t Assembler::offsetOf(Label label) const {
  return encoder_->code.labelOffset(labelOf(label));
}

MachineCode Assembler::finish() {
  if (encoder_->code.hasUnresolvedLinks() || !encoder_->code.relocEntries().empty()) {
    fatal("compiled code refers to a label that is not bound");
  }
  return {.bytes = {encoder_->out.bufferData(), encoder_->out.bufferPtr()},
          .links = std::move(encoder_->links),
          .dataOffset = offset()};
}

void Assembler::branch(Kind kind, Relation relation, Register a, Source b, Label target, bool whenUnordered) {
  encoder_->begin();
  const bool testsEquality = relation == Relation::Equal || relation == Relation::NotEqual;
  if (isFloating(kind)) {
    const auto [first, second] = floatingConditionsOf(relation, whenUnordered);
    encoder_->compareFloating(kind, a, b.reg);
    encoder_->branchIf(first, target);
    if (second != first) {
      encoder_->branchIf(second, target);
    }
  } else if (testsBits(relation)) {
    encoder_->out.tst(general(kind, a), encoder_->inGeneral(kind, b, kValueTemporary));
    encoder_->branchIf(relation == Relation::NoCommonBit ? CondCode::kEQ : CondCode::kNE, target);
  } else if (testsEquality && !b.reg.exists() && b.immediate == 0) {
    const a64::Gp tested = general(kind, a);
    encoder_->branchIf(conditionOf(relation), target, &tested);
  } else if (b.reg == kStackPointer) {
    // Only the first operand can be the stack pointer.
    encoder_->compareIntegers(kind, b.reg, a);
    encoder_->branchIf(conditionOf(mirrored(relation)), target);
  } else {
    encoder_->compareIntegers(kind, a, b);
    encoder_->branchIf(conditionOf(relation), target);
  }
}

void Assembler::branch(BasicType type, Relation relation, Address a, Source b, Label target) {
  load(type, kValueTemporary, a);
  branch(kindOf(type), relation, kValueTemporary, b, target);
}

// An address that depends on a load orders the two loads, and costs less than a barrier.
void Assembler::branchIfSet(Address flag, Register loaded, Label target) {
  encoder_->begin().eor(general(Kind::Int, kScratchA), general(Kind::Int, loaded), general(Kind::Int, loaded));
  flag.index = kScratchA;
  branch(BasicType::Boolean, Relation::NotEqual, flag, 0, target);
}

void Assembler::select(Kind kind, Relation relation, Register a, Source b, Kind resultKind, Register result, Register x,
                       Register y) {
  a64::Assembler& out = encoder_->begin();
  encoder_->compareIntegers(kind, a, b);
  out.csel(general(resultKind, result), general(resultKind, x), general(resultKind, y), conditionOf(relation));
}

void Assembler::countDown(Address counter, Label target) {
  a64::Assembler& out = encoder_->begin();
  const a64::Mem place = encoder_->memory(counter, sizeof(int32_t));
  const a64::Gp count = general(Kind::Int, kValueTemporary);
  out.ldr(count, place);
  out.subs(count, count, 1);
  out.str(count, place);
  encoder_->branchIf(CondCode::kLT, target);
}

// The table is a row of jumps.
void Assembler::jumpByTable(Register index, std::span<const Label> targets) {
  a64::Assembler& out = encoder_->begin();
  const asmjit::Label table = out.newLabel();
  const a64::Gp entry = general(Kind::Long, kAddressTemporary);
  out.adr(entry, table);
  out.add(entry, entry, general(Kind::Long, index), asmjit::arm::lsl(std::countr_zero(kInstructionSize)));
  out.br(entry);
  out.bind(table);
  for (const Label target : targets) {
    out.b(labelOf(target));
  }
}

void Assembler::jump(Label target) {
  encoder_->begin().b(labelOf(target));
}

void Assembler::jump(Register target) {
  encoder_->begin().br(a64::x(target.code));
}

void Assembler::jump(const CodeTarget& target) {
  encoder_->begin();
  encoder_->link(kJumpOpcode, target);
}

// A conditional branch would not reach, and must not change under a running thread.
void Assembler::jumpIfEqual(Register a, int32_t b, const CodeTarget& target) {
  a64::Assembler& out = encoder_->begin();
  const asmjit::Label differs = out.newLabel();
  encoder_->compareIntegers(Kind::Int, a, b);
  out.b(CondCode::kNE, differs);
  encoder_->link(kJumpOpcode, target);
  out.bind(differs);
}

void Assembler::call(Register target) {
  encoder_->begin().blr(a64::x(target.code));
}

void Assembler::call(const CodeTarget& target) {
  encoder_->begin();
  encoder_->link(kCallOpcode, target);
}

void Assembler::trap() {
  encoder_->begin().udf(0);
}

void Assembler::enterFrame(int32_t size) {
  a64::Assembler& out = encoder_->begin();
  encoder_->addImmediate(Kind::Long, kStackPointer, kStackPointer, -size);
  out.str(kLinkRegister, encoder_->memory(at(kStackPointer, size - kWordSize), kWordSize));
}

void Assembler::leaveFrame(int32_t size) {
  a64::Assembler& out = encoder_->begin();
  out.ldr(kLinkRegister, encoder_->memory(at(kStackPointer, size - kWordSize), kWordSize));
  encoder_->addImmediate(Kind::Long, kStackPointer, kStackPointer, size);
}

void Assembler::ret() {
  encoder_->begin().ret(kLinkRegister);
}

}  // namespace shunt::jit
