#include "runtime/linker/boot_loader.h"

#include <exception>
#include <optional>

#include "runtime/classfile/names.h"
#include "runtime/linker/class_table.h"
#include "runtime/linker/definition.h"
#include "runtime/linker/dormant_classes.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/modules.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/known.h"
#include "runtime/threads/safepoint.h"

namespace shunt {
namespace {

std::unique_ptr<BootClassPath> bootClassPath;

std::optional<FoundClass> read(Thread& thread, const Module& module, std::string_view name) {
  try {
    return module.name == nullptr ? bootClassPath->findAppended(name)
                                  : bootClassPath->findInModule(module.name->view(), name);
  } catch (const FileError& error) {
    if (Loader::boot().findClass(known::throwable.name) == nullptr) {
      throw;
    }
    throwNew(thread, kNoClassDefFoundError, error.what());
  }
}

}  // namespace

void setBootClassPath(std::unique_ptr<BootClassPath> path) {
  bootClassPath = std::move(path);
}

const ModuleImage& moduleImage() {
  return bootClassPath->image();
}

// Look-ups take no lock, but none is under way at a safepoint.
void extendBootClassPath(Thread& thread, std::string_view path) {
  std::exception_ptr failure;
  runAtSafepoint(thread, [&] {
    try {
      bootClassPath->append(path);
    } catch (const FileError&) {
      failure = std::current_exception();
    }
  });
  if (failure) {
    std::rethrow_exception(failure);
  }
}

Class* loadBootClass(Thread& thread, std::string_view name) {
  if (!isClassName(name)) {
    return nullptr;
  }
  if (Class* woken = wakeDormantClass(thread, Loader::boot(), name)) {
    return woken;
  }
  const Package* package = findPackage(Loader::boot(), packageNameOf(name));
  Module& module = package != nullptr ? *package->module : defaultModuleOf(Loader::boot());
  const std::optional<FoundClass> found = read(thread, module, name);
  if (!found.has_value()) {
    return nullptr;
  }
  Class& klass = defineBootClass(thread, name, *found, module);
  if (module.name == nullptr) {
    const std::scoped_lock lock(loaderTableMutex);
    if (klass.package->appendedPath == nullptr) {
      klass.package->appendedPath = Symbol::intern(found->source);
    }
  }
  return &klass;
}

}  // namespace shunt
