#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "runtime/linker/loading.h"
#include "tests/classfile/class_sketch.h"
#include "tests/harness/embedded_vm.h"

// Methods that javac does not emit, each in a class of its own.
namespace shunt {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr uint16_t kInferred = 49;
constexpr uint16_t kEitherWay = 50;
constexpr uint16_t kChecked = 61;

constexpr uint8_t kSameFrameWithItem = 64;
constexpr uint8_t kChopOne = 250;
constexpr uint8_t kAppendOne = 252;
constexpr uint8_t kFullFrame = 255;

struct Sample {
  std::string descriptor = "()V";
  Buffer code;
  std::vector<Buffer> frames = {};
  std::vector<Buffer> handlers = {};
  size_t maxStack = 4;
  size_t maxLocals = 4;
  bool isConstructor = false;
};

Buffer repeated(size_t count, const Buffer& part) {
  Buffer whole;
  for (size_t copy = 0; copy < count; copy++) {
    whole.insert(whole.end(), part.begin(), part.end());
  }
  return whole;
}

// With a length of 32 bits.
Buffer sized(const Buffer& body) {
  return join({words({body.size() >> 16, body.size()}), body});
}

auto isVerifyError(const std::string& cause) {
  return AllOf(StartsWith("java.lang.VerifyError: "), HasSubstr(cause));
}

auto isFormatError(const std::string& cause) {
  return AllOf(StartsWith("java.lang.ClassFormatError: "), HasSubstr(cause));
}

class Verification : public testing::Test {
 protected:
  Buffer naming(uint8_t opcode, std::string_view className) {
    return join({{opcode}, words({pool.classNamed(className)})});
  }

  Buffer naming(uint8_t opcode, std::string_view holder, std::string_view name, std::string_view descriptor) {
    const ConstantTag tag = descriptor.starts_with('(') ? ConstantTag::Method : ConstantTag::Field;
    const uint16_t member = pool.constant(tag, words({pool.classNamed(holder), pool.nameAndType(name, descriptor)}));
    return join({{opcode}, words({member})});
  }

  Buffer constructing(std::string_view holder) { return naming(JVM_OPC_invokespecial, holder, "<init>", "()V"); }

  Class& define(const Sample& sample, uint16_t version) {
    ClassSketch file = pool;
    file.majorVersion = version;
    std::vector<Buffer> nested;
    if (!sample.frames.empty()) {
      nested.push_back(join({words({file.utf8("StackMapTable")}), sized(counted(sample.frames))}));
    }
    const Buffer body = join(
        {words({sample.maxStack, sample.maxLocals}), sized(sample.code), counted(sample.handlers), counted(nested)});
    file.method(sample.isConstructor ? 0 : JVM_ACC_STATIC, sample.isConstructor ? "<init>" : "m", sample.descriptor,
                {join({words({file.utf8("Code")}), sized(body)})});
    const Buffer bytes = file.bytes();
    ClassDefinition definition;
    definition.bytes = bytes;
    const Handle loader(vm.thread(), vm.call(vm.method("linker/Shapes", "newLoader")).asObject());
    return defineClass(vm.thread(), loaderOf(loader.get()), definition);
  }

  // The error of linking, or "".
  std::string verdict(const Sample& sample, uint16_t version) {
    Class& klass = define(sample, version);
    return vm.thrownBy([&] { linkClass(vm.thread(), klass); });
  }

  void expectAccepted(const Sample& sample) {
    EXPECT_EQ(verdict(sample, kChecked), "");
    EXPECT_EQ(verdict(sample, kInferred), "");
  }

  void expectRefused(const Sample& sample, const std::string& cause) {
    EXPECT_THAT(verdict(sample, kChecked), isVerifyError(cause));
    EXPECT_THAT(verdict(sample, kInferred), isVerifyError(cause));
  }

  // Whether the one type may be returned as the other.
  std::string verdictOnAssigning(const std::string& from, const std::string& to) {
    return verdict({.descriptor = '(' + from + ')' + to, .code = {JVM_OPC_aload_0, JVM_OPC_areturn}}, kChecked);
  }

