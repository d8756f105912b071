#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "runtime/classfile/class_file.h"
#include "runtime/classfile/names.h"
#include "tests/classfile/class_sketch.h"

namespace shunt {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr uint16_t kInterface = JVM_ACC_INTERFACE | JVM_ACC_ABSTRACT;
constexpr uint16_t kStaticNative = JVM_ACC_STATIC | JVM_ACC_NATIVE;

std::string outcome(const Buffer& bytes, const ParseSettings& settings = {.expectedName = "T"}) {
  try {
    parseClassFile(bytes, settings);
  } catch (const ClassFileError& error) {
    return std::string(error.javaClassName()) + ": " + error.what();
  }
  return "accepted";
}

void expectRefused(const char* cause, void (*spoil)(ClassSketch&)) {
  ClassSketch sketch;
  spoil(sketch);
  EXPECT_THAT(outcome(sketch.bytes()), testing::AllOf(StartsWith("java/lang/ClassFormatError"), HasSubstr(cause)));
}

std::string outcomeOfVersion(uint16_t major, uint16_t minor, bool enablePreview = false) {
  ClassSketch sketch;
  sketch.majorVersion = major;
  sketch.minorVersion = minor;
  return outcome(sketch.bytes(), {.expectedName = "T", .enablePreview = enablePreview});
}

TEST(Format, Versions) {
  EXPECT_EQ(outcomeOfVersion(45, 3), "accepted");
  EXPECT_EQ(outcomeOfVersion(61, 0xFFFF, true), "accepted");
  EXPECT_THAT(outcomeOfVersion(62, 0),
              StartsWith("java/lang/UnsupportedClassVersionError: T has been compiled by a more "
                         "recent version of the Java Runtime (class file version 62.0)"));
  EXPECT_THAT(outcomeOfVersion(44, 0), HasSubstr("invalid major version"));
  EXPECT_THAT(outcomeOfVersion(61, 1), HasSubstr("non-zero minor version"));
  EXPECT_THAT(outcomeOfVersion(61, 0xFFFF), HasSubstr("--enable-preview"));
  EXPECT_THAT(outcomeOfVersion(60, 0xFFFF, true), HasSubstr("another release"));
}

TEST(Format, TheFileEndsWithTheClass) {
  ClassSketch sketch;
  sketch.method(0, "m", "()V", {sketch.code()});
  Buffer bytes = sketch.bytes();
  EXPECT_EQ(outcome(bytes), "accepted");
  EXPECT_THAT(outcome(join({bytes, {0}})), HasSubstr("Extra bytes"));
  EXPECT_THAT(outcome(join({{0}, bytes})), HasSubstr("magic"));
  while (!bytes.empty()) {
    bytes.pop_back();
    EXPECT_EQ(outcome(bytes), "java/lang/ClassFormatError: Truncated class file");
  }
}

TEST(Format, AModuleDescriptorIsNoClass) {
  ClassSketch sketch;
  sketch.flags = JVM_ACC_MODULE;
  sketch.constant(ConstantTag::Module, words({1}));
  EXPECT_THAT(outcome(sketch.bytes()), StartsWith("java/lang/NoClassDefFoundError"));
}

TEST(Format, AttributesThatTheVmDoesNotUseAreCheckedToo) {
  expectRefused("Wrong Deprecated attribute length", [](ClassSketch& t) { t.add("Deprecated", {0}); });
  expectRefused("Multiple SourceDebugExtension", [](ClassSketch& t) {
    t.add("SourceDebugExtension", {1});
    t.add("SourceDebugExtension", {2});
  });
  expectRefused("Duplicate entry \"Inner\"", [](ClassSketch& t) {
    const Buffer entry = words({t.classNamed("Inner"), 0, 0, 0});
    t.add("InnerClasses", counted({entry, entry}));
  });
  expectRefused("listed twice", [](ClassSketch& t) {
    const Buffer variable = words({0, 2, t.utf8("x"), t.utf8("I"), 0});
    t.method(0, "m", "()V", {t.code(1, {}, {t.attribute("LocalVariableTable", counted({variable, variable}))})});
  });
  expectRefused("\"y\" of method \"m\" is only in the LocalVariableTypeTable", [](ClassSketch& t) {
    const Buffer plain = t.attribute("LocalVariableTable", words({1, 0, 2, t.utf8("x"), t.utf8("I"), 0}));
    const Buffer generic = t.attribute("LocalVariableTypeTable", words({1, 0, 2, t.utf8("y"), t.utf8("TT;"), 0}));
    t.method(0, "m", "()V", {t.code(1, {}, {plain, generic})});
  });
}

TEST(Format, FilesFromBeforeJava5MayBeSloppier) {
  ClassSketch sketch;
  sketch.flags = kInterface;
  sketch.add("InnerClasses", words({0, 0}));
  sketch.method(JVM_ACC_PUBLIC | JVM_ACC_PROTECTED | JVM_ACC_ABSTRACT, "m", "()V");
  EXPECT_THAT(outcome(sketch.bytes()), StartsWith("java/lang/ClassFormatError"));
  sketch.majorVersion = 48;
  EXPECT_EQ(outcome(sketch.bytes()), "accepted");
}

TEST(Format, Constants) {
  expectRefused("Unknown constant tag 2", [](ClassSketch& t) { t.constant(ConstantTag{2}, {}); });
  expectRefused("Illegal UTF8", [](ClassSketch& t) { t.utf8("\xFF"); });
  expectRefused("index 99", [](ClassSketch& t) { t.constant(ConstantTag::String, words({99})); });
  expectRefused("Illegal class name \"a.b\"", [](ClassSketch& t) { t.classNamed("a.b"); });
  expectRefused("Illegal signature \"(\"", [](ClassSketch& t) { t.nameAndType("unused", "("); });
  expectRefused("method handle kind 0", [](ClassSketch& t) { t.constant(ConstantTag::MethodHandle, {0, 0, 1}); });
  expectRefused("handle's member", [](ClassSketch& t) { t.constant(ConstantTag::MethodHandle, {1, 0, 1}); });
  expectRefused("Missing bootstrap method",
                [](ClassSketch& t) { t.constant(ConstantTag::Dynamic, words({0, t.nameAndType("a", "I")})); });
  expectRefused("Illegal signature",
                [](ClassSketch& t) { t.constant(ConstantTag::Method, words({t.thisClass, t.nameAndType("a", "I")})); });
  expectRefused("does not support constant tag", [](ClassSketch& t) {
    t.majorVersion = 50;
    t.constant(ConstantTag::MethodType, words({t.utf8("()V")}));
  });
}

TEST(Format, Hierarchy) {
  expectRefused("class modifiers", [](ClassSketch& t) { t.flags = JVM_ACC_FINAL | JVM_ACC_ABSTRACT; });
  expectRefused("for this class", [](ClassSketch& t) { t.thisClass = 1; });
  expectRefused("for the superclass", [](ClassSketch& t) { t.superclass = 0; });
  expectRefused("\"[I\" for the superclass", [](ClassSketch& t) { t.superclass = t.classNamed("[I"); });
  expectRefused("Interfaces must have", [](ClassSketch& t) {
    t.flags = kInterface;
    t.superclass = t.classNamed("S");
  });
  expectRefused("cannot implement", [](ClassSketch& t) {
    t.thisClass = t.superclass;
    t.implement("I");
  });
  expectRefused("Duplicate interface \"I\"", [](ClassSketch& t) {
    t.implement("I");
    t.implement("I");
  });
}

TEST(Format, Fields) {
  expectRefused("Illegal field name", [](ClassSketch& t) { t.field(0, "a/b", "I"); });
  expectRefused("Illegal signature", [](ClassSketch& t) { t.field(0, "a", "II"); });
  expectRefused("Illegal modifiers", [](ClassSketch& t) { t.field(JVM_ACC_PRIVATE | JVM_ACC_PROTECTED, "a", "I"); });
  expectRefused("constant value",
                [](ClassSketch& t) { t.field(JVM_ACC_STATIC, "a", "I", {t.attribute("ConstantValue", words({1}))}); });
  expectRefused("Duplicate field \"a\"", [](ClassSketch& t) {
    t.field(0, "a", "I");
    t.field(JVM_ACC_STATIC, "a", "I");
  });
}

TEST(Format, Methods) {
  expectRefused("Absent Code", [](ClassSketch& t) { t.method(0, "m", "()V"); });
  expectRefused("native or abstract", [](ClassSketch& t) { t.method(kStaticNative, "m", "()V", {t.code()}); });
  expectRefused("Multiple Code", [](ClassSketch& t) { t.method(0, "m", "()V", {t.code(), t.code()}); });
  expectRefused("Illegal method name", [](ClassSketch& t) { t.method(kStaticNative, "a>", "()V"); });
  expectRefused("Illegal signature", [](ClassSketch& t) { t.method(0, "<init>", "()Z", {t.code()}); });
  expectRefused("Illegal modifiers", [](ClassSketch& t) { t.method(JVM_ACC_FINAL, "<init>", "()V", {t.code()}); });
  expectRefused("not static", [](ClassSketch& t) { t.method(0, "<clinit>", "()V", {t.code()}); });
  expectRefused("can't fit", [](ClassSketch& t) { t.method(0, "m", "(D)V", {t.code(2)}); });
  expectRefused("Too many arguments",
                [](ClassSketch& t) { t.method(JVM_ACC_NATIVE, "m", "(" + std::string(255, 'I') + ")V"); });
  expectRefused("table range", [](ClassSketch& t) { t.method(0, "m", "()V", {t.code(1, {words({0, 3, 0, 0})})}); });
  expectRefused("table handler", [](ClassSketch& t) { t.method(0, "m", "()V", {t.code(1, {words({0, 2, 2, 0})})}); });
  expectRefused("Invalid pc 2", [](ClassSketch& t) {
    t.method(0, "m", "()V", {t.code(1, {}, {t.attribute("LineNumberTable", words({1, 2, 7}))})});
  });
}

TEST(Format, ClassAttributes) {
  expectRefused("Wrong SourceFile attribute length", [](ClassSketch& t) { t.add("SourceFile", words({1, 1})); });
  expectRefused("Wrong NestMembers attribute length", [](ClassSketch& t) { t.add("NestMembers", words({1})); });
  expectRefused("Conflicting", [](ClassSketch& t) {
    t.add("NestHost", words({t.superclass}));
    t.add("NestMembers", words({1, t.superclass}));
  });
}

TEST(Format, AttributesNewerThanTheFileAreIgnored) {
  ClassSketch sketch;
  sketch.majorVersion = 54;
  sketch.add("NestHost", {1, 2, 3});
  EXPECT_EQ(parseClassFile(sketch.bytes()).nestHostIndex, 0);
}

TEST(Format, ReadsConstantsAndCode) {
  ClassSketch sketch;
  const uint16_t wide = sketch.constant(ConstantTag::Long, words({0x8001, 2, 3, 4}));
  const Buffer lines = sketch.attribute("LineNumberTable", words({2, 0, 10, 1, 11}));
  sketch.field(JVM_ACC_STATIC, "f", "J", {sketch.attribute("ConstantValue", words({wide}))});
  sketch.method(0, "m", "(J[D)V", {sketch.code(5, {words({0, 1, 1, sketch.superclass})}, {lines})});
  const Buffer bytes = sketch.bytes();
  const ClassFile file = parseClassFile(bytes);
  EXPECT_EQ(file.constants[file.fields.at(0).constantValueIndex].bits, 0x8001'0002'0003'0004);
  EXPECT_EQ(file.constants[wide + 1].tag, ConstantTag::Unused);
  const ParsedMethod& method = file.methods.at(0);
  EXPECT_EQ(method.argumentSlots, 4);
  EXPECT_EQ(method.maxLocals, 5);
  EXPECT_EQ(method.code.back(), JVM_OPC_return);
  EXPECT_EQ(file.text(method.handlers.at(0).catchTypeIndex), "java/lang/Object");
  EXPECT_EQ(method.lineNumbers.at(1).line, 11);
}

TEST(Format, OnlyPrivilegedClassesInstructTheVm) {
  ClassSketch sketch;
  const Buffer nested = join({{'['}, words({2}), {'e'}, words({1, 1}), {'@'}, words({1, 1, 1}), {'I'}, words({1})});
  const Buffer annotations = counted({join({words({sketch.utf8("LOther;"), 1, 1}), nested}),
                                      words({sketch.utf8("Ljdk/internal/vm/annotation/Hidden;"), 0})});
  sketch.method(kStaticNative, "m", "()V", {sketch.attribute("RuntimeVisibleAnnotations", annotations)});
  const Buffer bytes = sketch.bytes();
  const VmAnnotations found = parseClassFile(bytes, {.expectedName = "T", .privileged = true}).methods[0].vmAnnotations;
  EXPECT_TRUE(found.hidden && !found.forceInline);
  EXPECT_FALSE(bool{parseClassFile(bytes).methods[0].vmAnnotations.hidden});
}

TEST(Names, ModifiedUtf8) {
  EXPECT_TRUE(isModifiedUtf8("a\xC0\x80\xC3\xA9\xED\xA0\x80"));
  for (const char* text : {"\x80", "\xC3", "\xC3z", "\xC1\x81", "\xE0\x80\x80", "\xF0\x9F\x98\x80"}) {
    EXPECT_FALSE(isModifiedUtf8(text)) << text;
  }
  EXPECT_FALSE(isModifiedUtf8(std::string(1, '\0')));
  EXPECT_TRUE(isModifiedUtf8("\xC1\x81", /*allowOverlong=*/true));
}

TEST(Names, Descriptors) {
  EXPECT_TRUE(isFieldDescriptor(std::string(255, '[') + "La/b);"));
  EXPECT_FALSE(isFieldDescriptor(std::string(256, '[') + "I"));
  for (const char* descriptor : {"", "[", "V", "L;", "La", "L/a;", "La/;", "La//b;", "La.b;", "L[I;"}) {
    EXPECT_FALSE(isFieldDescriptor(descriptor)) << descriptor;
  }
  EXPECT_EQ(countParameterSlots("(D[JLa);)La;"), 4U);
  for (const char* descriptor : {"", "(", "()", "(V)V", "()VV", "I)V"}) {
    EXPECT_EQ(countParameterSlots(descriptor), std::nullopt) << descriptor;
  }
}

}  // namespace
}  // namespace shunt
