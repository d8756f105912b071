// LambdaMetafactory: a class with the name, fields and methods that the library would give it.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "runtime/dispatch/subtype.h"
#include "runtime/linker/access.h"
#include "runtime/linker/bootstraps/conversions.h"
#include "runtime/linker/bootstraps/site.h"
#include "runtime/linker/calls.h"
#include "runtime/linker/loading.h"
#include "runtime/linker/lookup.h"
#include "runtime/linker/objects.h"
#include "runtime/linker/reference_kind.h"
#include "runtime/linker/resolution.h"

namespace shunt::bootstraps {
namespace {

constexpr const char* kFactory = "java/lang/invoke/InnerClassLambdaMetafactory";
constinit KnownClass factoryClass{kFactory};
constinit KnownField lambdaCounter{kFactory, "counter", "Ljava/util/concurrent/atomic/AtomicInteger;"};
constinit KnownField classDumper{kFactory, "dumper", "Ljava/lang/invoke/ProxyClassesDumper;"};
constinit KnownField initializesLazily{kFactory, "disableEagerInitialization", "Z"};
constinit KnownMethod increment{"java/util/concurrent/atomic/AtomicInteger", "incrementAndGet", "()I"};

// The flags of altMetafactory.
constexpr int32_t kSerializable = 1;
constexpr int32_t kMarkers = 2;
constexpr int32_t kBridges = 4;

// The method that a lambda calls, seen as a function: a receiver is a parameter, and a new object the result.
struct Body {
  ReferenceKind kind;
  Class* referenced;
  const Method* method;
  Signature type;

