#include "runtime/linker/handle_linkers.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/dispatch/selection.h"
#include "runtime/dispatch/subtype.h"
#include "runtime/linker/lookup.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/descriptor.h"
#include "runtime/support/arena_table.h"
#include "runtime/support/options.h"
#include "runtime/support/snapshot_state.h"

namespace shunt {
namespace {

constinit KnownClass methodHandleClass{"java/lang/invoke/MethodHandle"};

// In the order of HandleLinker.
constexpr std::array<std::string_view, 6> kLinkerNames{
    "", "invokeBasic", "linkToStatic", "linkToSpecial", "linkToVirtual", "linkToInterface"};

struct LinkerMethod : Method {
  uint32_t tableHash() const { return descriptor->hash; }
};

std::mutex linkerMethodsMutex;
SHUNT_SNAPSHOT_STATE ArenaTable<LinkerMethod> linkerMethods;

std::string_view basicFormOf(std::string_view type) {
  switch (kindOf(basicTypeOf(type))) {
    case Kind::Int:
      return "I";
    case Kind::Reference:
      return "Ljava/lang/Object;";
    default:
      return type;
  }
}

const Symbol* basicDescriptorOf(std::string_view descriptor) {
  const MethodDescriptor parts = splitMethodDescriptor(descriptor);
  std::string basic = "(";
  for (const std::string_view parameter : parts.parameters) {
    basic += basicFormOf(parameter);
  }
  return Symbol::intern(basic.append(")").append(basicFormOf(parts.result)));
}

LinkerMethod* newLinkerMethod(HandleLinker linker, const Symbol* descriptor) {
  const bool hasReceiver = linker == HandleLinker::InvokeBasic;
  const MethodDescriptor parts = splitMethodDescriptor(descriptor->view());
  std::vector<BasicType> argumentTypes(hasReceiver ? 1 : 0, BasicType::Reference);
  std::ranges::transform(parts.parameters, std::back_inserter(argumentTypes), basicTypeOf);

  auto* method = Arena::permanent().make<LinkerMethod>();
  method->holder = &methodHandleClass.get();
  method->name = Symbol::intern(kLinkerNames[static_cast<size_t>(linker)]);
  method->descriptor = descriptor;
  method->access.bits =
      AccessFlags::kNative | AccessFlags::kSynthetic | AccessFlags::kFinal | (hasReceiver ? 0 : AccessFlags::kStatic);
  method->resultType = basicTypeOf(parts.result);
  method->argumentTypes = Arena::permanent().copy(argumentTypes);
  method->handleLinker = linker;
  method->isHidden = true;
  method->forceInline = true;
  return method;
}

Method* entryOfHandle(Object* handle) {
  Object* entry = formEntry.objectOf(handleForm.objectOf(handle));
  return entry == nullptr ? nullptr : methodOfMemberName(entry);
}

Method* selectFor(Class& receiver, Method& resolved) {
  if (options.useDispatchTables) [[likely]] {
    return selectFromTables(receiver, resolved);
  }
  if (!isSubtype(receiver, *resolved.holder)) {
    return nullptr;
  }
  return selectMethod(receiver, resolved).target();
}

}  // namespace

HandleLinker handleLinkerOf(const Method& method) {
  const auto* name = std::ranges::find(kLinkerNames, method.name->view());
  if (name == kLinkerNames.end() || !isSignaturePolymorphic(method)) {
    return HandleLinker::None;
  }
  return static_cast<HandleLinker>(name - kLinkerNames.begin());
}

Method& handleLinkerMethod(HandleLinker linker, std::string_view descriptor) {
  const Symbol* basic = basicDescriptorOf(descriptor);
  const std::scoped_lock lock(linkerMethodsMutex);
  LinkerMethod* method = linkerMethods.find(
      basic->hash, [&](const Method& other) { return other.descriptor == basic && other.handleLinker == linker; });
  if (method == nullptr) {
    method = newLinkerMethod(linker, basic);
    linkerMethods.insert(Arena::permanent(), method);
  }
  return *method;
}

void forEachHandleLinker(FunctionRef<void(Method&)> visit) {
  const std::scoped_lock lock(linkerMethodsMutex);
  linkerMethods.forEach(visit);
}

Method* findLinkedTarget(HandleLinker linker, Ref receiver, Ref member) noexcept {
  if (linker == HandleLinker::LinkToStatic) {
    return member == Ref::Null ? nullptr : methodOfMemberName(decode(member));
  }
  if (receiver == Ref::Null) [[unlikely]] {
    return nullptr;
  }
  if (linker == HandleLinker::InvokeBasic) {
    return entryOfHandle(decode(receiver));
  }
  Method* resolved = member == Ref::Null ? nullptr : methodOfMemberName(decode(member));
  if (linker == HandleLinker::LinkToSpecial || resolved == nullptr) {
    return resolved;
  }
  return selectFor(decode(receiver)->klass(), *resolved);
}

void raiseLinkedTargetError(Thread& thread, HandleLinker linker, Ref receiver, Ref member) noexcept {
  if ((linker != HandleLinker::LinkToStatic && receiver == Ref::Null) ||
      (linker != HandleLinker::InvokeBasic && member == Ref::Null)) {
    raiseNullPointer(thread);
    return;
  }
  catchJava(thread, [&] {
    Method* resolved = linker == HandleLinker::InvokeBasic ? nullptr : methodOfMemberName(decode(member));
    if (resolved == nullptr) {
      throwNew(thread, "java/lang/InternalError", "a method handle leads to an unresolved member");
    }
    throwSelectionError(thread, decode(receiver)->klass(), *resolved);
  });
}

}  // namespace shunt
