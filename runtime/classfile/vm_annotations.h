#pragma once

#include "runtime/classfile/class_file.h"

namespace shunt::classfile {

// Finds the VM's annotations in the body of a RuntimeVisibleAnnotations attribute. Malformed annotations do not stop a
// class from loading, so the search just ends at one.
VmAnnotations findVmAnnotations(const ClassFile& file, Bytes annotations);

// Whether the annotations of a class or a field ask for cache lines of its own.
bool hasContendedAnnotation(const ClassFile& file, Bytes annotations);

}  // namespace shunt::classfile
