#include <fmt/core.h>

#include <atomic>
#include <utility>

#include "jit/x64/encoder.h"
#include "runtime/support/fatal.h"

namespace shunt::jit {
namespace {

constexpr uint8_t kCallOpcode = 0xE8;
constexpr uint8_t kJumpOpcode = 0xE9;
constexpr uint8_t kEscapeOpcode = 0x0F;
constexpr uint8_t kJumpIfEqualOpcode = 0x84;
// A displacement that may change lies within one aligned word, which a CPU fetches at once.
constexpr uint32_t kPatchUnit = sizeof(uint64_t);

asmjit::Operand narrowed(BasicType type, Source source) {
  const bool isRegister = source.reg.exists();
  switch (sizeOf(type)) {
    case sizeof(int8_t):
      return isRegister ? asmjit::Operand(x86::gpb(source.reg.code))
                        : asmjit::Imm(static_cast<int8_t>(source.immediate));
    case sizeof(int16_t):
      return isRegister ? asmjit::Operand(x86::gpw(source.reg.code))
                        : asmjit::Imm(static_cast<int16_t>(source.immediate));
    default:
      return operandOf(kindOf(type), source);
  }
}

x86::CondCode conditionOf(Relation relation) {
  using enum x86::CondCode;
  constexpr std::array kConditions{kE, kNE, kL, kGE, kG, kLE, kB, kAE, kA, kBE, kE, kNE};
  return kConditions[static_cast<size_t>(relation)];
}

asmjit::Label labelOf(Label label) {
  return asmjit::Label(label.id);
}

// After a floating-point comparison, unordered operands look equal and below, and set the parity flag.
void branchOnFloating(x86::Assembler& out, Relation relation, bool whenUnordered, const asmjit::Label& target) {
  const bool isStrict = relation == Relation::Less || relation == Relation::Greater;
  if (relation == Relation::Equal && !whenUnordered) {
    const asmjit::Label unordered = out.newLabel();
    out.short_().jp(unordered);
    out.je(target);
    out.bind(unordered);
  } else if (relation == Relation::Equal || relation == Relation::NotEqual) {
    out.j(conditionOf(relation), target);
    if (relation == Relation::NotEqual && whenUnordered) {
      out.jp(target);
    }
  } else if (whenUnordered) {
    out.j(isStrict ? x86::CondCode::kB : x86::CondCode::kBE, target);
  } else {
    out.j(isStrict ? x86::CondCode::kA : x86::CondCode::kAE, target);
  }
}

}  // namespace

Assembler::Encoder::Encoder() {
  code.init(asmjit::Environment::host());
  code.setErrorHandler(this);
  code.attach(&out);
  out.addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign);
}

void Assembler::Encoder::handleError(asmjit::Error /*error*/, const char* message, asmjit::BaseEmitter* /*origin*/) {
  fatal(fmt::format("the compiler asked for an instruction that cannot be encoded: {}", message));
}

x86::Mem Assembler::Encoder::constant(int64_t bits) {
  const auto [entry, isNew] = constants.try_emplace(bits);
  if (isNew) {
    entry->second = out.newLabel();
  }
  return x86::ptr(entry->second);
}

asmjit::Label Assembler::Encoder::outOfLine(std::function<void()> write) {
  return rarePaths.emplace_back(out.newLabel(), std::move(write)).first;
}

void Assembler::Encoder::padForPatch(size_t distance) {
  const uint32_t start = (out.offset() + distance) % kPatchUnit;
  if (start + sizeof(int32_t) > kPatchUnit) {
    constexpr std::array<std::string_view, 3> kNops{"\x90", "\x66\x90", std::string_view("\x0F\x1F\x00", 3)};
    const std::string_view nop = kNops[kPatchUnit - start - 1];
    out.embed(nop.data(), nop.size());
  }
}

void Assembler::Encoder::link(std::initializer_list<uint8_t> opcode, const CodeTarget& target) {
  if (target.mayChange) {
    padForPatch(opcode.size());
  }
  out.embed(opcode.begin(), opcode.size());
  out.embedInt32(0);
  links.push_back({.end = static_cast<uint32_t>(out.offset()), .target = target});
}

void Assembler::Encoder::compareIntegers(Kind kind, Register a, Source b) {
  if (!b.reg.exists() && b.immediate == 0) {
    out.test(general(kind, a), general(kind, a));
  } else {
    out.emit(x86::Inst::kIdCmp, general(kind, a), operandOf(kind, b));
  }
}

void Assembler::Encoder::compareFloating(Kind kind, Register a, Register b) {
  out.emit(isWide(kind) ? x86::Inst::kIdUcomisd : x86::Inst::kIdUcomiss, floating(a), floating(b));
}

Assembler::Assembler() : encoder_(std::make_unique<Encoder>()) {}
Assembler::~Assembler() = default;

bool Assembler::fitsImmediate(int64_t value) {
  return std::in_range<int32_t>(value);
}