  // The same for whichever of two values a branch chooses.
  std::string verdictOnMerging(const std::string& first, const std::string& second, const std::string& to) {
    const Buffer code{JVM_OPC_aload_0, JVM_OPC_iconst_0, JVM_OPC_ifeq,   0, 5,
                      JVM_OPC_pop,     JVM_OPC_aload_1,  JVM_OPC_areturn};
    return verdict({.descriptor = '(' + first + second + ')' + to, .code = code}, kInferred);
  }

  const harness::InVm vm;
  ClassSketch pool;
};

TEST_F(Verification, AnErrorNamesItsCauseAndPlaceEachTime) {
  Class& klass = define({.descriptor = "()I", .code = {JVM_OPC_fconst_0, JVM_OPC_ireturn}}, kChecked);
  for (int attempt = 0; attempt < 2; attempt++) {
    EXPECT_EQ(vm.thrownBy([&] { initializeClass(vm.thread(), klass); }),
              "java.lang.VerifyError: Bad type on operand stack: expected int, found float "
              "(in 'int T.m()' at 1: ireturn)");
  }
}

TEST_F(Verification, BothSchemesRefuseIllTypedInstructions) {
  const std::vector<std::pair<Buffer, std::string>> cases{
      {{JVM_OPC_pop}, "underflow"},
      {{JVM_OPC_lconst_0, JVM_OPC_dup2, JVM_OPC_iconst_0}, "overflow"},
      {{JVM_OPC_lconst_0, JVM_OPC_dup}, "half of a long"},
      {{JVM_OPC_lconst_0, JVM_OPC_iconst_0, JVM_OPC_dup_x1}, "half of a long"},
      {{JVM_OPC_iload_0}, "expected int in local 0, found an unusable value"},
      {{JVM_OPC_lconst_0, JVM_OPC_lstore_0, JVM_OPC_iconst_0, JVM_OPC_istore_1, JVM_OPC_lload_0}, "overwritten"},
      {{JVM_OPC_lconst_0, JVM_OPC_lstore_3}, "Illegal local variable number 4"},
      {{JVM_OPC_iconst_0, JVM_OPC_ireturn}, "Bad return type"},
      {{JVM_OPC_iconst_1, JVM_OPC_newarray, JVM_T_INT, JVM_OPC_iconst_0, JVM_OPC_aaload}, "found int[]"},
      {{JVM_OPC_iconst_1, JVM_OPC_newarray, 3}, "Illegal primitive array type 3"},
      {{JVM_OPC_goto, 0, 1}, "no instruction starts at 1"},
      {{JVM_OPC_return, JVM_OPC_getstatic, 0, 1}, "constant pool entry 1"},
      {{0xFE}, "Bad instruction at 0"},
      {naming(JVM_OPC_invokestatic, "T", "<init>", "()V"), "Illegal call to internal method"},
      {join({naming(JVM_OPC_new, "T"), {JVM_OPC_athrow}}), "found the uninitialized object from 0"},
      {join({naming(JVM_OPC_new, "T"), constructing("java/lang/Object")}), "wrong <init>"},
      {join({{JVM_OPC_aconst_null}, naming(JVM_OPC_invokespecial, "java/lang/String", "length", "()I")}),
       "Bad invokespecial"},
  };
  for (const auto& [code, cause] : cases) {
    expectRefused({.code = join({code, {JVM_OPC_return}})}, cause);
  }
  expectRefused({.code = {JVM_OPC_nop}}, "falls through code end");
}

TEST_F(Verification, WordsOfAnyTypeMayBeMoved) {
  expectAccepted({.code = {JVM_OPC_fconst_0, JVM_OPC_iconst_0, JVM_OPC_lconst_0, JVM_OPC_dup2_x2, JVM_OPC_lstore_0,
                           JVM_OPC_swap, JVM_OPC_fstore_0, JVM_OPC_istore_0, JVM_OPC_lstore_0, JVM_OPC_return},
                  .maxStack = 6});
}

TEST_F(Verification, ClassesAreLoadedOnlyToSettleAnAssignment) {
  EXPECT_EQ(verdictOnAssigning("LAbsent;", "LAbsent;"), "");
  EXPECT_EQ(verdictOnAssigning("[LAbsent;", "[Ljava/lang/Object;"), "");
  EXPECT_EQ(verdictOnAssigning("LAbsent;", "Ljava/lang/Runnable;"), "");
  EXPECT_EQ(verdictOnAssigning("LAbsent;", "Ljava/lang/Number;"), "java.lang.NoClassDefFoundError: Absent");
}

TEST_F(Verification, ArraysHaveTheirOwnSupertypes) {
  EXPECT_EQ(verdictOnAssigning("[[I", "[Ljava/io/Serializable;"), "");
  EXPECT_EQ(verdictOnAssigning("[Ljava/lang/Long;", "[Ljava/lang/Number;"), "");
  EXPECT_THAT(verdictOnAssigning("[I", "[Ljava/lang/Object;"), isVerifyError("found int[]"));
  EXPECT_THAT(verdictOnAssigning("[I", "Ljava/lang/Runnable;"), isVerifyError("found int[]"));
  EXPECT_THAT(verdictOnAssigning("[B", "[Z"), isVerifyError("expected boolean[]"));
}

TEST_F(Verification, InferenceFindsTheCommonSupertype) {
  EXPECT_EQ(verdictOnMerging("[Ljava/lang/Long;", "[Ljava/lang/Byte;", "[Ljava/lang/Number;"), "");
  EXPECT_THAT(verdictOnMerging("Ljava/lang/Long;", "Ljava/lang/Byte;", "Ljava/lang/Long;"),
              isVerifyError("found java.lang.Number"));
  EXPECT_EQ(verdictOnMerging("[[I", "[[[J", "[Ljava/lang/Object;"), "");
  EXPECT_THAT(verdictOnMerging("[I", "[J", "[Ljava/lang/Object;"), isVerifyError("found java.lang.Object "));
}

TEST_F(Verification, AProtectedMemberOfAnotherPackageNeedsAReceiverOfTheCurrentClass) {
  const Buffer code = join({{JVM_OPC_aload_0},
                            naming(JVM_OPC_invokevirtual, "java/lang/Object", "clone", "()Ljava/lang/Object;"),
                            {JVM_OPC_return}});
  expectAccepted({.descriptor = "(LT;)V", .code = code});
  expectAccepted({.descriptor = "([I)V", .code = code});
  expectRefused({.descriptor = "(Ljava/lang/String;)V", .code = code}, "Bad access to protected data");

  const std::string list = "java/util/AbstractList";
  pool.superclass = pool.classNamed(list);
  const Buffer read = join({{JVM_OPC_aload_0}, naming(JVM_OPC_getfield, list, "modCount", "I"), {JVM_OPC_return}});
  expectRefused({.descriptor = "(Ljava/util/ArrayList;)V", .code = read}, "protected data");
  expectRefused({.code = join({naming(JVM_OPC_new, list), constructing(list), {JVM_OPC_return}})}, "protected data");
}

TEST_F(Verification, AConstructorMayOnlySetItsOwnFieldsBeforeItCallsAnother) {
  pool.field(0, "own", "I");
  const Buffer rest = join({{JVM_OPC_aload_0}, constructing("java/lang/Object"), {JVM_OPC_return}});
  const auto setting = [&](std::string_view field) {
    return join({{JVM_OPC_aload_0, JVM_OPC_iconst_0}, naming(JVM_OPC_putfield, "T", field, "I"), rest});
  };
  expectAccepted({.code = setting("own"), .isConstructor = true});
  expectRefused({.code = setting("inherited"), .isConstructor = true}, "found uninitialized this");
  expectRefused({.code = {JVM_OPC_return}, .isConstructor = true}, "must call super() or this()");
  expectRefused({.code = join({{JVM_OPC_aload_0}, constructing("java/lang/String")}), .isConstructor = true},
                "Bad <init> method call");
}

TEST_F(Verification, AHandlerCannotRetryAFailedConstructor) {
  const Buffer construct = join({{JVM_OPC_aload_0}, constructing("java/lang/Object"), {JVM_OPC_return}});
  const Buffer frame =
      join({{kSameFrameWithItem + 5, JVM_ITEM_Object}, words({pool.classNamed("java/lang/Throwable")})});
  expectRefused({.code = join({construct, construct}),
                 .frames = {frame},
                 .handlers = {words({0, 4, 5, 0})},
                 .isConstructor = true},
                "local 0");
}

TEST_F(Verification, AHandlerSeesEachStateOfTheLocals) {
  const Buffer code{JVM_OPC_fconst_0, JVM_OPC_fstore_0, JVM_OPC_return, JVM_OPC_iload_0, JVM_OPC_return};
  const Buffer frame =
      join({{kSameFrameWithItem + 3, JVM_ITEM_Object}, words({pool.classNamed("java/lang/Throwable")})});
  expectAccepted({.descriptor = "(I)V", .code = code, .frames = {frame}, .handlers = {words({0, 2, 3, 0})}});
  expectRefused({.descriptor = "(I)V", .code = code, .frames = {frame}, .handlers = {words({0, 3, 3, 0})}},
                "expected int in local 0");
  expectRefused({.code = code, .handlers = {words({0, 2, 3, pool.classNamed("java/lang/String")})}},
                "Catch type is not a subclass of Throwable");
}

// Both paths leave a result on top of what the stack map calls unusable.
TEST_F(Verification, RunsCodeThatJoinsDifferentKindsAsUnusableWords) {
  const std::vector<std::pair<Buffer, Buffer>> paths{
      {{JVM_OPC_iconst_0, JVM_OPC_aconst_null}, {JVM_OPC_fconst_1, JVM_OPC_iload_0}},
      {{JVM_OPC_lconst_1, JVM_OPC_nop}, {JVM_OPC_aconst_null, JVM_OPC_iload_0}},
      {{JVM_OPC_iload_0, JVM_OPC_fconst_1}, {JVM_OPC_dconst_1, JVM_OPC_nop}},
  };
  for (const auto& [first, second] : paths) {
    const Buffer code = join({first,
                              {JVM_OPC_iconst_3, JVM_OPC_iload_0, JVM_OPC_ifeq, 0, 8, JVM_OPC_pop, JVM_OPC_pop2},
                              second,
                              {JVM_OPC_iconst_5, JVM_OPC_ineg, JVM_OPC_ireturn}});
    const Buffer frame = join({{kFullFrame}, words({12, 0, 3}), {JVM_ITEM_Top, JVM_ITEM_Top, JVM_ITEM_Integer}});
    Class& klass = define({.descriptor = "(I)I", .code = code, .frames = {frame}}, kChecked);
    initializeClass(vm.thread(), klass);
    EXPECT_EQ(vm.call(klass.methods.front(), {0}).asInt(), -3);
    EXPECT_EQ(vm.call(klass.methods.front(), {1}).asInt(), -5);
  }
}

TEST_F(Verification, RunsAHandlerThatDeclaresItsExceptionUnusable) {
  const Buffer code{JVM_OPC_iconst_1, JVM_OPC_iload_0, JVM_OPC_idiv, JVM_OPC_iconst_4, JVM_OPC_ireturn};
  Class& klass = define({.descriptor = "(I)I",
                         .code = code,
                         .frames = {{kSameFrameWithItem + 3, JVM_ITEM_Top}},
                         .handlers = {words({0, 3, 3, 0})}},
                        kChecked);
  initializeClass(vm.thread(), klass);
  EXPECT_EQ(vm.call(klass.methods.front(), {0}).asInt(), 4);
  EXPECT_EQ(vm.call(klass.methods.front(), {1}).asInt(), 4);
}

TEST_F(Verification, MalformedTablesAreFormatErrors) {
  const Buffer code{JVM_OPC_bipush, 0, JVM_OPC_return};
  const std::vector<std::pair<Buffer, std::string>> cases{
      {{128}, "reserved frame type"},
      {{kAppendOne, 0}, "ends too early"},
      {{0, 0}, "wrong attribute size"},
      {{kChopOne, 0, 0}, "chops more locals"},
      {{kSameFrameWithItem, 9}, "bad verification type"},
      {{kSameFrameWithItem, JVM_ITEM_Object, 0, 1}, "bad class index"},
      {{kSameFrameWithItem, JVM_ITEM_Uninitialized, 0, 0}, "does not come from a new"},
      {{kFullFrame, 0, 0, 0, 3, JVM_ITEM_Long, JVM_ITEM_Top, JVM_ITEM_Long, 0, 0}, "more locals than max_locals"},
  };
  for (const auto& [frame, cause] : cases) {
    EXPECT_THAT(verdict({.code = code, .frames = {frame}}, kChecked), isFormatError(cause));
  }
  EXPECT_THAT(verdict({.code = code, .frames = {{1}}}, kChecked), isVerifyError("bad offset 1"));
  EXPECT_THAT(verdict({.code = code, .handlers = {words({1, 2, 2, 0})}}, kInferred), isFormatError("exception table"));
}

TEST_F(Verification, OnlyVersion50FallsBackOnInference) {
  const Sample unmapped{.code = {JVM_OPC_goto, 0, 3, JVM_OPC_return}};
  EXPECT_THAT(verdict(unmapped, kEitherWay + 1), isVerifyError("Expecting a stackmap frame at branch target 3"));
  EXPECT_EQ(verdict(unmapped, kEitherWay), "");
  EXPECT_EQ(
      verdict({.code = unmapped.code, .frames = {{kSameFrameWithItem, JVM_ITEM_Uninitialized, 0, 0}}}, kEitherWay), "");
  EXPECT_THAT(verdict({.code = unmapped.code, .frames = {{128}}}, kEitherWay), isFormatError("reserved frame type"));
  EXPECT_THAT(verdict({.code = {JVM_OPC_goto, 0, 3, JVM_OPC_pop}}, kEitherWay), isVerifyError("underflow"));
}

TEST_F(Verification, ASubroutineKeepsTheLocalsThatItLeavesAlone) {
  const auto calling = [](const Buffer& subroutine) {
    // clang-format off
    return Sample{.code = join({{
        JVM_OPC_iconst_0, JVM_OPC_istore_0, JVM_OPC_jsr, 0, 12, JVM_OPC_iload_0,
        JVM_OPC_fconst_0, JVM_OPC_fstore_0, JVM_OPC_jsr, 0, 6, JVM_OPC_fload_0,
        JVM_OPC_pop2, JVM_OPC_return}, subroutine})};
    // clang-format on
  };
  const Sample sound = calling({JVM_OPC_astore_1, JVM_OPC_ret, 1});
  EXPECT_THAT(verdict(sound, kChecked), isVerifyError("may not have subroutines"));
  EXPECT_EQ(verdict(sound, kEitherWay), "");
  EXPECT_THAT(verdict(calling({JVM_OPC_astore_0, JVM_OPC_ret, 0}), kInferred), isVerifyError("found a return address"));
  EXPECT_THAT(verdict(calling({JVM_OPC_astore_1, JVM_OPC_aload_1}), kInferred),
              isVerifyError("found a return address"));
  EXPECT_THAT(verdict(calling({JVM_OPC_astore_1, JVM_OPC_ret, 0}), kInferred), isVerifyError("found int"));
  EXPECT_THAT(verdict(calling({JVM_OPC_astore_1, JVM_OPC_jsr, 0xFF, 0xFF, JVM_OPC_ret, 1}), kInferred),
              isVerifyError("recursive"));
}

// A copy of the locals for each frame would be 2.6 GB, which is far beyond the limit on effort.
TEST_F(Verification, ManyLocalsAndManyFramesAreNotMultiplied) {
  constexpr size_t kCount = 5000;
  Sample huge{.code = {}, .maxLocals = UINT16_MAX};
  for (size_t local = 0; local < kCount; local++) {
    const Buffer part = join({{JVM_OPC_iconst_0, JVM_OPC_wide, JVM_OPC_istore}, words({local}), {JVM_OPC_goto, 0, 3}});
    huge.code.insert(huge.code.end(), part.begin(), part.end());
    huge.frames.push_back(join({{kAppendOne}, words({part.size() - (local == 0 ? 0 : 1)}), {JVM_ITEM_Integer}}));
  }
  huge.code.push_back(JVM_OPC_return);
  expectAccepted(huge);
}

TEST_F(Verification, AMethodBeyondTheLimitOnEffortIsRefused) {
  constexpr size_t kCount = 30'000;
  Sample huge{.code = join({repeated(kCount, {JVM_OPC_nop}), {JVM_OPC_return}})};
  for (size_t start = 0; start < kCount; start++) {
    huge.handlers.push_back(words({start, kCount, kCount, 0}));
  }
  EXPECT_THAT(verdict(huge, kChecked), isVerifyError("too large to verify"));
}

}  // namespace
}  // namespace shunt
