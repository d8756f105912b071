#include "runtime/linker/dynamic_linking.h"

#include <fmt/core.h>

#include "runtime/heap/barrier.h"
#include "runtime/linker/access.h"
#include "runtime/linker/bootstraps/bootstraps.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/lookup.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/package_access.h"
#include "runtime/linker/reference_kind.h"
#include "runtime/linker/resolution.h"
#include "runtime/linker/sticky_errors.h"
#include "runtime/linker/throwing.h"
#include "runtime/model/descriptor.h"
#include "runtime/sitelog/events.h"
#include "runtime/support/statistics.h"

namespace shunt {
namespace {

constexpr const char* kNatives = "java/lang/invoke/MethodHandleNatives";

constinit KnownMethod findMethodHandleType{kNatives, "findMethodHandleType",
                                           "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"};
constinit KnownMethod linkMethodHandleConstant{
    kNatives, "linkMethodHandleConstant",
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;"};
constinit KnownMethod linkDynamicConstant{kNatives, "linkDynamicConstant",
                                          "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
                                          "Ljava/lang/Object;)Ljava/lang/Object;"};
constinit KnownMethod linkCallSite{kNatives, "linkCallSite",
                                   "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
                                   "Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"};
constinit KnownMethod linkMethod{kNatives, "linkMethod",
                                 "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;"
                                 "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"};

Handle mirrorOf(const Class& klass) {
  return Handle(klass.mirrorCell);
}

Handle memberNameOf(Thread& thread, const Class& referrer, uint16_t index) {
  return {thread, newInternedString(thread, referrer.constants.memberNameAt(index)->view())};
}

Object* makeMethodType(Thread& thread, Class& referrer, std::string_view descriptor) {
  const MethodDescriptor parts = splitMethodDescriptor(descriptor);
  const auto count = static_cast<int32_t>(parts.parameters.size());
  const Handle parameters(thread, newArray(thread, arrayClassOf(thread, known::javaClass.get()), count));
  for (int32_t i = 0; i < count; i++) {
    const Handle type = mirrorOf(loadAccessibleType(thread, referrer, parts.parameters[i]));
    storeReference(parameters.array()->elements<Ref>()[i], type.get());
  }
  const Handle result = mirrorOf(loadAccessibleType(thread, referrer, parts.result));
  return callKnown(thread, findMethodHandleType, {result, parameters}).asObject();
}

// The MethodType or the Class that the descriptor of a member or a dynamic entry stands for.
Handle memberTypeOf(Thread& thread, Class& referrer, uint16_t index) {
  const std::string_view descriptor = referrer.constants.memberDescriptorAt(index)->view();
  if (descriptor.starts_with('(')) {
    return {thread, makeMethodType(thread, referrer, descriptor)};
  }
  return mirrorOf(loadAccessibleType(thread, referrer, descriptor));
}

void checkTagSuitsClass(Thread& thread, const Class& referrer, uint16_t member, const Class& referenced) {
  const ConstantTag tag = referrer.constants[member].tag;
  if (tag == ConstantTag::Field || (tag == ConstantTag::InterfaceMethod) == referenced.isInterface()) {
    return;
  }
  throwNew(thread, kIncompatibleClassChangeError,
           fmt::format("Inconsistent constant pool data in classfile for class {}. Method '{}{}' at index {} is "
                       "CONSTANT_{}MethodRef and should be CONSTANT_{}MethodRef",
                       referenced.name->view(), referrer.constants.memberNameAt(member)->view(),
                       referrer.constants.memberDescriptorAt(member)->view(), member,
                       referenced.isInterface() ? "" : "Interface", referenced.isInterface() ? "Interface" : ""));
}

Handle resolveStaticArguments(Thread& thread, Class& referrer, std::span<const uint16_t> indices) {
  if (indices.empty()) {
    return {};
  }
  const Handle arguments(thread, newArray(thread, known::objectArray.get(), static_cast<int32_t>(indices.size())));
  for (size_t i = 0; i < indices.size(); i++) {
    const HandleScope scope(thread);
    const Object* argument = resolveConstant(thread, referrer, indices[i]);
    storeReference(arguments.array()->elements<Ref>()[i], argument);
  }
  return arguments;
}

// What a Dynamic or InvokeDynamic entry gives to its bootstrap method.
struct Bootstrap {
  Handle method;
  Handle name;
  Handle type;
  Handle arguments;
};

template <typename Action>
auto wrappingBootstrapFailure(Thread& thread, Action action) {
  try {
    return action();
  } catch (const JavaThrow&) {
    if (isPending(thread, "java/lang/Error")) {
      throw;
    }
  }
  const Handle cause(thread, takeException(thread));
  throwNew(thread, "java/lang/BootstrapMethodError", "bootstrap method initialization exception", cause);
}

// In the order of JVMS 5.4.3.6.
Bootstrap resolveBootstrap(Thread& thread, Class& referrer, uint16_t index) {
  const BootstrapMethod& specifier = referrer.constants.bootstrapMethods[referrer.constants[index].first];
  return {.method = Handle(thread, resolveConstant(thread, referrer, specifier.handleIndex)),
          .name = memberNameOf(thread, referrer, index),
          .type = memberTypeOf(thread, referrer, index),
          .arguments = resolveStaticArguments(thread, referrer, specifier.argumentIndices)};
}

// The handle keeps the method's class loaded.
Method* adapterIn(Thread& thread, Slot memberName) {
  return methodOfMemberName(Handle(thread, memberName.asObject()).get());
}

// These two return the method to call, and leave its last argument in appendixBox[0].
Method* linkInvokeDynamic(Thread& thread, Class& caller, uint16_t index, Handle appendixBox) {
  return wrappingBootstrapFailure(thread, [&] {
    if (const bootstraps::Link link = bootstraps::linkWellKnown(thread, caller, index); link.target != nullptr) {
      storeReference(appendixBox.array()->elements<Ref>()[0], link.appendix.get());
      statistics.wellKnownLinks.add();
      return link.target;
    }
    const Bootstrap bootstrap = resolveBootstrap(thread, caller, index);
    return adapterIn(thread, callKnown(thread, linkCallSite,
                                       {mirrorOf(caller), int32_t{index}, bootstrap.method, bootstrap.name,
                                        bootstrap.type, bootstrap.arguments, appendixBox}));
  });
}

Method* linkPolymorphicCall(Thread& thread, Class& caller, uint16_t index, Handle appendixBox) {
  Class& referenced = resolveClass(thread, caller, caller.constants[index].first);
  const Method* method = lookUpPolymorphicMethod(referenced, caller.constants.memberNameAt(index));
  if (method == nullptr) {
    throwNew(thread, kNoSuchMethodError,
             fmt::format("{}.{}", referenced.externalName(), caller.constants.memberNameAt(index)->view()));
  }
  const Handle name = memberNameOf(thread, caller, index);
  const Handle type = memberTypeOf(thread, caller, index);
  const auto kind = static_cast<int32_t>(ReferenceKind::InvokeVirtual);
  return adapterIn(thread, callKnown(thread, linkMethod,
                                     {mirrorOf(caller), kind, mirrorOf(*method->holder), name, type, appendixBox}));
}

}  // namespace

Class& loadAccessibleType(Thread& thread, Class& referrer, std::string_view descriptor) {
  Class& type = loadType(thread, *referrer.loader, descriptor);
  if (!type.isPrimitive()) {
    checkPackageAccess(thread, *referrer.loader, referrer, type);
    checkClassAccess(thread, referrer, type);
  }
  return type;
}

Object* makeMethodTypeConstant(Thread& thread, Class& referrer, uint16_t index) {
  const HandleScope scope(thread);
  return makeMethodType(thread, referrer, referrer.constants.utf8At(referrer.constants[index].first)->view());
}

Object* makeMethodHandleConstant(Thread& thread, Class& referrer, uint16_t index) {
  const HandleScope scope(thread);
  const int32_t kind = referrer.constants[index].first;
  const uint16_t member = referrer.constants[index].second;
  const Class& referenced = resolveClass(thread, referrer, referrer.constants[member].first);
  checkTagSuitsClass(thread, referrer, member, referenced);
  const Handle name = memberNameOf(thread, referrer, member);
  const Handle type = memberTypeOf(thread, referrer, member);
  return callKnown(thread, linkMethodHandleConstant, {mirrorOf(referrer), kind, mirrorOf(referenced), name, type})
      .asObject();
}

Object* makeDynamicConstant(Thread& thread, Class& referrer, uint16_t index) {
  const HandleScope scope(thread);
  return wrappingBootstrapFailure(thread, [&] {
    const Bootstrap bootstrap = resolveBootstrap(thread, referrer, index);
    return callKnown(thread, linkDynamicConstant,
                     {mirrorOf(referrer), int32_t{index}, bootstrap.method, bootstrap.name, bootstrap.type,
                      bootstrap.arguments})
        .asObject();
  });
}

void linkDynamicCall(Thread& thread, const RegisterCode& code, const Instruction& loadAppendix) {
  const auto isLinked = [&] { return loadAppendix.link.get() != 0; };
  if (isLinked()) {
    return;
  }
  const HandleScope scope(thread);
  Class& caller = *code.method->holder;
  CallSite& site = code.instructions[code.indexOf(loadAppendix) + 1].site();
  const auto index = static_cast<uint16_t>(loadAppendix.detail);
  const Handle appendixBox(thread, newArray(thread, known::objectArray.get(), 1));
  Method* adapter = nullptr;
  const sitelog::DynamicLinking linking;

  const auto resolve = [&] {
    const auto link = caller.constants.has(index, ConstantTag::InvokeDynamic) ? linkInvokeDynamic : linkPolymorphicCall;
    adapter = link(thread, caller, index, appendixBox);
  };
  // The appendix comes last, so whoever can run the LoadAppendix can run the Invoke.
  const auto publish = [&] {
    if (isLinked()) {
      return;
    }
    linking.logLinked(code, loadAppendix);
    realmOf(caller).keepLoaded(*adapter->holder);
    site.resolved = adapter;
    site.binding.set(Binding::Direct);
    loadAppendix.link.set(lowAddressOf(realmOf(caller).newCell(decode(appendixBox.array()->elements<Ref>()[0]))));
  };
  resolveOnce(thread, caller, &site, resolve, isLinked, publish);
}

}  // namespace shunt