void Assembler::retarget(uintptr_t end, uint8_t* writableEnd, uintptr_t target) {
  const auto displacement = static_cast<int32_t>(target - end);
  uint8_t* field = writableEnd - sizeof(displacement);
  const size_t start = addressOf(field) % kPatchUnit;
  if (start + sizeof(displacement) > kPatchUnit) {
    std::memcpy(field, &displacement, sizeof(displacement));
    return;
  }
  const std::atomic_ref word(*reinterpret_cast<uint64_t*>(field - start));
  uint64_t bytes = word.load(std::memory_order_relaxed);
  std::memcpy(reinterpret_cast<uint8_t*>(&bytes) + start, &displacement, sizeof(displacement));
  word.store(bytes, std::memory_order_release);
}

// Instruction fetch is coherent with stores, through any mapping.
void Assembler::flush(uintptr_t /*begin*/, size_t /*size*/) {}

Label Assembler::newLabel() {
  return {encoder_->out.newLabel().id()};
}

void Assembler::bind(Label label) {
  encoder_->out.bind(labelOf(label));
}

void Assembler::align(uint32_t bytes) {
  encoder_->out.align(asmjit::AlignMode::kCode, bytes);
}

uint32_t Assembler::offset() const {
  return encoder_->out.offset();
}

uint32_t Assembler::offsetOf(Label label) const {
  return encoder_->code.labelOffset(labelOf(label));
}

MachineCode Assembler::finish() {
  x86::Assembler& out = encoder_->out;
  for (const auto& [label, write] : encoder_->rarePaths) {
    out.bind(label);
    write();
  }
  const uint32_t dataOffset = offset();
  out.align(asmjit::AlignMode::kData, sizeof(int64_t));
  for (const auto& [bits, label] : encoder_->constants) {
    out.bind(label);
    out.embedInt64(bits);
  }
  for (const Encoder::JumpTable& table : encoder_->tables) {
    out.bind(table.start);
    const uint32_t start = offset();
    for (const Label target : table.targets) {
      out.embedInt32(static_cast<int32_t>(offsetOf(target) - start));
    }
  }
  if (encoder_->code.hasUnresolvedLinks() || !encoder_->code.relocEntries().empty()) {
    fatal("compiled code refers to a label that is not bound");
  }
  return {.bytes = {out.bufferData(), out.bufferPtr()}, .links = std::move(encoder_->links), .dataOffset = dataOffset};
}

void Assembler::move(Kind kind, Register to, Source from) {
  x86::Assembler& out = encoder_->out;
  const uint32_t acrossBanks = isWide(kind) ? x86::Inst::kIdMovq : x86::Inst::kIdMovd;
  if (from.reg == to) {
    return;
  }
  if (!from.reg.exists()) {
    const int64_t bits = isWide(kind) ? from.immediate : static_cast<uint32_t>(from.immediate);
    if (to.isFloating()) {
      bits == 0 ? out.xorps(floating(to), floating(to)) : out.movsd(floating(to), encoder_->constant(bits));
    } else if (bits == 0) {
      out.xor_(x86::gpd(to.code), x86::gpd(to.code));
    } else {
      out.mov(general(std::in_range<uint32_t>(bits) ? Kind::Int : Kind::Long, to), bits);
    }
  } else if (to.isFloating() && from.reg.isFloating()) {
    out.movaps(floating(to), floating(from.reg));
  } else if (to.isFloating()) {
    out.emit(acrossBanks, floating(to), general(kind, from.reg));
  } else if (from.reg.isFloating()) {
    out.emit(acrossBanks, general(kind, to), floating(from.reg));
  } else {
    out.mov(general(kind, to), general(kind, from.reg));
  }
}

// Every load acquires and every store releases.
void Assembler::load(BasicType type, Register to, Address from, MemoryOrder /*order*/) {
  x86::Assembler& out = encoder_->out;
  const x86::Mem source = memory(from, sizeOf(type));
  if (to.isFloating()) {
    out.emit(isWide(kindOf(type)) ? x86::Inst::kIdMovsd : x86::Inst::kIdMovss, floating(to), source);
  } else if (type == BasicType::Byte || type == BasicType::Short) {
    out.movsx(x86::gpd(to.code), source);
  } else if (type == BasicType::Boolean || type == BasicType::Char) {
    out.movzx(x86::gpd(to.code), source);
  } else {
    out.mov(general(kindOf(type), to), source);
  }
}

void Assembler::store(BasicType type, Address to, Source from, MemoryOrder order) {
  x86::Assembler& out = encoder_->out;
  const x86::Mem target = memory(to, sizeOf(type));
  if (from.reg.exists() && from.reg.isFloating()) {
    out.emit(isWide(kindOf(type)) ? x86::Inst::kIdMovsd : x86::Inst::kIdMovss, target, floating(from.reg));
  } else {
    out.emit(x86::Inst::kIdMov, target, narrowed(type, from));
  }
  fence(order);
}

void Assembler::loadAddress(Register to, Address address) {
  encoder_->out.lea(x86::gpq(to.code), memory(address, 0));
}

