#include "runtime/linker/resolution.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/linker/access.h"
#include "runtime/linker/dynamic_linking.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/final_fields.h"
#include "runtime/linker/handle_linkers.h"
#include "runtime/linker/loader_constraints.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/lookup.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/descriptor.h"
#include "runtime/sitelog/events.h"

// A resolved Field, Method or InterfaceMethod constant holds the address of the member. Their errors need no record:
// once the class is resolved, each attempt has the same outcome.
namespace shunt {
namespace {

// Links one instruction. With a thread it may load and throw. Without one it gives up instead, and then each step
// answers null or false.
class InstructionLinker {
 public:
  InstructionLinker(Thread* thread, const RegisterCode& code, const Instruction& instruction)
      : thread_(thread),
        code_(code),
        instruction_(instruction),
        referrer_(*code.method->holder),
        index_(static_cast<uint16_t>(instruction.detail)) {}

  bool link() {
    const bool isLinked = resolve();
    if (isLinked && sitelog::isOn) {
      sitelog::logResolved(code_, instruction_, thread_ == nullptr);
    }
    return isLinked;
  }

 private:
  bool resolve() {
    switch (instruction_.operation) {
      case Operation::Invoke:
        return linkInvoke(instruction_.site());
      case Operation::LoadAppendix:
        return linkDynamic(instruction_);
      case Operation::LoadConstant:
        return linkTo(thread_ != nullptr ? resolveConstantCell(*thread_, referrer_, index_)
                                         : peekConstantCell(referrer_, index_));
      case Operation::GetField:
      case Operation::PutField:
      case Operation::GetStatic:
      case Operation::PutStatic:
        return linkTo(usableField());
      case Operation::New:
        return linkTo(instantiableClass());
      case Operation::NewArray:
        return linkTo(arrayClass());
      default:
        return linkTo(classAt(index_));
    }
  }

  template <typename... Parts>
  std::nullptr_t refuse(const char* error, fmt::format_string<Parts...> format, Parts&&... parts) const {
    if (thread_ != nullptr) {
      throwNew(*thread_, error, fmt::format(format, std::forward<Parts>(parts)...));
    }
    return nullptr;
  }

  bool linkTo(const void* target) const {
    if (target != nullptr) {
      instruction_.link.set(lowAddressOf(target));
    }
    return target != nullptr;
  }

  Class* classAt(uint16_t index) const {
    return thread_ != nullptr ? &resolveClass(*thread_, referrer_, index) : peekClass(referrer_, index);
  }

  Class* instantiableClass() const {
    Class* klass = classAt(index_);
    if (klass != nullptr && klass->access.has(AccessFlags::kAbstract | AccessFlags::kInterface)) {
      return refuse("java/lang/InstantiationError", "{}", klass->externalName());
    }
    if (klass != nullptr && klass->shape == Shape::Mirror) {
      return refuse(kIllegalAccessError, "{}", klass->externalName());
    }
    return klass;
  }

  Class* arrayClass() const {
    if (instruction_.type != BasicType::Reference) {
      return &primitiveArrayClass(instruction_.type);
    }
    Class* component = classAt(index_);
    if (component == nullptr) {
      return nullptr;
    }
    return thread_ != nullptr ? &arrayClassOf(*thread_, *component) : component->arrayClass.get();
  }

  const Constant& constant() const { return referrer_.constants[index_]; }
  const Symbol* memberName() const { return referrer_.constants.memberNameAt(index_); }
  const Symbol* memberDescriptor() const { return referrer_.constants.memberDescriptorAt(index_); }

  // Checks access and loader constraints, and remembers the member in the constant.
  template <typename Member>
  Member* admit(Class& referenced, Member& member, void (*checkAccess)(Thread&, Class&, Class&, const Member&)) const {
    if (thread_ != nullptr) {
      checkAccess(*thread_, referrer_, referenced, member);
      imposeConstraints(*thread_, referrer_, member);
    } else if (peekMemberAccess(referrer_, referenceTo(referenced, member)) != MemberAccess::Allowed ||
               !areConstraintsImposed(referrer_, *member.holder, member.descriptor->view())) {
      return nullptr;
    }
    constant().value.set(addressOf(&member));
    return &member;
  }

  Field* resolveField(Class& referenced) const {
    if (auto* resolved = pointerAt<Field>(constant().value.get())) {
      return resolved;
    }
    Field* field = lookUpField(referenced, memberName(), memberDescriptor());
    if (field == nullptr) {
      return refuse("java/lang/NoSuchFieldError", "{}", memberName()->view());
    }
    return admit(referenced, *field, checkFieldAccess);
  }

