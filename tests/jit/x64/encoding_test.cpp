// Each form that the x86-64 Assembler uses, as binutils reads it.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/jit/listing.h"

namespace shunt::jit {
namespace {

using fmt::format;
using Named = std::pair<Opcode, const char*>;

constexpr Register kR8{x64::R8};
constexpr Register kR9{x64::R9};
constexpr Register kR13{x64::R13};
constexpr Register kRsi{x64::Rsi};
constexpr Register kX1{Register::kFirstFloating + 1};
constexpr Register kX9{Register::kFirstFloating + 9};

// With the ending of a register from r8 on, or of an SSE instruction.
constexpr auto kIntegerKinds = std::to_array<std::pair<Kind, const char*>>({{Kind::Int, "d"}, {Kind::Long, ""}});
constexpr auto kFloatingKinds =
    std::to_array<std::pair<Kind, const char*>>({{Kind::Float, "ss"}, {Kind::Double, "sd"}});

TEST(Encoding, Moves) {
  Forms form;
  form("mov r8d,esi").move(Kind::Int, kR8, kRsi);
  form("mov rsp,r8").move(Kind::Long, kStackPointer, kR8);
  form("xor r8d,r8d").move(Kind::Long, kR8, 0);
  form("mov r8d,0xffffffff").move(Kind::Int, kR8, -1);
  form("mov r8d,0x80000000").move(Kind::Long, kR8, 0x8000'0000);
  form("mov r8,0xffffffffffffffff").move(Kind::Long, kR8, -1);
  form("movabs r8,0x1111222233334444").move(Kind::Long, kR8, 0x1111'2222'3333'4444);
  form("movaps xmm9,xmm1").move(Kind::Double, kX9, kX1);
  form("movd xmm9,esi").move(Kind::Float, kX9, kRsi);
  form("movq xmm9,rsi").move(Kind::Double, kX9, kRsi);
  form("movd esi,xmm9").move(Kind::Float, kRsi, kX9);
  form("movq rsi,xmm9").move(Kind::Double, kRsi, kX9);
  form("xorps xmm9,xmm9").move(Kind::Double, kX9, 0);
  form("movsd xmm9,QWORD PTR [rip]").move(Kind::Double, kX9, 1);
}

struct Access {
  BasicType type;
  Register reg;
  const char* load;
  const char* store;
};

constexpr auto kAccesses = std::to_array<Access>({
    {BasicType::Boolean, kRsi, "movzx esi,BYTE PTR {}", "mov BYTE PTR {},sil"},
    {BasicType::Byte, kRsi, "movsx esi,BYTE PTR {}", "mov BYTE PTR {},sil"},
    {BasicType::Char, kRsi, "movzx esi,WORD PTR {}", "mov WORD PTR {},si"},
    {BasicType::Short, kRsi, "movsx esi,WORD PTR {}", "mov WORD PTR {},si"},
    {BasicType::Int, kRsi, "mov esi,DWORD PTR {}", "mov DWORD PTR {},esi"},
    {BasicType::Long, kRsi, "mov rsi,QWORD PTR {}", "mov QWORD PTR {},rsi"},
    {BasicType::Float, kX9, "movss xmm9,DWORD PTR {}", "movss DWORD PTR {},xmm9"},
    {BasicType::Double, kX9, "movsd xmm9,QWORD PTR {}", "movsd QWORD PTR {},xmm9"},
});

TEST(Encoding, EveryTypeInEveryAddressingMode) {
  const auto modes = std::to_array<std::pair<Address, const char*>>({
      {{.base = kStackPointer}, "[rsp]"},
      {{.base = kR13}, "[r13+0x0]"},
      {{.base = kR8, .offset = -129}, "[r8-0x81]"},
      {{.base = kR8, .index = kR9, .shift = 2, .offset = 16}, "[r8+r9*4+0x10]"},
      {{.index = kR9, .shift = 3, .offset = 8}, "[r9*8+0x8]"},
      {{.offset = 0x2800'0000}, "ds:0x28000000"},
  });
  Forms form;
  for (const Access& access : kAccesses) {
    for (const auto& [address, text] : modes) {
      form(format(fmt::runtime(access.load), text)).load(access.type, access.reg, address);
      form(format(fmt::runtime(access.store), text)).store(access.type, address, access.reg);
    }
  }
  form("mov BYTE PTR [r8],0xff").store(BasicType::Byte, at(kR8, 0), -1);
  form("mov WORD PTR [r8],0xffff").store(BasicType::Char, at(kR8, 0), 0xFFFF);
  form("mov DWORD PTR [r8],0x80000000").store(BasicType::Int, at(kR8, 0), INT32_MIN);
  form("mov QWORD PTR [r8],0xffffffff80000000").store(BasicType::Long, at(kR8, 0), INT32_MIN);
  form("lea rsi,[r9*8+0x8]").loadAddress(kRsi, inObject(kR9, 8));
}

TEST(Encoding, Atomics) {
  const Address place = at(kRsi, 0);
  Forms form;
  form("mov eax,r8d; lock cmpxchg DWORD PTR [rsi],r9d; jne @0")
      .compareAndSwap(Kind::Int, place, kR8, kR9, form.start());
  form("mov rax,r8; lock cmpxchg QWORD PTR [rsi],r9").compareAndExchange(Kind::Long, place, kR8, kR9);
  form("mov eax,r8d; xchg DWORD PTR [rsi],eax").exchange(Kind::Int, place, kR8);
  form("mov rax,r8; xchg QWORD PTR [rsi],rax").exchange(Kind::Long, place, kR8);
  form("mov eax,r8d; lock xadd DWORD PTR [rsi],eax").fetchAndAdd(Kind::Int, place, kR8);
  form("mov rax,r8; lock xadd QWORD PTR [rsi],rax").fetchAndAdd(Kind::Long, place, kR8);
  form("lock add DWORD PTR [rsp-0x40],0x0").fence(MemoryOrder::Volatile);
}

TEST(Encoding, IntegerArithmetic) {
  using enum Opcode;
  Forms form;
  for (const auto [kind, ending] : kIntegerKinds) {
    const auto sized = [&](const char* text) {
      return format(fmt::runtime(text), ending, kind == Kind::Int ? 'e' : 'r');
    };
    for (const auto [opcode, name] :
         std::to_array<Named>({{Add, "add"}, {Subtract, "sub"}, {And, "and"}, {Or, "or"}, {Xor, "xor"}})) {
      form(name + sized(" r8{0},r9{0}")).binary(opcode, kind, kR8, kR8, kR9);
      form(name + sized(" r8{0},0x7f")).binary(opcode, kind, kR8, kR8, 127);
      form(name + sized(" r8{0},0x80")).binary(opcode, kind, kR8, kR8, 128);
    }
    for (const auto [opcode, name] :
         std::to_array<Named>({{ShiftLeft, "shl"}, {ShiftRight, "sar"}, {ShiftRightUnsigned, "shr"}})) {
      form(name + sized(" r8{0},0x5")).binary(opcode, kind, kR8, kR8, 64 + 5);
      form(name + sized(__builtin_cpu_supports("bmi2") ? "x r8{0},r8{0},{1}cx" : " r8{0},cl"))
          .binary(opcode, kind, kR8, kR8, kScratchC);
    }
    for (const auto [opcode, name] :
         std::to_array<Named>({{CountOnes, "popcnt"}, {CountLeadingZeros, "lzcnt"}, {CountTrailingZeros, "tzcnt"}})) {
      form(name + sized(" r8{0},r9{0}")).unary(opcode, kind, kR8, kR9);
    }
    form(sized("lea r13{0},[r8+r9*1]")).binary(Add, kind, kR13, kR8, kR9);
    form(sized("lea r13{0},[r8-0x1]")).binary(Add, kind, kR13, kR8, -1);
    form(sized("imul r8{0},r9{0}")).binary(Multiply, kind, kR8, kR8, kR9);
    form(sized("imul r8{0},r9{0},0x3e8")).binary(Multiply, kind, kR8, kR9, 1000);
    form(sized("cmp r8{0},r9{0}; cmovg r8{0},r9{0}")).binary(Minimum, kind, kR8, kR8, kR9);
    form(sized("cmp r8{0},r9{0}; cmovl r8{0},r9{0}")).binary(Maximum, kind, kR8, kR8, kR9);
    form(sized("ror r8{0},0x5")).binary(RotateRight, kind, kR8, kR8, 5);
    form(sized("test r8{0},r9{0}; je @0")).branch(kind, Relation::NoCommonBit, kR8, kR9, form.start());
    form(sized("neg r8{0}")).unary(Negate, kind, kR8, kR8);
    form(sized("bswap r8{0}")).unary(ReverseBytes, kind, kR8, kR8);
    form(sized("cmp r8{0},r9{0}; setg al; setl cl; sub al,cl; movsx esi,al")).compare(kind, kRsi, kR8, kR9, false);
    form(sized("cmp esi,0x7; cmovb r8{0},r9{0}")).select(Kind::Int, Relation::Below, kRsi, 7, kind, kR8, kR9, kR8);
  }
  form("cmp esi,0xffffffff; jne @11; neg eax; xor edx,edx; jmp @14; cdq; idiv esi")
      .binary(Divide, Kind::Int, kScratchA, kScratchA, kRsi);
  form("cmp rsi,0xffffffffffffffff; jne @13; neg rax; xor edx,edx; jmp @18; cqo; idiv rsi")
      .binary(Remainder, Kind::Long, kScratchB, kScratchA, kRsi);
  form("mov rax,r8; imul r9; mov rsi,rdx").binary(MultiplyHigh, Kind::Long, kRsi, kR8, kR9);
  form("ror r8d,0x5").binary(RotateRight, Kind::Int, kR8, kR8, 5);
  form("ror r8,cl").binary(RotateRight, Kind::Long, kR8, kR8, kScratchC);
  form("mov r8d,r9d; xor r8d,DWORD PTR [rsi]").binary(Xor, Kind::Int, kR8, kR9, at(kRsi, 0));
  form("mov r8,QWORD PTR [r8]; mov rcx,r8; mov r8,r9; sub r8,rcx").binary(Subtract, Kind::Long, kR8, kR9, at(kR8, 0));
  form("add QWORD PTR [rsi],0x1").addTo(Kind::Long, at(kRsi, 0), 1);
  form("test r8d,r9d; jne @0").branch(Kind::Int, Relation::CommonBit, kR8, kR9, form.start());
  form("sub r8d,DWORD PTR [rsi]").binary(Subtract, Kind::Int, kR8, kR8, at(kRsi, 0));
  form("add QWORD PTR [rsi],0x1").addTo(Kind::Long, at(kRsi, 0), 1);
  form("movsxd r8,esi").convert(Kind::Int, BasicType::Long, kR8, kRsi);
  form("mov esi,esi").convert(Kind::Long, BasicType::Int, kRsi, kRsi);
  form("movsx r8d,sil").convert(Kind::Int, BasicType::Byte, kR8, kRsi);
  form("movzx r8d,si").convert(Kind::Int, BasicType::Char, kR8, kRsi);
  form("movsx r8d,si").convert(Kind::Int, BasicType::Short, kR8, kRsi);
}

TEST(Encoding, FloatingPoint) {
  using enum Opcode;
  Forms form;
  for (const auto [kind, ending] : kFloatingKinds) {
    const auto sized = [&](const char* text) { return format(fmt::runtime(text), ending); };
    for (const auto [opcode, name] :
         std::to_array<Named>({{Add, "add"}, {Subtract, "sub"}, {Multiply, "mul"}, {Divide, "div"}})) {
      const std::string start =
          __builtin_cpu_supports("avx") ? "v" + (name + sized("{0} xmm9,xmm9,")) : name + sized("{0} xmm9,");
      form(start + "xmm1").binary(opcode, kind, kX9, kX9, kX1);
      form(start + (kind == Kind::Float ? "DWORD" : "QWORD") + " PTR [rsi]")
          .binary(opcode, kind, kX9, kX9, at(kRsi, 0));
    }
    form(sized("xorps xmm9,xmm9; cvtsi2{0} xmm9,esi")).convert(Kind::Int, typeOf(kind), kX9, kRsi);
    form(sized("xorps xmm9,xmm9; cvtsi2{0} xmm9,rsi")).convert(Kind::Long, typeOf(kind), kX9, kRsi);
    form(sized("vfmadd231{0} xmm15,xmm1,xmm9")).multiplyAdd(kind, kFloatingScratch, kX1, kX9, kFloatingScratch);
    form(sized("ucomi{0} xmm1,xmm9; seta al; setb cl; sub al,cl; movsx esi,al")).compare(kind, kRsi, kX1, kX9, false);
    form("movsd xmm15,QWORD PTR [rip]; xorps xmm9,xmm15").unary(Negate, kind, kX9, kX9);
    form("movsd xmm15,QWORD PTR [rip]; andps xmm9,xmm15").unary(Absolute, kind, kX9, kX9);
  }
  form("sqrtsd xmm9,xmm9").unary(SquareRoot, Kind::Double, kX9, kX9);
  form("roundsd xmm9,xmm9,0x0").unary(RoundToEven, Kind::Double, kX9, kX9);
  form("roundsd xmm9,xmm9,0x1").unary(Floor, Kind::Double, kX9, kX9);
  form("roundsd xmm9,xmm9,0x2").unary(Ceiling, Kind::Double, kX9, kX9);
  form("cvtss2sd xmm9,xmm9").convert(Kind::Float, BasicType::Double, kX9, kX9);
  form("cvtsd2ss xmm9,xmm9").convert(Kind::Double, BasicType::Float, kX9, kX9);
}

TEST(Encoding, ConversionsSaturateOutOfLine) {
  Forms()(
      "cvttss2si esi,xmm1; cmp esi,0x1; jo @13; "
      "xorps xmm15,xmm15; ucomiss xmm1,xmm15; jnp @27; xor esi,esi; jmp @13; jb @13; not esi; jmp @13")
      .convert(Kind::Float, BasicType::Int, kRsi, kX1);
  Forms()(
      "cvttsd2si rsi,xmm1; cmp rsi,0x1; jo @15; "
      "xorps xmm15,xmm15; ucomisd xmm1,xmm15; jnp @31; xor rsi,rsi; jmp @15; jb @15; not rsi; jmp @15")
      .convert(Kind::Double, BasicType::Long, kRsi, kX1);
}

// The forms that AVX2 and AVX-512 share. The Java programs check what every operation computes.
TEST(Encoding, Vectors) {
  using enum Opcode;
  using enum BasicType;
  Forms form;
  form("vpaddb ymm9,ymm1,ymm15").binaryVector(Add, {Byte, 32}, kX9, kX1, kFloatingScratch);
  form("vpmullw xmm9,xmm1,xmm15").binaryVector(Multiply, {Short, 4}, kX9, kX1, kFloatingScratch);
  form("vpsubq zmm9,zmm1,zmm15").binaryVector(Subtract, {Long, 8}, kX9, kX1, kFloatingScratch);
  form("vminps ymm9,ymm15,ymm1").binaryVector(AtMost, {Float, 8}, kX9, kX1, kFloatingScratch);
  form("vpsrad ymm9,ymm1,0x3").binaryVector(ShiftRight, {Int, 8}, kX9, kX1, 3);
  form("vpsravd ymm9,ymm1,ymm15").binaryVector(ShiftRight, {Int, 8}, kX9, kX1, kFloatingScratch);
  form("vsqrtpd ymm9,ymm1").unaryVector(SquareRoot, {Double, 4}, kX9, kX1);
  form("vmovaps ymm9,ymm15; vfmadd231ps ymm9,ymm1,ymm1").multiplyAddVector({Float, 8}, kX9, kX1, kX1, kFloatingScratch);
  form("vpmovsxbd ymm9,xmm1").convertVector({Byte, 8}, Int, kX9, kX1);
  form("vcvtpd2ps xmm9,ymm1").convertVector({Double, 4}, Float, kX9, kX1);
  form("vpbroadcastd ymm9,xmm1").broadcast({Float, 8}, kX9, kX1);
  form("vmovq xmm9,rsi; vpbroadcastq ymm9,xmm9").broadcast({Long, 4}, kX9, kRsi);
  form("vmovups ymm9,YMMWORD PTR [r8+0x10]").loadVector({Int, 8}, kX9, at(kR8, 16));
  form("vmovd xmm9,DWORD PTR [r8+0x10]").loadVector({Byte, 4}, kX9, at(kR8, 16));
  form("vmovq QWORD PTR [r8+0x10],xmm9").storeVector({Short, 4}, at(kR8, 16), kX9);
  form("vpextrw WORD PTR [r8+0x10],xmm9,0x0").storeVector({Byte, 2}, at(kR8, 16), kX9);
  form("vpsrldq xmm9,xmm1,0x8").extractVector(kX9, kX1, 8);
  form("vzeroupper").endVectors();
}

TEST(Encoding, Branches) {
  constexpr std::array kIntegers{"e", "ne", "l", "ge", "g", "le", "b", "ae", "a", "be"};
  Forms form;
  for (size_t i = 0; i < kIntegers.size(); i++) {
    form(format("cmp r8,r9; j{} @0", kIntegers[i]))
        .branch(Kind::Long, static_cast<Relation>(i), kR8, kR9, form.start());
  }
  form("test esi,esi; je @0").branch(Kind::Int, Relation::Equal, kRsi, 0, form.start());
  form("cmp esi,0x80000000; jl @0").branch(Kind::Int, Relation::Less, kRsi, INT32_MIN, form.start());
  form("ucomiss xmm1,xmm9; jp @8; je @0").branch(Kind::Float, Relation::Equal, kX1, kX9, form.start(), false);
  form("ucomisd xmm9,xmm1; jne @0; jp @0").branch(Kind::Double, Relation::NotEqual, kX1, kX9, form.start(), true);
  form("ucomisd xmm9,xmm1; ja @0").branch(Kind::Double, Relation::Less, kX1, kX9, form.start(), false);
  form("ucomisd xmm1,xmm9; jbe @0").branch(Kind::Double, Relation::LessOrEqual, kX1, kX9, form.start(), true);
  form("cmp QWORD PTR [r15],rsp; ja @0")
      .branch(BasicType::Long, Relation::Above, at(kThread, 0), kStackPointer, form.start());
  form("cmp DWORD PTR [r8],0x28000000; je @0")
      .branch(BasicType::Int, Relation::Equal, at(kR8, 0), 0x2800'0000, form.start());
  form("cmp BYTE PTR ds:0x28000000,0x0; jne @0").branchIfSet(at({}, 0x2800'0000), kR8, form.start());
  form("sub DWORD PTR [r8],0x1; jl @0").countDown(at(kR8, 0), form.start());
  form("lea rdx,[rip]; movsxd rcx,DWORD PTR [rdx+r8*4]; add rcx,rdx; jmp rcx")
      .jumpByTable(kR8, std::array{form.start()});
}

// A link that is not filled in yet points at the next instruction.
TEST(Encoding, CallsAndFrames) {
  const CodeTarget target{.mayChange = true};
  Forms form;
  form("jmp @0").jump(form.start());
  form("jmp r8").jump(kR8);
  form("call r8").call(kR8);
  form("jmp @5").jump(target);
  form("call @5").call(target);
  form("cmp edx,0x7; je @12").jumpIfEqual(kScratchB, 7, target);
  form("ud2").trap();
  form("ret").ret();
  form("sub rsp,0x18").enterFrame(32);
  form("add rsp,0x9008").leaveFrame(0x9010);
}

}  // namespace
}  // namespace shunt::jit