  bool hasReceiver() const { return kind != ReferenceKind::InvokeStatic && kind != ReferenceKind::NewInvokeSpecial; }
};

struct Lambda {
  std::vector<Signature> methodTypes;  // the interface's own, then its bridges
  Body body;
  Signature actualType;  // with the type arguments filled in
  std::vector<const Class*> interfaces;
  bool isSerializable = false;
};

// Whether the caller's nestmate can make the call with an ordinary instruction.
bool isPlainCall(const Site& site, const Body& body) {
  const Method& method = *body.method;
  Class& caller = site.caller();
  const bool isConstruction = body.kind == ReferenceKind::NewInvokeSpecial;
  if (method.access.isStatic() != (body.kind == ReferenceKind::InvokeStatic) ||
      method.isConstructor() != isConstruction || (isConstruction && body.referenced->access.isAbstract()) ||
      method.isCallerSensitive || isSignaturePolymorphic(method) || body.referenced->isArray()) {
    return false;
  }
  if (body.kind == ReferenceKind::InvokeSpecial && (method.holder != &caller || !method.access.isPrivate())) {
    return false;
  }
  return (!method.access.isProtected() || arePackageMates(caller, *method.holder)) &&
         canAccessMember(site.thread(), caller, referenceTo(*body.referenced, method));
}

std::optional<Body> takeBody(Site& site) {
  const ConstantPool& constants = site.caller().constants;
  const std::optional<uint16_t> handle = site.take(ConstantTag::MethodHandle);
  if (!handle || constants.has(constants[*handle].second, ConstantTag::Field)) {
    return std::nullopt;
  }
  const uint16_t member = constants[*handle].second;
  Class& referenced = resolveClass(site.thread(), site.caller(), constants[member].first);
  Body body{.kind = static_cast<ReferenceKind>(constants[*handle].first),
            .referenced = &referenced,
            .method = lookUpMethod(referenced, constants.memberNameAt(member), constants.memberDescriptorAt(member)),
            .type = site.resolve(constants.memberDescriptorAt(member)->view())};
  if (body.method == nullptr || referenced.isInterface() != constants.has(member, ConstantTag::InterfaceMethod) ||
      !isPlainCall(site, body)) {
    return std::nullopt;
  }
  if (body.hasReceiver()) {
    body.type.parameters.insert(body.type.parameters.begin(), &referenced);
  } else if (body.kind == ReferenceKind::NewInvokeSpecial) {
    body.type.result = &referenced;
  }
  return body;
}

std::optional<Lambda> takeLambda(Site& site) {
  const std::optional<Signature> methodType = site.takeMethodType();
  const std::optional<Body> body = methodType ? takeBody(site) : std::nullopt;
  const std::optional<Signature> actualType = body ? site.takeMethodType() : std::nullopt;
  if (!methodType || !body || !actualType) {
    return std::nullopt;
  }
  return Lambda{
      .methodTypes = {*methodType}, .body = *body, .actualType = *actualType, .interfaces = {site.type().result}};
}

// A count and so many more arguments, each of which `takeOne` must accept.
bool takeList(Site& site, FunctionRef<bool()> takeOne) {
  std::optional<int32_t> count = site.takeInteger();
  while (count && *count > 0 && takeOne()) {
    --*count;
  }
  return count == 0;
}

bool takeOptions(Site& site, Lambda& lambda) {
  const auto takeMarker = [&] {
    const std::optional<uint16_t> index = site.take(ConstantTag::Class);
    if (index) {
      lambda.interfaces.push_back(&resolveClass(site.thread(), site.caller(), *index));
    }
    return index.has_value();
  };
  const auto takeBridge = [&] {
    const std::optional<Signature> bridge = site.takeMethodType();
    if (bridge) {
      lambda.methodTypes.push_back(*bridge);
    }
    return bridge.has_value();
  };
  const std::optional<int32_t> flags = site.takeInteger();
  lambda.isSerializable = flags && (*flags & kSerializable) != 0;
  return flags && ((*flags & kMarkers) == 0 || takeList(site, takeMarker)) &&
         ((*flags & kBridges) == 0 || takeList(site, takeBridge));
}

bool isVoid(const Class& type) {
  return basicTypeOf(type) == BasicType::Void;
}

// The captured values and then the interface method's arguments must make the body's.
bool parametersFit(const Site& site, const Lambda& lambda) {
  const std::vector<Class*>& captured = site.type().parameters;
  const std::vector<Class*>& passed = lambda.actualType.parameters;
  const std::vector<Class*>& wanted = lambda.body.type.parameters;
  bool fit = wanted.size() == captured.size() + passed.size();
  for (size_t index = 0; fit && index < wanted.size(); index++) {
    const Class& given = index < captured.size() ? *captured[index] : *passed[index - captured.size()];
    if (index == 0 && lambda.body.hasReceiver()) {
      fit = isSubtype(given, *wanted[index]);
    } else {
      fit = index < captured.size() ? &given == wanted[index] : isConvertible(site.thread(), given, *wanted[index]);
    }
  }
  return fit;
}

bool resultFits(const Site& site, const Lambda& lambda) {
  const Class& given = *lambda.body.type.result;
  const Class& wanted = *lambda.actualType.result;
  const bool areReferences = !given.isPrimitive() && !wanted.isPrimitive();
  return isVoid(wanted) || areReferences || (!isVoid(given) && isConvertible(site.thread(), given, wanted));
}

bool isErasureOf(const Signature& erased, const Signature& actual) {
  const auto isSupertype = [](const Class* general, const Class* particular) {
    return isSubtype(*particular, *general);
  };
  return std::ranges::equal(erased.parameters, actual.parameters, isSupertype) &&
         isSupertype(erased.result, actual.result);
}

bool inheritsSerializable(const Lambda& lambda) {
  return std::ranges::any_of(lambda.interfaces,
                             [](const Class* type) { return isSubtype(*type, known::serializable.get()); });
}

// The serial form of an inherited method depends on how the library cracks its handle.
bool isSerializationUsual(const Lambda& lambda) {
  return lambda.isSerializable ? lambda.body.method->holder == lambda.body.referenced : !inheritsSerializable(lambda);
}

bool isUsual(const Site& site, const Lambda& lambda) {
  std::set<std::string_view> descriptors;
  const auto suits = [&](const Signature& type) {
    return isErasureOf(type, lambda.actualType) && descriptors.insert(type.descriptor).second;
  };
  const std::set distinctInterfaces(lambda.interfaces.begin(), lambda.interfaces.end());
  return !site.hasMoreArguments() && !site.name().starts_with('<') && site.name() != "writeReplace" &&
         distinctInterfaces.size() == lambda.interfaces.size() &&
         std::ranges::all_of(lambda.interfaces,
                             [](const Class* type) { return type->isInterface() && !type->declaration.isSealed; }) &&
         isSerializationUsual(lambda) && std::ranges::all_of(lambda.methodTypes, suits) &&
         parametersFit(site, lambda) && resultFits(site, lambda);
}

class LambdaWriter {
 public:
  LambdaWriter(const Site& site, const Lambda& lambda, int32_t number)
      : site_(site), lambda_(lambda), writer_(fmt::format("{}$$Lambda${}", site.caller().name->view(), number)) {
    for (const Class* type : site.type().parameters) {
      captured_.push_back({.name = fmt::format("arg${}", captured_.size() + 1), .descriptor = type->descriptor()});
      constructorDescriptor_.insert(constructorDescriptor_.size() - 2, captured_.back().descriptor);
    }
  }

