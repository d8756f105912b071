#pragma once

#include <string_view>

#include "runtime/model/class.h"
#include "runtime/support/function_ref.h"

namespace shunt {

// Finds a class, never an array class, as the loader of the class under verification does. It throws if it cannot.
using ClassSource = FunctionRef<const Class&(std::string_view name)>;

// Proves that the methods of a class are type-safe (JVMS 4.10). Throws MalformedBytecode for a VerifyError, and
// ClassFileError for a malformed table. Asks for a class only where names alone do not settle a question.
void verifyClass(const Class& klass, ClassSource source);

}  // namespace shunt
