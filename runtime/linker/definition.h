#pragma once

#include <optional>

#include "runtime/classfile/boot_class_path.h"
#include "runtime/heap/monitors.h"
#include "runtime/model/loader.h"

// What loading, defining and linking share.
namespace shunt {

// Of any loader but the boot loader.
Loader& parentOf(const Loader& loader);

// Holds the monitor of a class loader that is not parallel-capable.
class LoaderLock {
 public:
  LoaderLock(Thread& thread, const Loader& loader);

 private:
  std::optional<ObjectLock> lock_;
};

// Defines a class that the boot loader has found. If another thread gets there first, returns that thread's class.
// Until Throwable is loaded, a damaged class file is a ClassFileError.
Class& defineBootClass(Thread& thread, std::string_view name, const FoundClass& found, Module& module);

// For a loader that would have two classes of one name, of which this is one.
[[noreturn]] void throwDuplicate(Thread& thread, const Loader& loader, const Class& klass);

// Counts and logs a class that has just been published.
void reportLoaded(const Class& klass, std::string_view source);
// The last step of linkClass.
void markLinked(Class& klass);

}  // namespace shunt
