#pragma once

#include <cstdint>

#include "runtime/bytecode/register_code.h"
#include "runtime/threads/handles.h"

// Resolving symbolic references, with access checks and sticky errors. All that take a thread throw JavaThrow.
namespace shunt {

// All that a tier must do before it can run an instruction: resolves what it names, makes the instruction's own
// checks, and sets Instruction::link or the call site's binding. Then initialises classToInitialize, if there is one.
// LoadAppendix links the Invoke after it as well.
void linkInstruction(Thread& thread, const RegisterCode& code, const Instruction& instruction);

// Of a linked New, GetStatic, PutStatic or static Invoke; otherwise null.
Class* classToInitialize(const Instruction& instruction);

// Whether a tier may run the instruction from now on without linkInstruction: it is linked, and its class initialised.
bool isReady(const Instruction& instruction);

// For a compiler, on any thread: links the instruction if that takes no loading, no allocation, no Java and no error,
// and does not initialise. Returns whether it is linked.
bool tryLinkInstruction(const RegisterCode& code, const Instruction& instruction);

Class& resolveClass(Thread& thread, Class& referrer, uint16_t index);
// Null unless it has been resolved. Any thread may ask.
Class* resolvedClassOrNull(const Class& referrer, uint16_t index);
// The same, but resolves the class if that takes no loading and gives no error.
Class* peekClass(Class& referrer, uint16_t index);
// Any loadable constant; primitives come boxed.
Object* resolveConstant(Thread& thread, Class& referrer, uint16_t index);
// The cell that holds a constant other than a number, once it is resolved.
Ref* resolveConstantCell(Thread& thread, Class& referrer, uint16_t index);
// Null if resolving is still to do. Any thread may ask.
Ref* peekConstantCell(Class& referrer, uint16_t index);

}  // namespace shunt