  Field* assignableFinalField(const Class& referenced, Field& field) const {
    const bool isStatic = field.access.isStatic();
    const char* kind = isStatic ? "static" : "non-static";
    if (field.holder != &referrer_) {
      return refuse(kIllegalAccessError,
                    "Update to {} final field {}.{} attempted from a different class ({}) than the field's declaring "
                    "class",
                    kind, referenced.externalName(), field.name->view(), referrer_.externalName());
    }
    const std::string_view initializer = isStatic ? "<clinit>" : "<init>";
    const std::string_view writer = code_.method->name->view();
    if (writer != initializer && onlyInitializersAssignFinals(referrer_)) {
      return refuse(kIllegalAccessError,
                    "Update to {} final field {}.{} attempted from a different method ({}) than the initializer "
                    "method {} ",
                    kind, referenced.externalName(), field.name->view(), writer, initializer);
    }
    return &field;
  }

  Field* usableField() const {
    Class* referenced = classAt(constant().first);
    Field* field = referenced == nullptr ? nullptr : resolveField(*referenced);
    if (field == nullptr) {
      return nullptr;
    }
    const Operation operation = instruction_.operation;
    const bool wantsStatic = operation == Operation::GetStatic || operation == Operation::PutStatic;
    if (field->access.isStatic() != wantsStatic) {
      return refuse(kIncompatibleClassChangeError, "Expected {} field {}.{}", wantsStatic ? "static" : "non-static",
                    referenced->externalName(), field->name->view());
    }
    const bool assigns = operation == Operation::PutField || operation == Operation::PutStatic;
    return assigns && field->access.isFinal() ? assignableFinalField(*referenced, *field) : field;
  }

  // The method as the constant spells it.
  std::string spellMethod(const Class& referenced) const {
    return sourceMethodName(referenced.externalName() + '.' + memberName()->cString(), memberDescriptor()->view());
  }

  std::nullptr_t refuseKindOfClass(InvokeKind kind, const Class& referenced) const {
    if (kind == InvokeKind::Virtual) {
      return refuse(kIncompatibleClassChangeError, "Found interface {}, but class was expected",
                    referenced.externalName());
    }
    if (kind == InvokeKind::Interface) {
      return refuse(kIncompatibleClassChangeError, "Found class {}, but interface was expected",
                    referenced.externalName());
    }
    return refuse(kIncompatibleClassChangeError, "Method '{}' must be {} constant", spellMethod(referenced),
                  referenced.isInterface() ? "InterfaceMethodref" : "Methodref");
  }

  std::nullptr_t refuseMissingMethod(const Class& referenced) const {
    for (const Class* super = referenced.super; super != nullptr; super = super->super) {
      const Method* inherited = super->findMethod(memberName(), memberDescriptor());
      if (inherited != nullptr && inherited->isConstructor()) {
        return refuse(kNoSuchMethodError, "{}: method '{}' not found", referenced.externalName(),
                      sourceMethodName(memberName()->view(), memberDescriptor()->view()));
      }
    }
    return refuse(kNoSuchMethodError, "'{}'", spellMethod(referenced));
  }

  Method* resolveMethod(InvokeKind kind, Class& referenced) const {
    if (auto* resolved = pointerAt<Method>(constant().value.get())) {
      return resolved;
    }
    if (referenced.isInterface() != (constant().tag == ConstantTag::InterfaceMethod)) {
      return refuseKindOfClass(kind, referenced);
    }
    // The translator has made a Dynamic call of any other signature-polymorphic method.
    Method* polymorphic = lookUpPolymorphicMethod(referenced, memberName());
    Method* method = polymorphic != nullptr ? polymorphic : lookUpMethod(referenced, memberName(), memberDescriptor());
    if (method == nullptr) {
      return refuseMissingMethod(referenced);
    }
    return admit(referenced, *method, checkMethodAccess);
  }

  Method* usableMethod(InvokeKind kind, Class& referenced) const {
    Method* method = resolveMethod(kind, referenced);
    if (method == nullptr || method->access.isStatic() == (kind == InvokeKind::Static)) {
      return method;
    }
    const char* instance = kind == InvokeKind::Virtual ? "Expecting non-static" : "Expected instance not static";
    return refuse(kIncompatibleClassChangeError, "{} method '{}'",
                  kind == InvokeKind::Static ? "Expected static" : instance, spellMethod(referenced));
  }

