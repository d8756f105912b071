#pragma once

#include <string_view>

#include "runtime/linker/injected_fields.h"
#include "runtime/model/method.h"
#include "runtime/threads/thread.h"

namespace shunt {

// Which linker a signature-polymorphic method stands for. None if the library links its calls, or if it is ordinary.
HandleLinker handleLinkerOf(const Method& method);

// The one Method for this linker and the basic-typed form of this descriptor.
Method& handleLinkerMethod(HandleLinker linker, std::string_view descriptor);
void forEachHandleLinker(FunctionRef<void(Method&)> visit);

inline constinit KnownField handleForm{"java/lang/invoke/MethodHandle", "form", "Ljava/lang/invoke/LambdaForm;"};
inline constinit KnownField formEntry{"java/lang/invoke/LambdaForm", "vmentry", "Ljava/lang/invoke/MemberName;"};
inline constinit KnownField memberNameMethod{"java/lang/invoke/MemberName", "method",
                                             "Ljava/lang/invoke/ResolvedMethodName;"};

// Null unless the java.lang.invoke.MemberName is a resolved method or constructor.
inline Method* methodOfMemberName(Object* memberName) {
  Object* resolved = memberNameMethod.objectOf(memberName);
  return resolved == nullptr ? nullptr : pointerAt<Method>(injected::vmTarget.of<uint32_t>(resolved));
}

// What a handle linker calls. `receiver` is its first argument if that is a reference, else null; `member` is its last
// argument, and null for InvokeBasic. Null if the call must throw. Never reaches a safepoint.
Method* findLinkedTarget(HandleLinker linker, Ref receiver, Ref member) noexcept;
// Makes pending the reason why that gave null.
void raiseLinkedTargetError(Thread& thread, HandleLinker linker, Ref receiver, Ref member) noexcept;

}  // namespace shunt
