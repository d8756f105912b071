#pragma once

#include <memory>
#include <string_view>

#include "runtime/classfile/boot_class_path.h"
#include "runtime/model/class.h"
#include "runtime/threads/thread.h"

namespace shunt {

// For the rest of the process.
void setBootClassPath(std::unique_ptr<BootClassPath> path);
const ModuleImage& moduleImage();
// Adds a jar or a folder to -Xbootclasspath/a. A safepoint; throws FileError.
void extendBootClassPath(Thread& thread, std::string_view path);

// Reads and defines a class that the boot loader has not loaded yet; null if it has none of that name. A package that
// belongs to one of its modules is looked for there alone, any other on the appended path.
Class* loadBootClass(Thread& thread, std::string_view name);

}  // namespace shunt
