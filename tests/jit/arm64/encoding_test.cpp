// Each form that the AArch64 Assembler uses, as binutils reads it.

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/auxv.h>

#include "tests/jit/listing.h"

namespace shunt::jit {
namespace {

using fmt::format;
using Named = std::pair<Opcode, const char*>;

constexpr Register kR1{1};
constexpr Register kR2{2};
constexpr Register kR27{27};
constexpr Register kV1 = arm64::vectorRegister(1);
constexpr Register kV2 = arm64::vectorRegister(2);
constexpr Register kV30 = arm64::vectorRegister(30);

constexpr auto kIntegerKinds = std::to_array<std::pair<Kind, char>>({{Kind::Int, 'w'}, {Kind::Long, 'x'}});
constexpr auto kFloatingKinds = std::to_array<std::pair<Kind, char>>({{Kind::Float, 's'}, {Kind::Double, 'd'}});

TEST(Encoding, Moves) {
  Forms form;
  form("mov w27, w1").move(Kind::Int, kR27, kR1);
  form("mov x27, x1").move(Kind::Long, kR27, kR1);
  form("mov sp, x1").move(Kind::Long, kStackPointer, kR1);
  form("mov x1, sp").move(Kind::Long, kR1, kStackPointer);
  form("mov w1, #0xffffffff").move(Kind::Int, kR1, -1);
  form("mov x1, #0xfffffffffffffffe").move(Kind::Long, kR1, -2);
  form("mov w1, #0x5678; movk w1, #0x1234, lsl #16").move(Kind::Reference, kR1, 0x1234'5678);
  form("mov x1, #0x4444; movk x1, #0x3333, lsl #16; movk x1, #0x2222, lsl #32; movk x1, #0x1111, lsl #48")
      .move(Kind::Long, kR1, 0x1111'2222'3333'4444);
  form("mov x1, #0xff00ff00ff00ff").move(Kind::Long, kR1, 0x00FF'00FF'00FF'00FF);
  form("fmov s30, s1").move(Kind::Float, kV30, kV1);
  form("fmov d30, d1").move(Kind::Double, kV30, kV1);
  form("fmov s30, w1").move(Kind::Int, kV30, kR1);
  form("fmov d30, x1").move(Kind::Double, kV30, kR1);
  form("fmov w1, s30").move(Kind::Float, kR1, kV30);
  form("fmov x1, d30").move(Kind::Long, kR1, kV30);
  form("fmov d1, xzr").move(Kind::Double, kV1, 0);
  form("mov w17, #0x3f800000; fmov s1, w17").move(Kind::Float, kV1, 0x3F80'0000);
}

struct Access {
  BasicType type;
  Register reg;
  const char* name;
  const char* load;
  const char* store;
};

constexpr auto kAccesses = std::to_array<Access>({
    {BasicType::Boolean, kR27, "w27", "ldrb", "strb"},
    {BasicType::Byte, kR27, "w27", "ldrsb", "strb"},
    {BasicType::Char, kR27, "w27", "ldrh", "strh"},
    {BasicType::Short, kR27, "w27", "ldrsh", "strh"},
    {BasicType::Int, kR27, "w27", "ldr", "str"},
    {BasicType::Reference, kR27, "w27", "ldr", "str"},
    {BasicType::Long, kR27, "x27", "ldr", "str"},
    {BasicType::Float, kV30, "s30", "ldr", "str"},
    {BasicType::Double, kV30, "d30", "ldr", "str"},
});

TEST(Encoding, EveryTypeInEveryAddressingMode) {
  Forms form;
  for (const Access& access : kAccesses) {
    const auto size = static_cast<int32_t>(sizeOf(access.type));
    const auto shift = static_cast<uint8_t>(sizeShiftOf(access.type));
    const auto expect = [&](Address address, const char* before, const std::string& operand, const char* infix = "") {
      const auto text = [&](std::string mnemonic) {
        return format("{}{} {}, {}", before, mnemonic.insert(2, infix), access.name, operand);
      };
      form(text(access.load)).load(access.type, access.reg, address);
      form(text(access.store)).store(access.type, address, access.reg);
    };
    expect({.base = kStackPointer}, "", "[sp]");
    expect({.base = kR1, .offset = 4095 * size}, "", format("[x1, #{}]", 4095 * size));
    expect({.base = kR1, .offset = -256}, "", "[x1, #-256]", "u");
    expect({.base = kStackPointer, .offset = 0x8000}, "mov x15, #0x8000; ", "[sp, x15]");
    expect({.base = kR1, .offset = -257}, "mov x15, #0xfffffffffffffeff; ", "[x1, x15]");
    expect({.base = kR1, .index = kR2}, "", "[x1, x2]");
    expect({.base = kR1, .index = kR2, .shift = shift}, "",
           shift == 0 ? "[x1, x2]" : format("[x1, x2, lsl #{}]", shift));
    expect({.base = kR1, .index = kR2, .shift = 3, .offset = 16}, "add x16, x1, x2, lsl #3; ", "[x16, #16]");
    expect({.index = kR2, .shift = 3, .offset = 8}, "lsl x16, x2, #3; ", "[x16, #8]");
    expect({.offset = 0x2800'0000}, "mov x16, #0x28000000; ", "[x16]");
  }
  form("ldur x1, [x2, #4]").load(BasicType::Long, kR1, at(kR2, 4));
  form("str wzr, [x1]").store(BasicType::Int, at(kR1, 0), 0);
  form("mov w17, #0x1; mov x15, #0xc000000; strb w17, [x1, x15]").store(BasicType::Byte, at(kR1, 0x0C00'0000), 1);
  form("mov x17, sp; str x17, [x1]").store(BasicType::Long, at(kR1, 0), kStackPointer);
  form("add x1, sp, x2, lsl #3; sub x1, x1, #0x8")
      .loadAddress(kR1, {.base = kStackPointer, .index = kR2, .shift = 3, .offset = -8});
}

TEST(Encoding, OrderedAccesses) {
  constexpr MemoryOrder kOrder = MemoryOrder::Volatile;
  const Address place = at(kR1, 0);
  Forms form;
  form("ldarb w2, [x1]").load(BasicType::Boolean, kR2, place, kOrder);
  form("ldarb w2, [x1]; sxtb w2, w2").load(BasicType::Byte, kR2, place, kOrder);
  form("ldarh w2, [x1]").load(BasicType::Char, kR2, place, kOrder);
  form("ldarh w2, [x1]; sxth w2, w2").load(BasicType::Short, kR2, place, kOrder);
  form("add x16, x1, #0xc; ldar w2, [x16]").load(BasicType::Int, kR2, at(kR1, 12), MemoryOrder::Acquire);
  form("ldar x2, [x1]").load(BasicType::Long, kR2, place, kOrder);
  form("ldar x17, [x1]; fmov d2, x17").load(BasicType::Double, kV2, place, kOrder);
  form("stlrb w2, [x1]").store(BasicType::Byte, place, kR2, kOrder);
  form("stlrh w2, [x1]").store(BasicType::Short, place, kR2, kOrder);
  form("stlr wzr, [x1]").store(BasicType::Reference, place, 0, MemoryOrder::Release);
  form("stlr x2, [x1]").store(BasicType::Long, place, kR2, kOrder);
  form("fmov w17, s2; stlr w17, [x1]").store(BasicType::Float, place, kV2, kOrder);
  form("dmb ishld").fence(MemoryOrder::Acquire);
  form("dmb ish").fence(MemoryOrder::Release);
  form("dmb ish").fence(MemoryOrder::Volatile);
  form("eor w8, w1, w1; mov x15, #0x28000000; ldrb w17, [x8, x15]; cbnz w17, @0")
      .branchIfSet(at({}, 0x2800'0000), kR1, form.start());
}

TEST(Encoding, AtomicsOfThisCpu) {
  const bool hasLse = (getauxval(AT_HWCAP) & HWCAP_ATOMICS) != 0;
  const Address place = at(kR1, 0);
  Forms form;
  for (const auto [kind, width] : kIntegerKinds) {
    const auto either = [&](const char* withLse, const char* without) {
      return format(fmt::runtime(hasLse ? withLse : without), width);
    };
    const std::string exchange =
        either("mov {0}17, {0}2; casal {0}17, {0}27, [x1]; cmp {0}17, {0}2; mov {0}8, {0}17",
               "ldaxr {0}17, [x1]; cmp {0}17, {0}2; b.ne @20; stlxr w15, {0}27, [x1]; cbnz w15, @0; mov {0}8, {0}17");
    form(exchange).compareAndExchange(kind, place, kR2, kR27);
    form(exchange + "; b.ne @0").compareAndSwap(kind, place, kR2, kR27, form.start());
    form(either("swpal {0}2, {0}8, [x1]", "ldaxr {0}17, [x1]; stlxr w15, {0}2, [x1]; cbnz w15, @0; mov {0}8, {0}17"))
        .exchange(kind, place, kR2);
    form(either(
             "ldaddal {0}2, {0}8, [x1]",
             "ldaxr {0}17, [x1]; add {0}17, {0}17, {0}2; stlxr w15, {0}17, [x1]; cbnz w15, @0; sub {0}8, {0}17, {0}2"))
        .fetchAndAdd(kind, place, kR2);
  }
}

TEST(Encoding, IntegerArithmetic) {
  using enum Opcode;
  Forms form;
  for (const auto [kind, width] : kIntegerKinds) {
    const auto sized = [&](const char* text) { return format(fmt::runtime(text), width); };
    for (const auto [opcode, name] : std::to_array<Named>({{Add, "add"},
                                                           {Subtract, "sub"},
                                                           {Multiply, "mul"},
                                                           {Divide, "sdiv"},
                                                           {And, "and"},
                                                           {Or, "orr"},
                                                           {Xor, "eor"},
                                                           {ShiftLeft, "lsl"},
                                                           {ShiftRight, "asr"},
                                                           {ShiftRightUnsigned, "lsr"}})) {
      form(name + sized(" {0}27, {0}1, {0}2")).binary(opcode, kind, kR27, kR1, kR2);
    }
    for (const auto [opcode, name] : std::to_array<Named>({{And, "and"}, {Or, "orr"}, {Xor, "eor"}})) {
      form(name + sized(" {0}27, {0}1, #0xff0")).binary(opcode, kind, kR27, kR1, 0xFF0);
      form(sized("mov {0}15, #0x5; ") + name + sized(" {0}27, {0}1, {0}15")).binary(opcode, kind, kR27, kR1, 5);
    }
    for (const auto [opcode, name] :
         std::to_array<Named>({{ShiftLeft, "lsl"}, {ShiftRight, "asr"}, {ShiftRightUnsigned, "lsr"}})) {
      form(name + sized(" {0}27, {0}1, #5")).binary(opcode, kind, kR27, kR1, 64 + 5);
    }
    for (const auto [opcode, name] :
         std::to_array<Named>({{Negate, "neg"}, {CountLeadingZeros, "clz"}, {ReverseBytes, "rev"}})) {
      form(name + sized(" {0}27, {0}1")).unary(opcode, kind, kR27, kR1);
    }
    form(sized("ror {0}27, {0}1, {0}2")).binary(RotateRight, kind, kR27, kR1, kR2);
    form(sized("ror {0}27, {0}1, #5")).binary(RotateRight, kind, kR27, kR1, 5);
    form(sized("ldr {0}8, [x2]; sub {0}27, {0}1, {0}8")).binary(Subtract, kind, kR27, kR1, at(kR2, 0));
    form(sized("ldr {0}8, [x2]; add {0}8, {0}8, #0x1; str {0}8, [x2]")).addTo(kind, at(kR2, 0), 1);
    form(sized("add {0}27, {0}1, #0xfff")).binary(Add, kind, kR27, kR1, 4095);
    form(sized("add {0}27, {0}1, #0x1, lsl #12")).binary(Subtract, kind, kR27, kR1, -4096);
    form(sized("sub {0}27, {0}1, #0x1")).binary(Add, kind, kR27, kR1, -1);
    form(sized("mov {0}15, #0x1001; add {0}27, {0}1, {0}15")).binary(Add, kind, kR27, kR1, 4097);
    form(sized("and {0}27, {0}1, {0}zr")).binary(And, kind, kR27, kR1, 0);
    form(sized("sdiv {0}17, {0}1, {0}2; msub {0}27, {0}17, {0}2, {0}1")).binary(Remainder, kind, kR27, kR1, kR2);
    form(sized("cmp {0}1, {0}2; csel {0}27, {0}1, {0}2, lt")).binary(Minimum, kind, kR27, kR1, kR2);
    form(sized("cmp {0}1, {0}zr; csel {0}27, {0}1, {0}zr, gt")).binary(Maximum, kind, kR27, kR1, 0);
    form(sized("rbit {0}27, {0}1; clz {0}27, {0}27")).unary(CountTrailingZeros, kind, kR27, kR1);
    form(sized("cmp {0}1, {0}2; cset w27, gt; csinv w27, w27, wzr, ge")).compare(kind, kR27, kR1, kR2, false);
    form(sized("cmp w1, #0x7; csel {0}27, {0}1, {0}2, cc"))
        .select(Kind::Int, Relation::Below, kR1, 7, kind, kR27, kR1, kR2);
  }
  form("smulh x27, x1, x2").binary(MultiplyHigh, Kind::Long, kR27, kR1, kR2);
  form("fmov s31, w1; cnt v31.8b, v31.8b; addv b31, v31.8b; fmov w2, s31").unary(CountOnes, Kind::Int, kR2, kR1);
  form("fmov d31, x1; cnt v31.8b, v31.8b; addv b31, v31.8b; fmov w2, s31").unary(CountOnes, Kind::Long, kR2, kR1);
  form("sxtw x27, w1").convert(Kind::Int, BasicType::Long, kR27, kR1);
  form("mov w1, w1").convert(Kind::Long, BasicType::Int, kR1, kR1);
  form("sxtb w27, w1").convert(Kind::Int, BasicType::Byte, kR27, kR1);
  form("uxth w27, w1").convert(Kind::Int, BasicType::Char, kR27, kR1);
  form("sxth w27, w1").convert(Kind::Int, BasicType::Short, kR27, kR1);
}

TEST(Encoding, FloatingPoint) {
  using enum Opcode;
  Forms form;
  for (const auto [kind, width] : kFloatingKinds) {
    const auto sized = [&](const char* text) { return format(fmt::runtime(text), width); };
    for (const auto [opcode, name] :
         std::to_array<Named>({{Add, "fadd"}, {Subtract, "fsub"}, {Multiply, "fmul"}, {Divide, "fdiv"}})) {
      form(name + sized(" {0}30, {0}1, {0}2")).binary(opcode, kind, kV30, kV1, kV2);
    }
    for (const auto [opcode, name] : std::to_array<Named>({{Negate, "fneg"},
                                                           {Absolute, "fabs"},
                                                           {SquareRoot, "fsqrt"},
                                                           {Floor, "frintm"},
                                                           {Ceiling, "frintp"},
                                                           {RoundToEven, "frintn"}})) {
      form(name + sized(" {0}30, {0}1")).unary(opcode, kind, kV30, kV1);
    }
    for (const auto [integer, integerWidth] : kIntegerKinds) {
      form(format("fcvtzs {}27, {}1", integerWidth, width)).convert(kind, typeOf(integer), kR27, kV1);
      form(format("scvtf {}30, {}1", width, integerWidth)).convert(integer, typeOf(kind), kV30, kR1);
    }
    form(sized("fmadd {0}30, {0}1, {0}2, {0}31")).multiplyAdd(kind, kV30, kV1, kV2, kFloatingScratch);
    form(sized("fcmp {0}1, {0}2; cset w1, gt; csinv w1, w1, wzr, ge")).compare(kind, kR1, kV1, kV2, false);
    form(sized("fcmp {0}1, {0}2; cset w1, hi; csinv w1, w1, wzr, pl")).compare(kind, kR1, kV1, kV2, true);
  }
  form("fcvt d30, s1").convert(Kind::Float, BasicType::Double, kV30, kV1);
  form("fcvt s30, d1").convert(Kind::Double, BasicType::Float, kV30, kV1);
}

// One operation of each form. The Java programs check what every operation computes.
TEST(Encoding, Vectors) {
  using enum Opcode;
  using enum BasicType;
  Forms form;
  form("add v30.16b, v1.16b, v2.16b").binaryVector(Add, {Byte, 16}, kV30, kV1, kV2);
  form("mul v30.8h, v1.8h, v2.8h").binaryVector(Multiply, {Short, 4}, kV30, kV1, kV2);
  form("eor v30.16b, v1.16b, v2.16b").binaryVector(Xor, {Long, 2}, kV30, kV1, kV2);
  form("fdiv v30.2d, v1.2d, v2.2d").binaryVector(Divide, {Double, 2}, kV30, kV1, kV2);
  form("ushr v30.4s, v1.4s, #3").binaryVector(ShiftRightUnsigned, {Int, 4}, kV30, kV1, 3);
  form("neg v31.4s, v2.4s; sshl v30.4s, v1.4s, v31.4s").binaryVector(ShiftRight, {Int, 4}, kV30, kV1, kV2);
  form("frintm v30.4s, v1.4s").unaryVector(Floor, {Float, 4}, kV30, kV1);
  form("rev64 v30.16b, v1.16b").unaryVector(ReverseBytes, {Long, 2}, kV30, kV1);
  form("cnt v30.16b, v1.16b; uaddlp v30.8h, v30.16b; uaddlp v30.4s, v30.8h")
      .unaryVector(CountOnes, {Int, 4}, kV30, kV1);
  form("sxtl v30.8h, v1.8b").convertVector({Byte, 8}, Short, kV30, kV1);
  form("xtn v30.2s, v1.2d").convertVector({Long, 2}, Int, kV30, kV1);
  form("fcvtl v30.2d, v1.2s").convertVector({Float, 2}, Double, kV30, kV1);
  form("fcvtn v30.2s, v1.2d").convertVector({Double, 2}, Float, kV30, kV1);
  form("fcvtzs v30.4s, v1.4s").convertVector({Float, 4}, Int, kV30, kV1);
  form("scvtf v30.2d, v1.2d").convertVector({Long, 2}, Double, kV30, kV1);
  form("fcmgt v31.4s, v1.4s, v2.4s; bsl v31.16b, v2.16b, v1.16b; mov v30.16b, v31.16b")
      .selectVector({Float, 4}, Relation::Greater, kV1, kV2, kV30, kV2, kV1);
  form("dup v30.8h, w1").broadcast({Short, 8}, kV30, kR1);
  form("fmov x17, d1; dup v30.2d, x17").broadcast({Double, 2}, kV30, kV1);
  form("ext v30.16b, v1.16b, v1.16b, #8").extractVector(kV30, kV1, 8);
  form("ldr q30, [x1, #16]").loadVector({Int, 4}, kV30, at(kR1, 16));
  form("ldur q30, [x1, #12]").loadVector({Int, 4}, kV30, at(kR1, 12));
  form("ldr h30, [x1, #16]").loadVector({Byte, 2}, kV30, at(kR1, 16));
  form("str q30, [x1, x2]").storeVector({Byte, 16}, {.base = kR1, .index = kR2}, kV30);
  form("stur d30, [x1, #12]").storeVector({Int, 2}, at(kR1, 12), kV30);
}

TEST(Encoding, Branches) {
  constexpr std::array kIntegers{"eq", "ne", "lt", "ge", "gt", "le", "cc", "cs", "hi", "ls"};
  constexpr std::array kOrdered{"eq", "mi @0; b.gt", "mi", "ge", "gt", "ls"};
  constexpr std::array kOrUnordered{"eq @0; b.vs", "ne", "lt", "pl", "hi", "le"};
  Forms form;
  for (size_t i = 0; i < kIntegers.size(); i++) {
    form(format("cmp x1, x2; b.{} @0", kIntegers[i]))
        .branch(Kind::Long, static_cast<Relation>(i), kR1, kR2, form.start());
  }
  for (size_t i = 0; i < kOrdered.size(); i++) {
    const auto relation = static_cast<Relation>(i);
    form(format("fcmp s1, s2; b.{} @0", kOrdered[i])).branch(Kind::Float, relation, kV1, kV2, form.start(), false);
    form(format("fcmp d1, d2; b.{} @0", kOrUnordered[i])).branch(Kind::Double, relation, kV1, kV2, form.start(), true);
  }
  form("tst w1, w2; b.eq @0").branch(Kind::Int, Relation::NoCommonBit, kR1, kR2, form.start());
  form("cbz w1, @0").branch(Kind::Int, Relation::Equal, kR1, 0, form.start());
  form("cbnz x1, @0").branch(Kind::Long, Relation::NotEqual, kR1, 0, form.start());
  form("cmp w1, #0x5, lsl #12; b.lt @0").branch(Kind::Int, Relation::Less, kR1, 0x5000, form.start());
  form("cmn w1, #0x1; b.lt @0").branch(Kind::Int, Relation::Less, kR1, -1, form.start());
  form("mov w15, #0x80000000; cmp w1, w15; b.lt @0").branch(Kind::Int, Relation::Less, kR1, INT32_MIN, form.start());
  form("ldr x17, [x28]; cmp sp, x17; b.cc @0")
      .branch(BasicType::Long, Relation::Above, at(kThread, 0), kStackPointer, form.start());
  form("ldr w17, [x1]; subs w17, w17, #0x1; str w17, [x1]; b.lt @0").countDown(at(kR1, 0), form.start());
  form("adr x16, @12; add x16, x16, x1, lsl #2; br x16; b @0").jumpByTable(kR1, std::array{form.start()});
}

// A link that is not filled in yet points at itself.
TEST(Encoding, CallsAndFrames) {
  const CodeTarget target{.mayChange = true};
  Forms form;
  form("b @0").jump(form.start());
  form("br x1").jump(kR1);
  form("blr x1").call(kR1);
  form("b @0").jump(target);
  form("bl @0").call(target);
  form("cmp w1, #0x7; b.ne @12; b @8").jumpIfEqual(kR1, 7, target);
  form("udf #0").trap();
  form("ret").ret();
  form("sub sp, sp, #0x20; str x30, [sp, #24]").enterFrame(32);
  form("ldr x30, [sp, #24]; add sp, sp, #0x20").leaveFrame(32);
  form("mov x15, #0xffffffffffff6ff0; add sp, sp, x15; mov x15, #0x9008; str x30, [sp, x15]").enterFrame(0x9010);
  form("mov x15, #0x9008; ldr x30, [sp, x15]; mov x15, #0x9010; add sp, sp, x15").leaveFrame(0x9010);
}

TEST(Encoding, LinksReachAcrossTheCodeCache) {
  const uintptr_t lastWord = kCompiledCodeRange.size - sizeof(uint32_t);
  for (const auto [from, to] : {std::pair<uintptr_t, uintptr_t>(0, lastWord), {lastWord, 0}}) {
    Assembler masm;
    masm.call(CodeTarget{});
    MachineCode code = masm.finish();
    Assembler::retarget(from + code.bytes.size(), code.bytes.data() + code.bytes.size(), to);
    EXPECT_EQ(listWithObjdump(code.bytes).at(0), format("bl {:#x}", to - from));
  }
}

}  // namespace
}  // namespace shunt::jit
