#include "runtime/jdk/reflection/member_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "runtime/heap/barrier.h"
#include "runtime/jdk/reflection/reflection.h"
#include "runtime/linker/access.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/lookup.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/reference_kind.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/descriptor.h"

namespace shunt {
namespace {

constexpr const char* kMemberName = "java/lang/invoke/MemberName";
constexpr const char* kMethodType = "java/lang/invoke/MethodType";

constinit KnownField memberClass{kMemberName, "clazz", "Ljava/lang/Class;"};
constinit KnownField memberSimpleName{kMemberName, "name", "Ljava/lang/String;"};
constinit KnownField memberType{kMemberName, "type", "Ljava/lang/Object;"};
constinit KnownField memberFlags{kMemberName, "flags", "I"};
constinit KnownField resultType{kMethodType, "rtype", "Ljava/lang/Class;"};
constinit KnownField parameterTypes{kMethodType, "ptypes", "[Ljava/lang/Class;"};

constinit KnownClass resolvedMethodName{"java/lang/invoke/ResolvedMethodName"};

// MemberName.flags, above the member's modifiers.
constexpr uint32_t kIsMethod = 1 << 16;
constexpr uint32_t kIsConstructor = 1 << 17;
constexpr uint32_t kIsField = 1 << 18;
constexpr uint32_t kCallerSensitive = 1 << 20;
constexpr uint32_t kTrustedFinal = 1 << 21;
constexpr uint32_t kReferenceKindShift = 24;
constexpr uint32_t kReferenceKindMask = 0xF;

constexpr uint32_t flagsOf(ReferenceKind kind) {
  return static_cast<uint32_t>(kind) << kReferenceKindShift;
}

ReferenceKind referenceKindOf(Object* memberName) {
  return static_cast<ReferenceKind>((memberFlags.of<uint32_t>(memberName) >> kReferenceKindShift) & kReferenceKindMask);
}

bool namesField(Object* memberName) {
  return (memberFlags.of<uint32_t>(memberName) & kIsField) != 0;
}

// The cheapest call that does what a virtual or interface call through `referenced` would.
ReferenceKind naturalKind(const Method& method, const Class& referenced) {
  if (method.access.isStatic()) {
    return ReferenceKind::InvokeStatic;
  }
  if (method.isConstructor() || bindingOf(method) == Binding::Direct) {
    return ReferenceKind::InvokeSpecial;
  }
  return method.holder->isInterface() && referenced.isInterface() ? ReferenceKind::InvokeInterface
                                                                  : ReferenceKind::InvokeVirtual;
}

void fillMethod(Thread& thread, Handle memberName, Method& method, ReferenceKind kind, const Class& referenced) {
  Object* resolved = newInstance(thread, loadKnown(thread, resolvedMethodName));
  injected::vmTarget.of<uint32_t>(resolved) = lowAddressOf(&method);
  storeReference(resolved, injected::vmHolder, method.holder->mirror());

  // To the library, an interface's method that is called through a class is a member of that class.
  const bool isInherited = kind == ReferenceKind::InvokeVirtual && method.holder->isInterface();
  const bool dispatches = kind == ReferenceKind::InvokeVirtual || kind == ReferenceKind::InvokeInterface;
  Object* member = memberName.get();
  storeReference(member, memberNameMethod, resolved);
  storeReference(member, memberClass, isInherited ? referenced.mirror() : method.holder->mirror());
  injected::vmIndex.of<int32_t>(member) = dispatches ? method.tableIndex : Method::kNoIndex;
  memberFlags.of<uint32_t>(member) = method.access.bits | (method.isConstructor() ? kIsConstructor : kIsMethod) |
                                     (method.isCallerSensitive ? kCallerSensitive : 0) | flagsOf(kind);
}

void fillField(Object* memberName, const Field& field, bool isSetter) {
  const ReferenceKind getter = field.access.isStatic() ? ReferenceKind::GetStatic : ReferenceKind::GetField;
  const ReferenceKind setter = field.access.isStatic() ? ReferenceKind::PutStatic : ReferenceKind::PutField;
  storeReference(memberName, memberClass, field.holder->mirror());
  injected::vmIndex.of<uint32_t>(memberName) = field.offset;
  memberFlags.of<uint32_t>(memberName) =
      field.access.bits | kIsField | (isTrustedFinal(field) ? kTrustedFinal : 0) | flagsOf(isSetter ? setter : getter);
}

// MemberName.type is a descriptor, a Class or a MethodType.
std::string descriptorOf(Object* type) {
  if (&type->klass() == &known::string.get()) {
    return toModifiedUtf8(type);
  }
  if (&type->klass() == &known::javaClass.get()) {
    return classOfMirror(type).descriptor();
  }
  std::string text = "(";
  for (const Ref parameter : asArray(parameterTypes.objectOf(type))->elements<Ref>()) {
    text += classOfMirror(decode(parameter)).descriptor();
  }
  return text + ')' + classOfMirror(resultType.objectOf(type)).descriptor();
}

// What an unresolved MemberName asks for. Its text is not interned, so failed look-ups leave nothing behind.
struct Request {
  Class& referenced;
  std::string name;
  std::string descriptor;
  ReferenceKind kind;
  Class* caller;
  OnFailure onFailure;
};

std::string describeMethod(const Request& request) {
  return fmt::format("'{}'",
                     sourceMethodName(request.referenced.externalName() + '.' + request.name, request.descriptor));
}

void checkKindSuitsClass(Thread& thread, const Request& request) {
  const Class& referenced = request.referenced;
  if (request.kind == ReferenceKind::InvokeVirtual && referenced.isInterface()) {
    throwNew(thread, kIncompatibleClassChangeError,
             fmt::format("Found interface {}, but class was expected", referenced.externalName()));
  }
  if (request.kind == ReferenceKind::InvokeInterface && !referenced.isInterface()) {
    throwNew(thread, kIncompatibleClassChangeError,
             fmt::format("Found class {}, but interface was expected", referenced.externalName()));
  }
}

void checkKindSuitsMethod(Thread& thread, ReferenceKind kind, const Method& method) {
  if (method.access.isStatic() == (kind == ReferenceKind::InvokeStatic)) {
    return;
  }
  const char* wanted = "Expected instance not static";
  if (kind == ReferenceKind::InvokeStatic) {
    wanted = "Expected static";
  } else if (kind == ReferenceKind::InvokeVirtual) {
    wanted = "Expecting non-static";
  }
  throwNew(thread, kIncompatibleClassChangeError, fmt::format("{} method '{}'", wanted, method.externalName()));
}

// Null for invoke, invokeExact and the access modes: they have no one target, and the library makes their handles.
Method* findRequestedMethod(const Request& request) {
  const Symbol* name = Symbol::find(request.name);
  if (name == nullptr || request.name == "<clinit>") {
    return nullptr;
  }
  if (const Method* polymorphic = lookUpPolymorphicMethod(request.referenced, name)) {
    const HandleLinker linker = handleLinkerOf(*polymorphic);
    return linker == HandleLinker::None ? nullptr : &handleLinkerMethod(linker, request.descriptor);
  }
  const Symbol* descriptor = Symbol::find(request.descriptor);
  return descriptor == nullptr ? nullptr : lookUpMethod(request.referenced, name, descriptor);
}

Method& selectSpecialTarget(Thread& thread, const Request& request, Method& resolved) {
  const Selection selection = selectSpecial(request.caller, request.referenced, resolved);
  if (selection.error == SelectionError::ConflictingDefaults) {
    throwSelectionError(thread, request.referenced, resolved);
  }
  if (selection.error != SelectionError::None) {
    throwNew(thread, "java/lang/AbstractMethodError", describeMethod(request));
  }
  return *selection.method;
}

bool resolveMethod(Thread& thread, Handle memberName, const Request& request) {
  checkKindSuitsClass(thread, request);
  Method* method = findRequestedMethod(request);
  if (method == nullptr && request.onFailure == OnFailure::ReturnFalse) {
    return false;
  }
  if (method == nullptr) {
    throwNew(thread, kNoSuchMethodError, describeMethod(request));
  }
  if (request.caller != nullptr) {
    checkMethodAccess(thread, *request.caller, request.referenced, *method);
  }
  checkKindSuitsMethod(thread, request.kind, *method);
  if (request.kind == ReferenceKind::InvokeSpecial && !method->isConstructor()) {
    fillMethod(thread, memberName, selectSpecialTarget(thread, request, *method), request.kind, request.referenced);
  } else {
    fillMethod(thread, memberName, *method, naturalKind(*method, request.referenced), request.referenced);
  }
  return true;
}

// The library itself checks a field's access, and whether it is static.
void resolveField(Thread& thread, Handle memberName, const Request& request) {
  const Symbol* name = Symbol::find(request.name);
  const Symbol* descriptor = Symbol::find(request.descriptor);
  const Field* field =
      name == nullptr || descriptor == nullptr ? nullptr : lookUpField(request.referenced, name, descriptor);
  if (field == nullptr) {
    throwNew(thread, "java/lang/NoSuchFieldError", request.name);
  }
  fillField(memberName.get(), *field,
            request.kind == ReferenceKind::PutField || request.kind == ReferenceKind::PutStatic);
}

bool resolveRequest(Thread& thread, Handle memberName, const Request& request) {
  if (!request.referenced.isPrimitive()) {
    linkClass(thread, request.referenced);
  }
  if (!namesField(memberName.get())) {
    return resolveMethod(thread, memberName, request);
  }
  resolveField(thread, memberName, request);
  return true;
}

const Field* fieldOfMemberName(Object* memberName) {
  const std::span<Field> fields = classOfMirror(memberNameHolder(memberName)).fields;
  const bool isStatic = (memberFlags.of<uint32_t>(memberName) & AccessFlags::kStatic) != 0;
  const auto found = std::ranges::find_if(fields, [&](const Field& field) {
    return field.offset == injected::vmIndex.of<uint32_t>(memberName) && field.access.isStatic() == isStatic;
  });
  return found == fields.end() ? nullptr : &*found;
}

template <typename Member>
void expandFrom(Thread& thread, Handle memberName, const Member* member) {
  if (member == nullptr) {
    throwNew(thread, "java/lang/InternalError", "nothing to expand");
  }
  if (memberSimpleName.objectOf(memberName.get()) == nullptr) {
    const Object* name = newInternedString(thread, member->name->view());
    storeReference(memberName.get(), memberSimpleName, name);
  }
  if (memberType.objectOf(memberName.get()) == nullptr) {
    const Object* descriptor = newString(thread, member->descriptor->view());
    storeReference(memberName.get(), memberType, descriptor);
  }
}

}  // namespace

void fillMemberName(Thread& thread, Handle memberName, Method& method) {
  fillMethod(thread, memberName, method, naturalKind(method, *method.holder), *method.holder);
}

void fillMemberName(Object* memberName, const Field& field) {
  fillField(memberName, field, false);
}

bool resolveMemberName(Thread& thread, Handle memberName, Class* caller, OnFailure onFailure) {
  Object* member = memberName.get();
  if (methodOfMemberName(member) != nullptr) {
    return true;
  }
  Object* mirror = memberClass.objectOf(member);
  Object* name = memberSimpleName.objectOf(member);
  Object* type = memberType.objectOf(member);
  if (mirror == nullptr || name == nullptr || type == nullptr) {
    throwNew(thread, kIllegalArgumentException, "nothing to resolve");
  }
  Class& named = classOfMirror(mirror);
  const Request request{.referenced = named.isArray() ? known::object.get() : named,
                        .name = toModifiedUtf8(name),
                        .descriptor = descriptorOf(type),
                        .kind = referenceKindOf(member),
                        .caller = caller,
                        .onFailure = onFailure};

  try {
    return resolveRequest(thread, memberName, request);
  } catch (const JavaThrow&) {
    if (onFailure == OnFailure::Throw || !isPending(thread, kLinkageError)) {
      throw;
    }
    takeException(thread);
    return false;
  }
}

void expandMemberName(Thread& thread, Handle memberName) {
  if (namesField(memberName.get())) {
    expandFrom(thread, memberName, fieldOfMemberName(memberName.get()));
  } else {
    expandFrom(thread, memberName, methodOfMemberName(memberName.get()));
  }
}

int32_t memberNameIndex(Object* memberName) {
  return injected::vmIndex.of<int32_t>(memberName);
}

Object* memberNameHolder(Object* memberName) {
  return memberClass.objectOf(memberName);
}

}  // namespace shunt
