#pragma once

#include "runtime/linker/handle_linkers.h"
#include "runtime/threads/handles.h"

// The VM's side of java.lang.invoke.MemberName. To read one back, see methodOfMemberName.
namespace shunt {

// Resolves the MemberName to this method or field, as reflection sees it. The library asks for the name and the type
// when it needs them. All that take a thread throw JavaThrow.
void fillMemberName(Thread& thread, Handle memberName, Method& method);
void fillMemberName(Object* memberName, const Field& field);

// Finds the member that the MemberName's class, name, type and reference kind describe, or throws the LinkageError
// that the bytecode of that kind would get. Unless `caller` is null, it must have access to a method.
// The library probes for many members that do not exist, and for those ReturnFalse makes no exception at all.
enum class OnFailure : uint8_t { Throw, ReturnFalse };
bool resolveMemberName(Thread& thread, Handle memberName, Class* caller, OnFailure onFailure);

// Supplies the name and the type of a resolved MemberName, where they are missing.
void expandMemberName(Thread& thread, Handle memberName);

// Of a resolved MemberName: a field's offset; a method's table index, or kNoIndex if the call does not dispatch.
int32_t memberNameIndex(Object* memberName);
// The mirror of its declaring class.
Object* memberNameHolder(Object* memberName);

}  // namespace shunt
