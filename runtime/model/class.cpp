#include "runtime/model/class.h"

#include "runtime/model/descriptor.h"
#include "runtime/model/loader.h"

namespace shunt {
namespace {

template <typename Member>
Member* findMember(std::span<Member> members, const Symbol* name, const Symbol* descriptor) {
  for (Member& member : members) {
    if (member.name == name && member.descriptor == descriptor) {
      return &member;
    }
  }
  return nullptr;
}

}  // namespace

Method* Class::findMethod(const Symbol* methodName, const Symbol* descriptor) const {
  return findMember(methods, methodName, descriptor);
}

Field* Class::findField(const Symbol* fieldName, const Symbol* descriptor) const {
  return findMember(fields, fieldName, descriptor);
}

const InnerClass* Class::findOwnInnerClassRow() const {
  for (const InnerClass& row : declaration.innerClasses) {
    // A hidden class's name is not the one in its constants.
    if (row.innerIndex == declaration.thisClassIndex || constants.classNameAt(row.innerIndex) == name) {
      return &row;
    }
  }
  return nullptr;
}

bool Class::isBootClass(std::string_view bootName) const {
  return name->view() == bootName && loader->isBoot();
}

bool Class::extendsBootClass(std::string_view bootName) const {
  for (const Class* ancestor = super; ancestor != nullptr; ancestor = ancestor->super) {
    if (ancestor->isBootClass(bootName)) {
      return true;
    }
  }
  return false;
}

std::string Class::descriptor() const {
  if (isPrimitive()) {
    return {descriptorLetter(elementType)};
  }
  const std::string text(name->view());
  return isArray() ? text : 'L' + text + ';';
}

std::string Class::externalName() const {
  std::string text = dottedName(name->view());
  const Class* element = this;
  while (element->isArray()) {
    element = element->component;
  }
  if (element->isHidden) {
    text[text.rfind('+')] = '/';
  }
  return text;
}

}  // namespace shunt