  Method* specialTarget(Class& referenced, Method& resolved) const {
    if (referenced.isInterface() && &referenced != &referrer_ && !bypassesAccessControl(referrer_) &&
        std::ranges::find(referrer_.directInterfaces, &referenced) == referrer_.directInterfaces.end()) {
      return refuse(kIncompatibleClassChangeError,
                    "Interface method reference: '{}', is in an indirect superinterface of {}", spellMethod(referenced),
                    referrer_.externalName());
    }
    const Selection selection = selectSpecial(&referrer_, referenced, resolved);
    if (selection.error == SelectionError::ConflictingDefaults) {
      return refuse(kIncompatibleClassChangeError, "Conflicting default methods for '{}'", spellMethod(referenced));
    }
    if (selection.error != SelectionError::None) {
      return refuse("java/lang/AbstractMethodError", "'{}'", spellMethod(referenced));
    }
    return selection.method;
  }

  // Threads that race here all store the same values.
  static bool bind(CallSite& site, Binding binding, Method* target, Class* requiredInterface = nullptr) {
    if (target != nullptr) {
      site.resolved = target;
      site.requiredInterface = requiredInterface;
      site.binding.set(binding);
    }
    return target != nullptr;
  }

  bool linkInvoke(CallSite& site) const {
    if (site.kind == InvokeKind::Dynamic) {
      return linkDynamic(code_.instructions[code_.indexOf(instruction_) - 1]);
    }
    Class* referenced = classAt(constant().first);
    Method* resolved = referenced == nullptr ? nullptr : usableMethod(site.kind, *referenced);
    if (resolved == nullptr) {
      return false;
    }
    if (const HandleLinker linker = handleLinkerOf(*resolved); linker != HandleLinker::None) {
      return bind(site, Binding::Direct, &handleLinkerMethod(linker, memberDescriptor()->view()));
    }
    switch (site.kind) {
      case InvokeKind::Static:
        return bind(site, Binding::Direct, resolved);
      case InvokeKind::Special:
        return bind(site, Binding::Direct, specialTarget(*referenced, *resolved),
                    referrer_.isInterface() && !resolved->isConstructor() ? &referrer_ : nullptr);
      default:
        return bind(site, bindingOf(*resolved), resolved, site.kind == InvokeKind::Interface ? referenced : nullptr);
    }
  }

  bool linkDynamic(const Instruction& loadAppendix) const {
    if (thread_ != nullptr) {
      linkDynamicCall(*thread_, code_, loadAppendix);
    }
    return thread_ != nullptr;
  }

  Thread* thread_;
  const RegisterCode& code_;
  const Instruction& instruction_;
  Class& referrer_;
  uint16_t index_;
};

// An instruction that names nothing counts as linked.
bool isLinked(const Instruction& instruction) {
  switch (instruction.operation) {
    case Operation::Invoke:
      return instruction.site().kind == InvokeKind::Computed || instruction.site().binding.get() != Binding::Unlinked;
    case Operation::LoadAppendix:
    case Operation::LoadConstant:
    case Operation::GetField:
    case Operation::PutField:
    case Operation::GetStatic:
    case Operation::PutStatic:
    case Operation::New:
    case Operation::NewArray:
    case Operation::NewMultiArray:
    case Operation::CheckCast:
    case Operation::InstanceOf:
      return instruction.link.get() != 0;
    default:
      return true;
  }
}

}  // namespace

void linkInstruction(Thread& thread, const RegisterCode& code, const Instruction& instruction) {
  if (!isLinked(instruction)) {
    InstructionLinker(&thread, code, instruction).link();
  }
  if (Class* klass = classToInitialize(instruction)) {
    initializeClass(thread, *klass);
  }
}

bool tryLinkInstruction(const RegisterCode& code, const Instruction& instruction) {
  return isLinked(instruction) || InstructionLinker(nullptr, code, instruction).link();
}

Class* classToInitialize(const Instruction& instruction) {
  if (!isLinked(instruction)) {
    return nullptr;
  }
  switch (instruction.operation) {
    case Operation::New:
      return instruction.linked<Class>();
    case Operation::GetStatic:
    case Operation::PutStatic:
      return instruction.linked<Field>()->holder;
    case Operation::Invoke:
      return instruction.site().kind == InvokeKind::Static ? instruction.site().resolved->holder : nullptr;
    default:
      return nullptr;
  }
}

bool isReady(const Instruction& instruction) {
  if (!isLinked(instruction)) {
    return false;
  }
  const Class* klass = classToInitialize(instruction);
  return klass == nullptr || klass->isInitialized();
}

}  // namespace shunt
