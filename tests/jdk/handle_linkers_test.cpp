#include "runtime/linker/handle_linkers.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/jdk/reflection/member_names.h"
#include "tests/harness/embedded_vm.h"

namespace shunt {
namespace {

using testing::ElementsAre;

constexpr const char* kMethodHandle = "java/lang/invoke/MethodHandle";

class HandleLinkers : public testing::Test {
 protected:
  Handle memberNameFor(Method& method) const {
    const Handle member = vm.instantiate("java/lang/invoke/MemberName");
    fillMemberName(vm.thread(), member, method);
    return member;
  }

  static Method* targetOf(HandleLinker linker, Handle receiver, Handle member) {
    return findLinkedTarget(linker, encode(receiver.get()), encode(member.get()));
  }

  std::string errorOf(HandleLinker linker, Handle receiver, Handle member) const {
    EXPECT_EQ(targetOf(linker, receiver, member), nullptr);
    return vm.thrownBy([&] {
      raiseLinkedTargetError(vm.thread(), linker, encode(receiver.get()), encode(member.get()));
      rethrowPending(vm.thread());
    });
  }

  harness::InVm vm;
};

TEST_F(HandleLinkers, AreKnownByName) {
  EXPECT_EQ(handleLinkerOf(vm.method(kMethodHandle, "invokeBasic")), HandleLinker::InvokeBasic);
  EXPECT_EQ(handleLinkerOf(vm.method(kMethodHandle, "linkToInterface")), HandleLinker::LinkToInterface);
  EXPECT_EQ(handleLinkerOf(vm.method(kMethodHandle, "invokeExact")), HandleLinker::None);
  EXPECT_EQ(handleLinkerOf(vm.method(kMethodHandle, "bindTo")), HandleLinker::None);
}

TEST_F(HandleLinkers, AreSharedByDescriptorsOfOneBasicForm) {
  const Method& basic = handleLinkerMethod(HandleLinker::InvokeBasic, "(Z[JD)C");

  EXPECT_EQ(basic.descriptor->view(), "(ILjava/lang/Object;D)I");
  EXPECT_THAT(std::vector(basic.argumentTypes.begin(), basic.argumentTypes.end()),
              ElementsAre(BasicType::Reference, BasicType::Int, BasicType::Reference, BasicType::Double));
  EXPECT_EQ(&handleLinkerMethod(HandleLinker::InvokeBasic, "(SLjava/lang/String;D)B"), &basic);
  EXPECT_NE(&handleLinkerMethod(HandleLinker::InvokeBasic, "(Z[JF)C"), &basic);
  EXPECT_NE(&handleLinkerMethod(HandleLinker::LinkToStatic, "(Z[JD)C"), &basic);
}

TEST_F(HandleLinkers, SelectByTheReceiverUnlessSpecial) {
  Method& inherited = vm.method("java/lang/Object", "hashCode");
  Method& overriding = vm.method("java/lang/String", "hashCode");
  Method& length = vm.method("java/lang/String", "length");
  const Handle text = vm.string("text");
  const Handle hashCode = memberNameFor(inherited);

  EXPECT_EQ(targetOf(HandleLinker::LinkToVirtual, text, hashCode), &overriding);
  EXPECT_EQ(targetOf(HandleLinker::LinkToSpecial, text, hashCode), &inherited);
  EXPECT_EQ(targetOf(HandleLinker::LinkToInterface, text, memberNameFor(vm.method("java/lang/CharSequence", "length"))),
            &length);
}

TEST_F(HandleLinkers, SayWhyThereIsNoTarget) {
  const Handle run = memberNameFor(vm.method("java/lang/Runnable", "run"));

  EXPECT_EQ(errorOf(HandleLinker::LinkToInterface, vm.string("text"), run),
            "java.lang.IncompatibleClassChangeError: Class java.lang.String does not implement the requested interface "
            "java.lang.Runnable");
  EXPECT_EQ(errorOf(HandleLinker::LinkToSpecial, {}, run), "java.lang.NullPointerException");
  EXPECT_EQ(errorOf(HandleLinker::InvokeBasic, {}, {}), "java.lang.NullPointerException");
}

}  // namespace
}  // namespace shunt
