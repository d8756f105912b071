#include <algorithm>
#include <ranges>

#include "runtime/bytecode/verifier/rules.h"
#include "runtime/dispatch/subtype.h"

namespace shunt::verifier {
namespace {

bool hasSuperclassNamed(const Class& klass, const Symbol* name) {
  const Class* super = klass.super;
  while (super != nullptr && super->name != name) {
    super = super->super;
  }
  return super != nullptr;
}

bool hasDirectSuperclassNamed(const Class& klass, const Symbol* name) {
  return klass.super != nullptr && klass.super->name == name;
}

bool hasDirectInterfaceNamed(const Class& klass, const Symbol* name) {
  return std::ranges::find(klass.directInterfaces, name, &Class::name) != klass.directInterfaces.end();
}

// Null unless the class itself declares this field or method.
const AccessFlags* accessOfMember(const Class& klass, const Symbol* name, const Symbol* descriptor) {
  if (descriptor->view().starts_with('(')) {
    const Method* method = klass.findMethod(name, descriptor);
    return method == nullptr ? nullptr : &method->access;
  }
  const Field* field = klass.findField(name, descriptor);
  return field == nullptr ? nullptr : &field->access;
}

}  // namespace

void Rules::accessField(const Bytecode& bytecode) {
  const Type type = types_.signatureAt(bytecode.operand).result;
  const bool isWrite = bytecode.form == Form::PutStatic || bytecode.form == Form::PutField;
  if (isWrite) {
    pop(type);
  }
  if (bytecode.form == Form::GetField || bytecode.form == Form::PutField) {
    popFieldOwner(bytecode);
  }
  if (!isWrite) {
    frame_.push(type);
  }
}

void Rules::popFieldOwner(const Bytecode& bytecode) {
  const uint16_t member = bytecode.operand;
  const Type holder = holderAt(member);
  if (holder.isArray()) {
    refuse("Expecting a field of a class, not of {}", types_.describe(holder));
  }
  // A constructor may set the fields of its own class before it calls another.
  const ConstantPool& constants = current_.constants;
  if (bytecode.form == Form::PutField && frame_.topWords(1).front() == kUninitializedThis &&
      holder == types_.currentType() &&
      current_.findField(constants.memberNameAt(member), constants.memberDescriptorAt(member)) != nullptr) {
    frame_.popWord();
    return;
  }
  checkProtectedAccess(member, pop(holder));
}

void Rules::invoke(const Bytecode& bytecode) {
  const uint16_t member = bytecode.operand;
  const Signature& signature = types_.signatureAt(member);
  for (const Type parameter : std::views::reverse(signature.parameters)) {
    pop(parameter);
  }
  const auto kind = bytecode.variantAs<InvokeKind>();
  if (kind == InvokeKind::Virtual) {
    checkProtectedAccess(member, pop(holderAt(member)));
  } else if (kind == InvokeKind::Interface) {
    pop(holderAt(member));
  } else if (kind == InvokeKind::Special && current_.constants.memberNameAt(member)->view() == "<init>") {
    construct(member);
  } else if (kind == InvokeKind::Special) {
    popSpecialReceiver(member);
  }
  if (signature.result != kTop) {
    frame_.push(signature.result);
  }
}

void Rules::popSpecialReceiver(uint16_t member) {
  const Type holder = holderAt(member);
  const Symbol* name = current_.constants.memberClassNameAt(member);
  if (holder != types_.currentType() && !hasDirectSuperclassNamed(current_, name) &&
      !hasDirectInterfaceNamed(current_, name)) {
    if (!types_.isAssignable(types_.currentType(), holder) ||
        current_.constants[member].tag == ConstantTag::InterfaceMethod) {
      refuse("Bad invokespecial instruction: {} is not this class, a superclass or a direct superinterface",
             types_.describe(holder));
    }
  }
  pop(types_.currentType());
}

void Rules::construct(uint16_t member) {
  const Type holder = holderAt(member);
  const Type receiver = popValue();
  if (receiver == kUninitializedThis) {
    if (holder != types_.currentType() &&
        !hasDirectSuperclassNamed(current_, current_.constants.memberClassNameAt(member))) {
      refuse("Bad <init> method call: {} is neither this class nor its superclass", types_.describe(holder));
    }
    frame_.replaceUninitialized(receiver, types_.currentType());
    frame_.isThisUninitialized = false;
    return;
  }
  if (receiver.tag != Type::Tag::Uninitialized) {
    refuseOperand("an uninitialized object", receiver);
  }
  const Type created = types_.classAt(code_.at(receiver.id)->operand);
  if (created != holder) {
    refuse("Call to wrong <init> method: a constructor of {} for a new {}", types_.describe(holder),
           types_.describe(created));
  }
  checkProtectedAccess(member, created);
  frame_.replaceUninitialized(receiver, created);
}

// Whether a superclass in another run-time package declares the member as protected.
bool Rules::isProtectedElsewhere(uint16_t member) {
  const ConstantPool& constants = current_.constants;
  if (!hasSuperclassNamed(current_, constants.memberClassNameAt(member))) {
    return false;
  }
  const Class& referenced = types_.load(holderAt(member).element());
  if (!isSubtype(current_, referenced)) {
    return false;
  }
  for (const Class* klass = &referenced; klass != nullptr; klass = klass->super) {
    if (const AccessFlags* access =
            accessOfMember(*klass, constants.memberNameAt(member), constants.memberDescriptorAt(member))) {
      return access->isProtected() && klass->package != current_.package;
    }
  }
  return false;
}

// JVMS 4.10.1.8: such a member is there only for the instances of the current class.
void Rules::checkProtectedAccess(uint16_t member, Type receiver) {
  if (receiver == types_.currentType() || !isProtectedElsewhere(member)) {
    return;
  }
  const std::string_view name = current_.constants.memberNameAt(member)->view();
  const bool isArrayClone = receiver.isArray() && name == "clone";
  // An Object would be assignable if the current class were an interface.
  if (!isArrayClone && (receiver == kObject || !types_.isAssignable(receiver, types_.currentType()))) {
    refuse("Bad access to protected data: {}.{} of a {}, which is not a {}", types_.describe(holderAt(member)), name,
           types_.describe(receiver), current_.externalName());
  }
}

}  // namespace shunt::verifier