void Assembler::compareAndExchange(Kind kind, Address address, Register expected, Register value) {
  move(kind, kScratchA, expected);
  encoder_->out.lock().cmpxchg(memory(address, kind), general(kind, value), general(kind, kScratchA));
}

void Assembler::compareAndSwap(Kind kind, Address address, Register expected, Register value, Label onFailure) {
  compareAndExchange(kind, address, expected, value);
  encoder_->out.jne(labelOf(onFailure));
}

void Assembler::exchange(Kind kind, Address address, Register value) {
  move(kind, kScratchA, value);
  encoder_->out.xchg(memory(address, kind), general(kind, kScratchA));
}

void Assembler::fetchAndAdd(Kind kind, Address address, Register value) {
  move(kind, kScratchA, value);
  encoder_->out.lock().xadd(memory(address, kind), general(kind, kScratchA));
}

void Assembler::fence(MemoryOrder order) {
  // A locked instruction is cheaper than mfence. This one changes nothing, in a word that no load waits for.
  constexpr int32_t kUnusedWord = -64;
  if (order == MemoryOrder::Volatile) {
    encoder_->out.lock().add(x86::dword_ptr(x86::rsp, kUnusedWord), 0);
  }
}

void Assembler::branch(Kind kind, Relation relation, Register a, Source b, Label target, bool whenUnordered) {
  if (testsBits(relation)) {
    encoder_->out.emit(x86::Inst::kIdTest, general(kind, a), operandOf(kind, b));
    encoder_->out.j(conditionOf(relation), labelOf(target));
    return;
  }
  if (!isFloating(kind)) {
    encoder_->compareIntegers(kind, a, b);
    encoder_->out.j(conditionOf(relation), labelOf(target));
    return;
  }
  const bool asksForLess = relation == Relation::Less || relation == Relation::LessOrEqual;
  if (asksForLess != whenUnordered) {
    std::swap(a, b.reg);
  }
  encoder_->compareFloating(kind, a, b.reg);
  branchOnFloating(encoder_->out, relation, whenUnordered, labelOf(target));
}

void Assembler::branch(BasicType type, Relation relation, Address a, Source b, Label target) {
  encoder_->out.emit(x86::Inst::kIdCmp, memory(a, sizeOf(type)), narrowed(type, b));
  encoder_->out.j(conditionOf(relation), labelOf(target));
}

void Assembler::branchIfSet(Address flag, Register /*loaded*/, Label target) {
  branch(BasicType::Boolean, Relation::NotEqual, flag, 0, target);
}

void Assembler::select(Kind kind, Relation relation, Register a, Source b, Kind resultKind, Register result, Register x,
                       Register y) {
  if (result == x) {
    std::swap(x, y);
    relation = negated(relation);
  }
  encoder_->compareIntegers(kind, a, b);
  move(resultKind, result, y);
  encoder_->out.cmov(conditionOf(relation), general(resultKind, result), general(resultKind, x));
}

void Assembler::countDown(Address counter, Label target) {
  encoder_->out.sub(memory(counter, Kind::Int), 1);
  encoder_->out.jl(labelOf(target));
}

void Assembler::jumpByTable(Register index, std::span<const Label> targets) {
  x86::Assembler& out = encoder_->out;
  const asmjit::Label table = out.newLabel();
  out.lea(x86::rdx, x86::ptr(table));
  out.movsxd(x86::rcx, x86::dword_ptr(x86::rdx, x86::gpq(index.code), sizeShiftOf(BasicType::Int)));
  out.add(x86::rcx, x86::rdx);
  out.jmp(x86::rcx);
  encoder_->tables.push_back({.start = table, .targets = {targets.begin(), targets.end()}});
}

void Assembler::jump(Label target) {
  encoder_->out.jmp(labelOf(target));
}

void Assembler::jump(Register target) {
  encoder_->out.jmp(x86::gpq(target.code));
}

void Assembler::jump(const CodeTarget& target) {
  encoder_->link({kJumpOpcode}, target);
}

void Assembler::jumpIfEqual(Register a, int32_t b, const CodeTarget& target) {
  // Padding goes in front, so that the CPU can fuse the pair.
  constexpr size_t kCompareAndOpcodeSize = 8;
  encoder_->padForPatch(kCompareAndOpcodeSize);
  encoder_->out.long_().cmp(x86::gpd(a.code), b);
  encoder_->link({kEscapeOpcode, kJumpIfEqualOpcode}, target);
}

void Assembler::call(Register target) {
  encoder_->out.call(x86::gpq(target.code));
}

void Assembler::call(const CodeTarget& target) {
  encoder_->link({kCallOpcode}, target);
}

void Assembler::trap() {
  encoder_->out.ud2();
}

void Assembler::enterFrame(int32_t size) {
  encoder_->out.sub(x86::rsp, size - kWordSize);
}

void Assembler::leaveFrame(int32_t size) {
  encoder_->out.add(x86::rsp, size - kWordSize);
}

void Assembler::ret() {
  encoder_->out.ret();
}

}  // namespace shunt::jit
