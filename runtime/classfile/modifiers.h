#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/classfile/class_reader.h"

// Which access flags go together (JVMS 4.1, 4.5 and 4.6). Each function takes the flags as the file has them, and
// returns those that mean something, or throws.
namespace shunt::classfile {

uint16_t checkClassFlags(const ClassReader& reader, uint16_t flags);
uint16_t checkInnerClassFlags(const ClassReader& reader, uint16_t flags);
uint16_t checkFieldFlags(const ClassReader& reader, uint16_t flags, std::string_view name);
uint16_t checkMethodFlags(const ClassReader& reader, uint16_t flags, std::string_view name);

}  // namespace shunt::classfile
