#include "runtime/model/class.h"

#include "runtime/model/descriptor.h"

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