  // Libraries that look for a lambda's body expect it to be the last method that its constants name.
  ClassWriter& write() {
    for (const Class* interface : lambda_.interfaces) {
      writer_.addInterface(interface->name->view());
    }
    if (lambda_.isSerializable && !inheritsSerializable(lambda_)) {
      writer_.addInterface(known::serializable.name);
    }
    for (const Capture& capture : captured_) {
      writer_.addField(JVM_ACC_PRIVATE | JVM_ACC_FINAL, capture.name, capture.descriptor);
    }
    writer_.addMethod(JVM_ACC_PRIVATE, "<init>", constructorDescriptor_,
                      [&](CodeWriter& code) { writeConstructor(code); });
    site_.addTarget(writer_, [&](CodeWriter& code) { writeTarget(code); });
    for (const Signature& type : lambda_.methodTypes) {
      writer_.addMethod(JVM_ACC_PUBLIC, site_.name(), type.descriptor,
                        [&](CodeWriter& code) { writeCall(code, type); });
    }
    if (lambda_.isSerializable) {
      writer_.addMethod(JVM_ACC_PRIVATE | JVM_ACC_FINAL, "writeReplace", "()Ljava/lang/Object;",
                        [&](CodeWriter& code) { writeReplacement(code); });
    }
    return writer_;
  }

 private:
  struct Capture {
    std::string name;
    std::string descriptor;
  };

  MemberName fieldOf(const Capture& capture) const {
    return {.className = writer_.name(), .name = capture.name, .descriptor = capture.descriptor};
  }

  void pushCaptured(CodeWriter& code, const Capture& capture) const {
    code.load(code.arguments().front());
    code.emit(JVM_OPC_getfield, fieldOf(capture));
  }

  void writeConstructor(CodeWriter& code) const {
    code.load(code.arguments().front());
    code.emit(JVM_OPC_invokespecial, {.className = known::object.name, .name = "<init>", .descriptor = "()V"});
    for (size_t index = 0; index < captured_.size(); index++) {
      code.load(code.arguments().front());
      code.load(code.arguments()[index + 1]);
      code.emit(JVM_OPC_putfield, fieldOf(captured_[index]));
    }
    code.returnValue(BasicType::Void);
  }

  // A lambda that captures nothing has one instance, which is the appendix.
  void writeTarget(CodeWriter& code) const {
    if (captured_.empty()) {
      code.load(code.arguments().back());
    } else {
      code.emit(JVM_OPC_new, writer_.name());
      code.emit(JVM_OPC_dup);
      for (size_t index = 0; index < captured_.size(); index++) {
        code.load(code.arguments()[index]);
      }
      code.emit(JVM_OPC_invokespecial,
                {.className = writer_.name(), .name = "<init>", .descriptor = constructorDescriptor_});
    }
    code.returnValue(BasicType::Reference);
  }

  int invokeOpcode() const {
    const Body& body = lambda_.body;
    if (body.hasReceiver()) {
      return body.referenced->isInterface() ? JVM_OPC_invokeinterface : JVM_OPC_invokevirtual;
    }
    return body.kind == ReferenceKind::InvokeStatic ? JVM_OPC_invokestatic : JVM_OPC_invokespecial;
  }

