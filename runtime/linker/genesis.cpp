#include "runtime/linker/genesis.h"

#include <fmt/core.h>

#include <memory>
#include <stdexcept>

#include "runtime/linker/boot_loader.h"
#include "runtime/linker/class_builder.h"
#include "runtime/linker/class_table.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/modules.h"
#include "runtime/model/descriptor.h"
#include "runtime/model/metadata_roots.h"

namespace shunt {
namespace {

// Nothing can be thrown in Java yet.
void loadFirstClass(Thread& thread, const KnownClass& known) {
  Class* klass = findClass(thread, Loader::boot(), known.name);
  if (klass == nullptr) {
    throw std::runtime_error(fmt::format("the class library has no {}", dottedName(known.name)));
  }
  known.found.set(klass);
}

void createPrimitiveClass(Thread& thread, BasicType type) {
  auto draft = Class();
  draft.name = Symbol::intern(primitiveName(type));
  draft.loader = &Loader::boot();
  draft.package = known::object.get().package;
  draft.access = {AccessFlags::kPublic | AccessFlags::kFinal | AccessFlags::kAbstract};
  draft.shape = Shape::Primitive;
  draft.elementType = type;
  draft.state.set(ClassState::Initialized);

  Class& klass = completeDraft(draft);
  createMirror(thread, klass);
  MetadataRoots::get().primitiveClasses[static_cast<size_t>(type)] = &publishClass(klass);
  if (type != BasicType::Void) {
    arrayClassOf(thread, klass);
  }
}

}  // namespace

void openBootClassPath(const std::string& javaHome, const CommandLine& line) {
  auto path = std::make_unique<BootClassPath>(javaHome);
  path->append(line.bootClassPathAppend);
  for (const ModulePatch& patch : line.modulePatches) {
    path->patchModule(patch.module, patch.paths);
  }
  setBootClassPath(std::move(path));
}

void createFirstClasses(Thread& thread) {
  javaBaseModule().name = Symbol::intern("java.base");

  // A mirror is a java.lang.Class, so that class and its supertypes get theirs late.
  loadFirstClass(thread, known::object);
  loadFirstClass(thread, known::javaClass);
  Loader::boot().forEachDefinedClass([&thread](Class& klass) { createMirror(thread, klass); });

  for (const KnownClass* known : {&known::cloneable, &known::serializable, &known::string, &known::objectArray}) {
    loadFirstClass(thread, *known);
  }
  for (size_t type = 0; type < MetadataRoots::get().primitiveClasses.size(); type++) {
    createPrimitiveClass(thread, static_cast<BasicType>(type));
  }
  loadFirstClass(thread, known::throwable);
}

}  // namespace shunt
