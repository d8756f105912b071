#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "runtime/bytecode/translator.h"
#include "runtime/linker/access.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/lookup.h"
#include "runtime/linker/resolution.h"
#include "runtime/linker/throwables.h"
#include "tests/classfile/class_sketch.h"
#include "tests/harness/embedded_vm.h"

namespace shunt {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr uint16_t kPublicInterface = JVM_ACC_PUBLIC | JVM_ACC_INTERFACE | JVM_ACC_ABSTRACT;
constexpr uint16_t kPublicStatic = JVM_ACC_PUBLIC | JVM_ACC_STATIC;

ClassSketch sketch(std::string_view name, std::string_view superclass = "java/lang/Object",
                   uint16_t flags = JVM_ACC_PUBLIC) {
  ClassSketch file;
  file.thisClass = file.classNamed(name);
  file.superclass = file.classNamed(superclass);
  file.flags = flags;
  return file;
}

// One instruction that names a member.
struct Use {
  uint8_t opcode;
  ConstantTag tag;
  const char* holder;
  const char* name;
  const char* descriptor;
};

// Each test defines its classes in a loader of its own, whose parent is the boot loader.
class Linkage : public testing::Test {
 protected:
  Class& define(const ClassSketch& file, bool isHidden = false) {
    const Buffer bytes = file.bytes();
    ClassDefinition definition;
    definition.bytes = bytes;
    definition.isHidden = isHidden;
    return defineClass(vm.thread(), loader, definition);
  }

  std::string errorOfDefining(const ClassSketch& file) {
    return vm.thrownBy([&] { define(file); });
  }

  // Links the instruction in a new class, without running it.
  std::string errorOfLinking(const Use& use) {
    ClassSketch file = sketch("User" + std::to_string(userCount_++));
    const uint16_t member =
        file.constant(use.tag, words({file.classNamed(use.holder), file.nameAndType(use.name, use.descriptor)}));
    const Buffer operand = use.opcode == JVM_OPC_putstatic ? Buffer{JVM_OPC_iconst_0} : Buffer{JVM_OPC_aconst_null};
    const Buffer count = use.opcode == JVM_OPC_invokeinterface ? Buffer{1, 0} : Buffer{};
    const Buffer code = join({operand, {use.opcode}, words({member}), count, {JVM_OPC_return}});
    file.method(kPublicStatic, "run", "()V",
                {file.attribute("Code", join({words({2, 0, 0, code.size()}), code, words({0, 0})}))});
    const RegisterCode& translated = registerCodeOf(define(file).methods.front());
    return vm.thrownBy([&] {
      for (const Instruction& instruction : translated.instructions) {
        linkInstruction(vm.thread(), translated, instruction);
      }
    });
  }

  const harness::InVm vm;
  Loader& loader = loaderOf(vm.call(vm.method("linker/Shapes", "newLoader")).asObject());

