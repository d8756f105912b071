#pragma once

#include <span>

#include "runtime/bytecode/verifier/frame.h"
#include "runtime/bytecode/verifier/method_code.h"

namespace shunt::verifier {

// By bci: the frame that the StackMapTable attribute declares there, or null.
using StackMap = std::span<const SavedFrame*>;

// Reads the attribute (JVMS 4.7.4). The frame is that of the method's entry, and is left in some other state.
StackMap readStackMap(TypeSystem& types, const MethodCode& code, Frame& frame, uint32_t argumentWords,
                      Workspace& workspace);

}  // namespace shunt::verifier
