#pragma once

#include <cstdint>

#include "runtime/bytecode/register_code.h"
#include "runtime/linker/handle_linkers.h"
#include "runtime/threads/handles.h"

// The constants and call sites that java.lang.invoke links for the VM. All that take a thread throw JavaThrow.
namespace shunt {

// For a field descriptor or "V" in a method type of the referrer.
Class& loadAccessibleType(Thread& thread, Class& referrer, std::string_view descriptor);

// The value of a MethodType, MethodHandle or Dynamic constant; a primitive comes boxed. Neither the value nor an error
// is remembered: that is up to resolveConstant.
Object* makeMethodTypeConstant(Thread& thread, Class& referrer, uint16_t index);
Object* makeMethodHandleConstant(Thread& thread, Class& referrer, uint16_t index);
Object* makeDynamicConstant(Thread& thread, Class& referrer, uint16_t index);

// Links a LoadAppendix and the Dynamic Invoke after it, unless that is done. Racing threads all get the first outcome,
// and an invokedynamic that has failed keeps failing the same way.
void linkDynamicCall(Thread& thread, const RegisterCode& code, const Instruction& loadAppendix);

}  // namespace shunt