  void writeCall(CodeWriter& code, const Signature& type) const {
    const Body& body = lambda_.body;
    if (body.kind == ReferenceKind::NewInvokeSpecial) {
      code.emit(JVM_OPC_new, body.referenced->name->view());
      code.emit(JVM_OPC_dup);
    }
    for (const Capture& capture : captured_) {
      pushCaptured(code, capture);
    }
    for (size_t index = 0; index < type.parameters.size(); index++) {
      const Class& actual = *lambda_.actualType.parameters[index];
      const Class& wanted = *body.type.parameters[captured_.size() + index];
      code.load(code.arguments()[index + 1]);
      writeConversion(code, *type.parameters[index], actual);
      writeConversion(code, actual, wanted);
    }
    code.emit(invokeOpcode(), {.className = body.referenced->name->view(),
                               .name = body.method->name->view(),
                               .descriptor = body.type.descriptor,
                               .isInInterface = body.referenced->isInterface()});
    if (!isVoid(*type.result)) {
      writeConversion(code, *body.type.result, *type.result);
    }
    code.returnValue(basicTypeOf(*type.result));
  }

  void writeReplacement(CodeWriter& code) const {
    constexpr std::string_view kSerialized = "java/lang/invoke/SerializedLambda";
    const Method& method = *lambda_.body.method;
    code.emit(JVM_OPC_new, kSerialized);
    code.emit(JVM_OPC_dup);
    code.pushClass(site_.caller().name->view());
    code.pushString(site_.type().result->name->view());
    code.pushString(site_.name());
    code.pushString(lambda_.methodTypes.front().descriptor);
    code.push(static_cast<int16_t>(lambda_.body.kind));
    code.pushString(method.holder->name->view());
    code.pushString(method.name->view());
    code.pushString(method.descriptor->view());
    code.pushString(lambda_.actualType.descriptor);
    code.push(static_cast<int16_t>(captured_.size()));
    code.emit(JVM_OPC_anewarray, known::object.name);
    for (size_t index = 0; index < captured_.size(); index++) {
      code.emit(JVM_OPC_dup);
      code.push(static_cast<int16_t>(index));
      pushCaptured(code, captured_[index]);
      writeBoxing(code, basicTypeOf(*site_.type().parameters[index]));
      code.emit(JVM_OPC_aastore);
    }
    code.emit(
        JVM_OPC_invokespecial,
        {.className = kSerialized,
         .name = "<init>",
         .descriptor = "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ILjava/lang/String;"
                       "Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V"});
    code.returnValue(BasicType::Reference);
  }

  const Site& site_;
  const Lambda& lambda_;
  ClassWriter writer_;
  std::vector<Capture> captured_;
  std::string constructorDescriptor_ = "()V";
};

Link link(const Site& site, const Lambda& lambda) {
  Thread& thread = site.thread();
  Class& factory = loadKnown(thread, factoryClass);
  initializeClass(thread, factory);
  if (classDumper.objectOf(factory.mirror()) != nullptr || initializesLazily.of<bool>(factory.mirror()) ||
      !isUsual(site, lambda)) {
    return {};
  }
  const int32_t number =
      callKnown(thread, increment, {Handle(thread, lambdaCounter.objectOf(factory.mirror()))}).asInt();
  LambdaWriter writer(site, lambda, number);
  Method* target = site.defineAsNestmate(writer.write());
  const bool hasOneInstance = target != nullptr && site.type().parameters.empty();
  return {.target = target,
          .appendix = Handle(thread, hasOneInstance ? newInstance(thread, *target->holder) : nullptr)};
}

}  // namespace

Link linkLambda(Site& site) {
  const std::optional<Lambda> lambda = takeLambda(site);
  return lambda ? link(site, *lambda) : Link{};
}

Link linkLambdaWithOptions(Site& site) {
  std::optional<Lambda> lambda = takeLambda(site);
  return lambda && takeOptions(site, *lambda) ? link(site, *lambda) : Link{};
}

}  // namespace shunt::bootstraps
