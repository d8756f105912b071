#pragma once

#include "runtime/linker/bootstraps/class_writer.h"
#include "runtime/model/class.h"
#include "runtime/threads/thread.h"

// The conversions of a method call (JLS 5.3), which adapt a lambda's body to its interface.
namespace shunt::bootstraps {

// By identity, widening, boxing or unboxing. Neither is void. Throws JavaThrow.
bool isConvertible(Thread& thread, const Class& from, const Class& to);

// Both change the value on top of the stack. A reference is cast unless it is known to fit.
void writeConversion(CodeWriter& code, const Class& from, const Class& to);
void writeBoxing(CodeWriter& code, BasicType type);

}  // namespace shunt::bootstraps
