#pragma once

#include "runtime/classfile/class_reader.h"

namespace shunt::classfile {

ParsedField readField(ClassReader& reader);
ParsedMethod readMethod(ClassReader& reader);
ParsedMember readRecordComponent(ClassReader& reader);

}  // namespace shunt::classfile
