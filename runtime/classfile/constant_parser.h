#pragma once

#include "runtime/classfile/class_reader.h"

namespace shunt::classfile {

void readConstants(ClassReader& reader);
// Checks how the entries refer to each other, and fills in the text of those that stand for a Utf8 entry.
void linkConstants(const ClassReader& reader);
// Needs the BootstrapMethods attribute.
void checkBootstrapIndices(const ClassReader& reader);

// Whether ldc or a bootstrap method can take a constant with this tag.
bool isLoadable(ConstantTag tag);

// `what` is the word for the named thing in a message.
void checkField(const ClassReader& reader, std::string_view what, std::string_view name, std::string_view descriptor);
// Returns the slots that the parameters take.
size_t checkMethod(const ClassReader& reader, std::string_view name, std::string_view descriptor);

}  // namespace shunt::classfile
