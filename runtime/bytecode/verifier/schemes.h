#pragma once

#include "runtime/bytecode/verifier/type_system.h"
#include "runtime/bytecode/verifier/workspace.h"

// The two ways to verify a method. They share the rules of the instructions, and differ where paths join.
namespace shunt::verifier {

// JVMS 4.10.1: one pass, in which each path must conform to the frame that the stack map declares.
void checkTypes(TypeSystem& types, const Method& method, Workspace& workspace);

// JVMS 4.10.2: the frames of paths are merged until none changes.
void inferTypes(TypeSystem& types, const Method& method, Workspace& workspace);

}  // namespace shunt::verifier
