#pragma once

#include "jit/codegen/assembler.h"
#include "runtime/threads/thread.h"

// Reading class metadata, for methods and stubs alike. All of these take the scratch registers.
namespace shunt::jit {

inline constexpr size_t kTopPcOffset = offsetof(Segment, top) + offsetof(FramePosition, pc);
inline constexpr size_t kTopBaseOffset = offsetof(Segment, top) + offsetof(FramePosition, base);

inline Address inThread(size_t offset) {
  return at(kThread, offset);
}

inline Address classWordOf(Register object) {
  return inObject(object, offsetof(Object, classWord));
}

// False for most array classes, whose test looks at each dimension.
bool hasInlineTypeTest(const Class& klass);
// Branches if whether the object, which is not null, is an instance equals `outcome`.
void branchOnType(Assembler& masm, Register object, const Class& klass, bool outcome, Label target);

// The only bucket that can hold a supertype, of the class in kScratchA for the hash in kScratchB. Leaves kScratchC
// free.
Address findSupertypeBucket(Assembler& masm);

// Puts the target of a Vtable or Itable site into kMethodRegister, from the tables that the options name. Branches if
// the call must throw. Takes every register but the arguments.
void lookUpInTables(Assembler& masm, const CallSite& site, Label onFailure);

// Puts the entry of the method in kMethodRegister into kScratchB.
void loadEntry(Assembler& masm);

// For a stub with a frame of this size: makes its caller the top of the newest segment. Leaves that segment and the
// return address in the two registers, and takes no others.
void recordCaller(Assembler& masm, int32_t frameSize, Register segment, Register returnAddress);

void branchIfThrown(Assembler& masm, Label target);

// Calls a C++ function, and brings its result to kResultRegister.
void callNative(Assembler& masm, Register function);

}  // namespace shunt::jit
