#include <array>
#include <string>

#include "runtime/classfile/names.h"
#include "runtime/linker/class_builder.h"
#include "runtime/linker/class_table.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/throwing.h"

namespace shunt {
namespace {

// All array classes share one list.
std::span<Class*> arrayInterfaces() {
  static const std::span<Class*> interfaces =
      Arena::permanent().copy(std::array{&known::cloneable.get(), &known::serializable.get()});
  return interfaces;
}

Class draftArrayClass(Class& component) {
  auto draft = Class();
  draft.name = realmOf(component).intern('[' + component.descriptor());
  draft.loader = component.loader;
  draft.mortalRealm = component.mortalRealm;
  draft.package = component.package;
  draft.access = {static_cast<uint16_t>((component.access.bits & AccessFlags::kPublic) | AccessFlags::kFinal |
                                        AccessFlags::kAbstract)};
  draft.super = &known::object.get();
  draft.directInterfaces = arrayInterfaces();
  draft.component = &component;
  draft.shape = component.isPrimitive() ? Shape::PrimitiveArray : Shape::ReferenceArray;
  draft.elementType = component.isPrimitive() ? component.elementType : BasicType::Reference;
  draft.state.set(ClassState::Initialized);
  return draft;
}

}  // namespace

Class& arrayClassOf(Thread& thread, Class& component) {
  if (Class* existing = component.arrayClass.get()) {
    return *existing;
  }
  const bool isVoid = component.isPrimitive() && component.elementType == BasicType::Void;
  if (isVoid || component.name->view().find_first_not_of('[') == kMostDimensions) {
    throwNew(thread, kIllegalArgumentException);
  }
  const RealmPin pin(component);
  requireRoomForClass(thread, *component.loader);
  Class& klass = completeDraft(draftArrayClass(component));
  createMirror(thread, klass);
  return publishClass(klass);
}

}  // namespace shunt