 private:
  int userCount_ = 0;
};

TEST_F(Linkage, UnsuitableSupertypesAreRefused) {
  EXPECT_EQ(errorOfDefining(sketch("A", "java/lang/String")),
            "java.lang.IncompatibleClassChangeError: class A cannot inherit from final class java.lang.String");
  EXPECT_EQ(errorOfDefining(sketch("A", "java/lang/Runnable")),
            "java.lang.IncompatibleClassChangeError: class A has interface java.lang.Runnable as super class");
  EXPECT_EQ(errorOfDefining(sketch("A", "Absent")), "java.lang.NoClassDefFoundError: Absent");
  EXPECT_THAT(errorOfDefining(sketch("A", "java/lang/AbstractStringBuilder")),
              StartsWith("java.lang.IllegalAccessError: class A cannot access its abstract superclass"));
  EXPECT_THAT(errorOfDefining(sketch("A", "java/lang/reflect/Executable")), HasSubstr("inherit from sealed class"));
  EXPECT_THAT(errorOfDefining(sketch("A", "jdk/internal/misc/VM")),
              HasSubstr("module java.base does not export jdk.internal.misc to unnamed module @0x"));
  EXPECT_THAT(errorOfDefining(sketch("A", "jdk/internal/reflect/MagicAccessorImpl")),
              HasSubstr("cannot access jdk/internal/reflect superclass"));
  EXPECT_EQ(errorOfDefining(sketch("A")), "");
}

TEST_F(Linkage, AFinalMethodCannotBeOverridden) {
  ClassSketch file = sketch("A");
  file.method(JVM_ACC_PUBLIC, "notify", "()V", {file.code()});
  EXPECT_EQ(errorOfDefining(file),
            "java.lang.IncompatibleClassChangeError: class A overrides final method java.lang.Object.notify()V");
}

TEST_F(Linkage, NamesAreGuarded) {
  EXPECT_EQ(errorOfDefining(sketch("java/lang/Mine")),
            "java.lang.SecurityException: Prohibited package name: java.lang");
  const Buffer bytes = sketch("Actual").bytes();
  ClassDefinition misnamed;
  misnamed.bytes = bytes;
  misnamed.expectedName = "Expected";
  EXPECT_EQ(vm.thrownBy([&] { defineClass(vm.thread(), loader, misnamed); }),
            "java.lang.NoClassDefFoundError: Expected (wrong name: Actual)");
  define(sketch("Twice"));
  EXPECT_THAT(errorOfDefining(sketch("Twice")), HasSubstr("attempted duplicate class definition for Twice."));
  EXPECT_THAT(errorOfDefining(sketch("Twice")), HasSubstr(", parent loader 'bootstrap')"));
}

TEST_F(Linkage, AHiddenClassIsKnownOnlyToItself) {
  const ClassSketch file = sketch("p/H");
  Class& first = define(file, true);
  const Class& second = define(file, true);
  EXPECT_NE(first.name, second.name);
  EXPECT_THAT(first.externalName(), StartsWith("p.H/0x"));
  EXPECT_EQ(&resolveClass(vm.thread(), first, file.thisClass), &first);
  EXPECT_EQ(loader.findClass("p/H"), nullptr);
  EXPECT_EQ(loader.findClass(first.name), nullptr);
  EXPECT_THAT(arrayClassOf(vm.thread(), first).externalName(), StartsWith("[Lp.H/0x"));
}

TEST_F(Linkage, AFailedResolutionStaysFailed) {
  ClassSketch file = sketch("Early");
  const uint16_t tried = file.classNamed("Late");
  const uint16_t untried = file.classNamed("Late");
  Class& early = define(file);
  const auto resolveTried = [&] { resolveClass(vm.thread(), early, tried); };
  EXPECT_EQ(vm.thrownBy(resolveTried), "java.lang.NoClassDefFoundError: Late");

  const Class& late = define(sketch("Late"));
  EXPECT_EQ(peekClass(early, tried), nullptr);
  EXPECT_EQ(vm.thrownBy(resolveTried), "java.lang.NoClassDefFoundError: Late");
  EXPECT_EQ(&resolveClass(vm.thread(), early, untried), &late);
}

TEST_F(Linkage, ANestHostMustOwnItsMember) {
  ClassSketch hostFile = sketch("Host");
  hostFile.add("NestMembers", words({1, hostFile.classNamed("Mate")}));
  const Class& host = define(hostFile);
  const auto hostOf = [&](std::string_view name, std::string_view claimed) {
    ClassSketch file = sketch(name);
    file.add("NestHost", words({file.classNamed(claimed)}));
    return nestHostOf(vm.thread(), define(file)).name->view();
  };
  EXPECT_EQ(hostOf("Mate", "Host"), host.name->view());
  EXPECT_EQ(hostOf("Pretender", "Host"), "Pretender");
  EXPECT_EQ(hostOf("Orphan", "Absent"), "Orphan");
}

TEST_F(Linkage, EachInstructionChecksItsMember) {
  ClassSketch file = sketch("C");
  file.field(JVM_ACC_PUBLIC, "instance", "I");
  file.field(kPublicStatic | JVM_ACC_FINAL, "constant", "I");
  file.field(JVM_ACC_PRIVATE | JVM_ACC_STATIC, "secret", "I");
  file.method(kPublicStatic, "s", "()V", {file.code()});
  file.method(JVM_ACC_PUBLIC, "v", "()V", {file.code()});
  define(file);

  using enum ConstantTag;
  const std::vector<std::pair<Use, const char*>> cases = {
      {{JVM_OPC_getstatic, Field, "C", "instance", "I"}, "ChangeError: Expected static field C.instance"},
      {{JVM_OPC_getfield, Field, "C", "constant", "I"}, "ChangeError: Expected non-static field C.constant"},
      {{JVM_OPC_getfield, Field, "C", "instance", "J"}, "NoSuchFieldError: instance"},
      {{JVM_OPC_getfield, Field, "java/lang/Class", "vmClass", "I"}, "NoSuchFieldError: vmClass"},
      {{JVM_OPC_getstatic, Field, "C", "secret", "I"}, "tried to access private field C.secret"},
      {{JVM_OPC_putstatic, Field, "C", "constant", "I"}, "Update to static final field C.constant attempted from a"},
      {{JVM_OPC_invokestatic, Method, "C", "v", "()V"}, "ChangeError: Expected static method 'void C.v()'"},
      {{JVM_OPC_invokevirtual, Method, "C", "s", "()V"}, "ChangeError: Expecting non-static method 'void C.s()'"},
      {{JVM_OPC_invokevirtual, Method, "C", "absent", "()V"}, "NoSuchMethodError: 'void C.absent()'"},
      {{JVM_OPC_invokevirtual, Method, "C", "finalize", "()V"}, "tried to access protected method"},
      {{JVM_OPC_invokespecial, Method, "C", "<init>", "()V"}, "NoSuchMethodError: C: method 'void <init>()' not found"},
      {{JVM_OPC_invokeinterface, InterfaceMethod, "C", "v", "()V"}, "Found class C, but interface was expected"},
      {{JVM_OPC_invokevirtual, Method, "java/lang/Runnable", "run", "()V"}, "Found interface java.lang.Runnable"},
      {{JVM_OPC_invokestatic, InterfaceMethod, "C", "s", "()V"}, "Method 'void C.s()' must be Methodref constant"},
      {{JVM_OPC_invokeinterface, InterfaceMethod, "java/lang/Runnable", "finalize", "()V"}, "NoSuchMethodError"},
  };
  for (const auto& [use, error] : cases) {
    EXPECT_THAT(errorOfLinking(use), HasSubstr(error));
  }
  EXPECT_EQ(errorOfLinking({JVM_OPC_invokeinterface, InterfaceMethod, "java/lang/Runnable", "hashCode", "()I"}), "");
  EXPECT_EQ(errorOfLinking({JVM_OPC_invokevirtual, Method, "[I", "clone", "()Ljava/lang/Object;"}), "");
}

TEST_F(Linkage, ALadderOfDiamondsIsSearchedAndInitialisedQuickly) {
  constexpr int kRungs = 60;
  const auto rung = [](char side, int level) { return side + std::to_string(level); };
  for (int level = 0; level < kRungs; level++) {
    for (const char side : {'L', 'R'}) {
      ClassSketch file = sketch(rung(side, level), "java/lang/Object", kPublicInterface);
      if (level > 0) {
        file.implement(rung('L', level - 1));
        file.implement(rung('R', level - 1));
      } else {
        file.field(kPublicStatic | JVM_ACC_FINAL, "shared", "I");
      }
      define(file);
    }
  }
  ClassSketch file = sketch("Top");
  file.implement(rung('R', kRungs - 1));
  Class& top = define(file);
  const Symbol* type = Symbol::intern("I");
  EXPECT_EQ(lookUpField(top, Symbol::intern("absent"), type), nullptr);
  EXPECT_EQ(lookUpField(top, Symbol::intern("shared"), type)->holder->name->view(), "L0");
  initializeClass(vm.thread(), top);
  EXPECT_FALSE(loader.findClass("L0")->isInitialized());
}

TEST_F(Linkage, ACompilerLinksWithoutLoadingOrInitialising) {
  Method& method = vm.method("linker/Shapes", "readUnloaded");
  const RegisterCode& code = registerCodeOf(method);
  const Instruction& read = *std::ranges::find(code.instructions, Operation::GetStatic, &Instruction::operation);
  EXPECT_FALSE(tryLinkInstruction(code, read));

  const Class& holder = loadClass(vm.thread(), *method.holder->loader, "linker/Shapes$Unloaded");
  EXPECT_TRUE(tryLinkInstruction(code, read));
  EXPECT_EQ(classToInitialize(read), &holder);
  EXPECT_FALSE(isReady(read));

  linkInstruction(vm.thread(), code, read);
  EXPECT_TRUE(isReady(read));
}

TEST_F(Linkage, AFailedInitialiserIsTheCauseOfLaterErrors) {
  Thread& thread = vm.thread();
  Class& broken = loadClass(thread, *vm.klass("linker/Shapes").loader, "linker/Shapes$Broken");
  EXPECT_EQ(vm.thrownBy([&] { initializeClass(thread, broken); }), "java.lang.ExceptionInInitializerError");

  catchJava(thread, [&] { initializeClass(thread, broken); });
  const std::string later = describeThrowable(takeException(thread));
  EXPECT_THAT(later, StartsWith("java.lang.NoClassDefFoundError: Could not initialize class linker.Shapes$Broken"));
  EXPECT_THAT(later, HasSubstr("Exception java.lang.IllegalStateException: no value [in thread \"main\"]"));
}

}  // namespace
}  // namespace shunt
