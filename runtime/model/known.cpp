#include "runtime/model/known.h"

#include <fmt/core.h>

#include "runtime/model/metadata_roots.h"
#include "runtime/support/fatal.h"

namespace shunt {
namespace {

Class& loadedBootClass(const char* name) {
  Class* klass = Loader::boot().findClass(name);
  if (klass == nullptr) {
    fatal(fmt::format("the VM needs {} before it is loaded", name));
  }
  return *klass;
}

}  // namespace

Class& KnownClass::find() const {
  return *found.setOnce(&loadedBootClass(name));
}

uint32_t KnownField::find() const {
  const Field* field = loadedBootClass(className).findField(Symbol::find(name), Symbol::find(descriptor));
  if (field == nullptr) {
    fatal(fmt::format("the class library lacks the field {}.{} of type {}", className, name, descriptor));
  }
  return foundOffset.setOnce(field->offset);
}

Method& KnownMethod::find() const {
  Method* method = loadedBootClass(className).findMethod(Symbol::find(name), Symbol::find(descriptor));
  if (method == nullptr) {
    fatal(fmt::format("the class library lacks the method {}.{}{}", className, name, descriptor));
  }
  return *found.setOnce(method);
}

Class& primitiveClass(BasicType type) {
  return *MetadataRoots::get().primitiveClasses[static_cast<size_t>(type)];
}

}  // namespace shunt
