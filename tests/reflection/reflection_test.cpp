#include "runtime/jdk/reflection/reflection.h"

#include <gtest/gtest.h>

#include <set>

#include "runtime/jdk/reflection/widening.h"
#include "runtime/linker/objects.h"
#include "tests/harness/child_process.h"
#include "tests/harness/embedded_vm.h"

namespace shunt {
namespace {

using harness::InVm;

TEST(ReflectedMembers, LeadBackToTheirMetadata) {
  const InVm vm;
  Class& klass = vm.klass("java/lang/Thread");
  for (Method& method : klass.methods) {
    if (!method.isClassInitializer()) {
      EXPECT_EQ(&methodOfReflected(newReflectedMethod(vm.thread(), method)), &method) << method.externalName();
    }
  }
  for (Field& field : klass.fields) {
    EXPECT_EQ(&fieldOfReflected(newReflectedField(vm.thread(), field)), &field) << field.name->view();
  }
}

TEST(Widening, AllowsExactlyTheConversionsOfTheLanguage) {
  using enum BasicType;
  const std::set<std::pair<BasicType, BasicType>> allowed = {
      {Byte, Short},  {Byte, Int},     {Byte, Long},  {Byte, Float},  {Byte, Double}, {Short, Int},   {Short, Long},
      {Short, Float}, {Short, Double}, {Char, Int},   {Char, Long},   {Char, Float},  {Char, Double}, {Int, Long},
      {Int, Float},   {Int, Double},   {Long, Float}, {Long, Double}, {Float, Double}};
  const InVm vm;
  for (const BasicType from : {Boolean, Byte, Char, Short, Int, Long, Float, Double, Reference}) {
    for (const BasicType to : {Boolean, Byte, Char, Short, Int, Long, Float, Double}) {
      const bool isAllowed = from == to || allowed.contains({from, to});
      EXPECT_EQ(vm.thrownBy([&] { widen(vm.thread(), Slot{}, from, to); }),
                isAllowed ? "" : "java.lang.IllegalArgumentException: argument type mismatch");
    }
  }
}

TEST(Widening, KeepsTheSignAndRoundsOnce) {
  const InVm vm;
  EXPECT_EQ(widen(vm.thread(), Slot::of(-1), BasicType::Int, BasicType::Long).asLong(), -1);
  // By way of a double this would round down to 2^60.
  constexpr int64_t kJustAboveATie = (int64_t{1} << 60) + (int64_t{1} << 36) + 1;
  EXPECT_EQ(widen(vm.thread(), Slot::of(kJustAboveATie), BasicType::Long, BasicType::Float).asFloat(), 0x1.000002p60F);
}

TEST(ReflectedConstants, AnswerForEachKindOfEntry) {
  const harness::Outcome outcome =
      harness::runShunt({"--add-opens=java.base/java.lang=ALL-UNNAMED",
                         "--add-opens=java.base/jdk.internal.reflect=ALL-UNNAMED", "reflection.Constants"});
  EXPECT_EQ(outcome.errors, "");
  EXPECT_EQ(outcome.output,
            "[[100000]]\n"
            "[[1099511627776]]\n"
            "[[2.5]]\n"
            "[[0.125]]\n"
            "[[text]]\n"
            "[[public static final java.io.PrintStream java.lang.System.out]]\n"
            "8 from [class java.lang.Double]\n"
            "5 from [public java.lang.Object()]\n"
            "6 from [[java/lang/Double, valueOf, (D)Ljava/lang/Double;]]\n"
            "6 from [[<init>, ()V]]\n");
}

}  // namespace
}  // namespace shunt
