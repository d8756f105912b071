#include <array>
#include <atomic>

#include "runtime/heap/barrier.h"
#include "runtime/jdk/builtins/typed_builtin.h"
#include "runtime/jdk/reflection/member_names.h"
#include "runtime/jdk/reflection/reflection.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/lookup.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/throwing.h"

namespace shunt {
namespace {

constexpr const char* kNatives = "java/lang/invoke/MethodHandleNatives";
constexpr const char* kMethodHandle = "java/lang/invoke/MethodHandle";

constinit KnownField callSiteTarget{"java/lang/invoke/CallSite", "target", "Ljava/lang/invoke/MethodHandle;"};

// A signature-polymorphic method is left unresolved, which tells the library to make an invoker for it.
void initFromReflection(Thread& thread, Handle memberName, Object* reflected) {
  if (reflected->klass().name->view() == "java/lang/reflect/Field") {
    fillMemberName(memberName.get(), fieldOfReflected(reflected));
    return;
  }
  Method& method = methodOfReflected(reflected);
  if (!isSignaturePolymorphic(method)) {
    linkClass(thread, *method.holder);
    fillMemberName(thread, memberName, method);
  }
}

Object* resolve(Thread& thread, Handle memberName, Object* caller, int32_t /*lookupMode*/, bool isSpeculative) {
  const OnFailure onFailure = isSpeculative ? OnFailure::ReturnFalse : OnFailure::Throw;
  Class* callerClass = caller == nullptr ? nullptr : &classOfMirror(caller);
  return resolveMemberName(thread, memberName, callerClass, onFailure) ? memberName.get() : nullptr;
}

int64_t fieldOffset(Thread& /*thread*/, Object* memberName) {
  return memberNameIndex(memberName);
}

Object* staticFieldBase(Thread& /*thread*/, Object* memberName) {
  return memberNameHolder(memberName);
}

// For the library's assertions: the index, and a field's class or a method's own MemberName.
Object* getMemberVmInfo(Thread& thread, Handle memberName) {
  const Handle index(thread, box(thread, BasicType::Long, Slot::of(int64_t{memberNameIndex(memberName.get())})));
  Array* info = newArray(thread, known::objectArray.get(), 2);
  Object* member = memberName.get();
  storeReference(info->elements<Ref>()[0], index.get());
  storeReference(info->elements<Ref>()[1], methodOfMemberName(member) != nullptr ? member : memberNameHolder(member));
  return info;
}

// Every tier loads the target at each call, so no code depends on the old one.
void setCallSiteTarget(Thread& /*thread*/, Object* site, Object* target) {
  Ref& field = callSiteTarget.of<Ref>(site);
  std::atomic_ref(field).store(encode(target));
  cardOf(&field) = kDirtyCard;
}

template <bool kExact>
void refuseReflectiveCall(Thread& thread) {
  throwNew(thread, "java/lang/UnsupportedOperationException",
           kExact ? "MethodHandle.invokeExact cannot be invoked reflectively"
                  : "MethodHandle.invoke cannot be invoked reflectively");
}

constexpr auto kBuiltins = std::to_array<BuiltinEntry>({
    {kNatives, "registerNatives", nullptr, nothingToDo},
    {kNatives, "init", nullptr, builtin<initFromReflection>},
    {kNatives, "expand", nullptr, builtin<expandMemberName>},
    {kNatives, "resolve", nullptr, builtin<resolve>},
    {kNatives, "objectFieldOffset", nullptr, builtin<fieldOffset>},
    {kNatives, "staticFieldOffset", nullptr, builtin<fieldOffset>},
    {kNatives, "staticFieldBase", nullptr, builtin<staticFieldBase>},
    {kNatives, "getMemberVMInfo", nullptr, builtin<getMemberVmInfo>},
    {kNatives, "setCallSiteTargetNormal", nullptr, builtin<setCallSiteTarget>},
    {kNatives, "setCallSiteTargetVolatile", nullptr, builtin<setCallSiteTarget>},
    {kNatives, "clearCallSiteContext", nullptr, nothingToDo},
    // An assertion compares the constants that this lists with the library's; the list may be empty.
    {kNatives, "getNamedCon", nullptr, nothingToDo},
    // The library has no use for the first, and needs the second only if the VM withholds static arguments.
    {kNatives, "getMembers", nullptr, unsupportedBuiltin},
    {kNatives, "copyOutBootstrapArguments", nullptr, unsupportedBuiltin},
    {kMethodHandle, "invoke", nullptr, builtin<refuseReflectiveCall<false>>},
    {kMethodHandle, "invokeExact", nullptr, builtin<refuseReflectiveCall<true>>},
});

}  // namespace

std::span<const BuiltinEntry> methodHandleBuiltins() {
  return kBuiltins;
}

}  // namespace shunt
