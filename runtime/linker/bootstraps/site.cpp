#include "runtime/linker/bootstraps/site.h"

#include <algorithm>
#include <array>

#include "runtime/linker/access.h"
#include "runtime/linker/dynamic_linking.h"
#include "runtime/linker/injected_fields.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/package_access.h"
#include "runtime/linker/reference_kind.h"
#include "runtime/model/descriptor.h"
#include "runtime/support/options.h"

namespace shunt::bootstraps {
namespace {

struct WellKnown {
  std::string_view className;
  std::string_view name;
  std::string_view descriptor;
  Link (*link)(Site& site);
};

#define SHUNT_BOOTSTRAP_START "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
constexpr auto kWellKnown = std::to_array<WellKnown>({
    {"java/lang/invoke/LambdaMetafactory", "metafactory",
     SHUNT_BOOTSTRAP_START "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;"
                           "Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;",
     linkLambda},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory",
     SHUNT_BOOTSTRAP_START "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;",
     linkLambdaWithOptions},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
     SHUNT_BOOTSTRAP_START "Ljava/lang/invoke/MethodType;Ljava/lang/String;[Ljava/lang/Object;)"
                           "Ljava/lang/invoke/CallSite;",
     linkConcatenation},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     SHUNT_BOOTSTRAP_START "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;"
                           "[Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;",
     linkRecordMethod},
});

// With the appendix and a receiver, the arguments of a wider site might not fit a method.
constexpr size_t kMostArguments = 100;

const BootstrapMethod& bootstrapOf(const Class& caller, uint16_t index) {
  return caller.constants.bootstrapMethods[caller.constants[index].first];
}

const WellKnown* recognize(const Class& caller, uint16_t index) {
  const ConstantPool& constants = caller.constants;
  const Constant& handle = constants[bootstrapOf(caller, index).handleIndex];
  const uint16_t member = handle.second;
  if (static_cast<ReferenceKind>(handle.first) != ReferenceKind::InvokeStatic ||
      !constants.has(member, ConstantTag::Method)) {
    return nullptr;
  }
  const auto* found = std::ranges::find_if(kWellKnown, [&](const WellKnown& known) {
    return constants.memberNameAt(member)->view() == known.name &&
           constants.memberClassNameAt(member)->view() == known.className &&
           constants.memberDescriptorAt(member)->view() == known.descriptor;
  });
  return found == kWellKnown.end() ? nullptr : found;
}

Method* defineWithTarget(Thread& thread, Loader& loader, ClassWriter& writer, ClassDefinition definition) {
  const std::optional<Bytes> bytes = writer.finish();
  if (!bytes) {
    return nullptr;
  }
  definition.bytes = *bytes;
  definition.expectedName = writer.name();
  definition.isHidden = true;
  definition.isWrittenByVm = true;
  Class& klass = defineClass(thread, loader, definition);
  // The handle lasts until the site is linked, and keeps the class loaded.
  const Handle mirror(thread, klass.mirror());
  initializeClass(thread, klass);
  return &*std::ranges::find_if(klass.methods, [](const Method& method) { return method.access.isStatic(); });
}

}  // namespace

Site::Site(Thread& thread, Class& caller, uint16_t index)
    : thread_(thread),
      caller_(caller),
      index_(index),
      arguments_(bootstrapOf(caller, index).argumentIndices),
      type_(resolve(caller.constants.memberDescriptorAt(index)->view())) {}

std::optional<uint16_t> Site::take(ConstantTag tag) {
  if (arguments_.empty() || !caller_.constants.has(arguments_.front(), tag)) {
    return std::nullopt;
  }
  const uint16_t index = arguments_.front();
  arguments_ = arguments_.subspan(1);
  return index;
}

std::optional<std::string_view> Site::takeString() {
  const std::optional<uint16_t> index = take(ConstantTag::String);
  return index ? std::optional(caller_.constants.utf8At(caller_.constants[*index].first)->view()) : std::nullopt;
}

std::optional<int32_t> Site::takeInteger() {
  const std::optional<uint16_t> index = take(ConstantTag::Integer);
  return index ? std::optional(static_cast<int32_t>(caller_.constants[*index].value.get())) : std::nullopt;
}

std::optional<Signature> Site::takeMethodType() {
  const std::optional<uint16_t> index = take(ConstantTag::MethodType);
  return index ? std::optional(resolve(caller_.constants.utf8At(caller_.constants[*index].first)->view()))
               : std::nullopt;
}

Signature Site::resolve(std::string_view descriptor) const {
  const MethodDescriptor parts = splitMethodDescriptor(descriptor);
  Signature signature{.descriptor = descriptor, .parameters = {}};
  for (const std::string_view parameter : parts.parameters) {
    signature.parameters.push_back(&loadAccessibleType(thread_, caller_, parameter));
  }
  signature.result = &loadAccessibleType(thread_, caller_, parts.result);
  return signature;
}

Method* Site::defineAsNestmate(ClassWriter& writer) const {
  ClassDefinition definition;
  definition.nestHost = &nestHostOf(thread_, caller_);
  definition.protectionDomain = Handle(thread_, injected::protectionDomain.objectOf(caller_.mirror()));
  const std::string source = definition.nestHost->externalName();
  definition.source = source;
  return defineWithTarget(thread_, *caller_.loader, writer, definition);
}

Method* Site::defineInLibrary(ClassWriter& writer, std::string_view nestHost) const {
  ClassDefinition definition;
  definition.nestHost = &loadClass(thread_, Loader::boot(), nestHost);
  definition.isWeak = realmOf(caller_).isMortal();
  const std::string source = caller_.externalName();
  definition.source = source;
  return defineWithTarget(thread_, Loader::boot(), writer, definition);
}

// Without the names of classes, which the loader of the target may not know.
std::string Site::targetDescriptor() const {
  const auto erased = [](const Class* type) { return type->isPrimitive() ? type->descriptor() : "Ljava/lang/Object;"; };
  std::string descriptor = "(";
  for (const Class* parameter : type_.parameters) {
    descriptor += erased(parameter);
  }
  return descriptor + "Ljava/lang/Object;)" + erased(type_.result);
}

Link linkWellKnown(Thread& thread, Class& caller, uint16_t index) {
  const WellKnown* known = recognize(caller, index);
  // What the VM writes cannot be verified, and cannot name a hidden class.
  if (known == nullptr || !options.linkWellKnownBootstraps || options.bytecodeVerificationLocal || caller.isHidden ||
      mayRestrictPackages(caller)) {
    return {};
  }
  Site site(thread, caller, index);
  return site.type().parameters.size() <= kMostArguments ? known->link(site) : Link{};
}

}  // namespace shunt::bootstraps
