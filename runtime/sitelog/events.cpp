#include "runtime/sitelog/events.h"

#include <utility>

#include "runtime/model/descriptor.h"
#include "runtime/model/loader.h"
#include "runtime/sitelog/log.h"

namespace shunt::sitelog {
namespace {

// The class that the innermost dynamic linking on this thread has made.
thread_local const Class* newestLambda = nullptr;

// Of the newest frame that is not native.
CodeTier currentTier() {
  const Thread* thread = Thread::current();
  const Segment* segment = thread == nullptr ? nullptr : thread->segment;
  while (segment != nullptr && segment->tier == Tier::Native) {
    segment = segment->previous;
  }
  if (segment == nullptr) {
    return CodeTier::Vm;
  }
  if (segment->tier == Tier::Interpreted) {
    return CodeTier::Interpreter;
  }
  return Log::instance->isOptimizedCode(segment->top.pc) ? CodeTier::Optimized : CodeTier::Baseline;
}

std::string_view textOf(const Symbol* symbol) {
  return symbol == nullptr ? "" : symbol->view();
}

// "p.C.method", of a MethodHandle constant.
std::string spellHandle(const ConstantPool& constants, uint32_t index) {
  const uint16_t member = constants[index].second;
  return dottedName(constants.memberClassNameAt(member)->view()) + '.' + constants.memberNameAt(member)->cString();
}

// The first line of the method that javac has made of a lambda's body. The invokedynamic has that of its statement.
int32_t lineOfLambdaBody(const Class& host, uint32_t handleIndex) {
  const ConstantPool& constants = host.constants;
  const uint16_t member = constants[handleIndex].second;
  const Method* body = host.findMethod(constants.memberNameAt(member), constants.memberDescriptorAt(member));
  return body != nullptr && body->name->view().starts_with("lambda$") ? body->lineAt(0) : Method::kUnknownLine;
}

void addReference(JsonObject& line, const Class& referrer, uint32_t index) {
  switch (referrer.constants[index].tag) {
    case ConstantTag::Class:
      line.add("kind", "class").add("target", dottedName(referrer.constants.classNameAt(index)->view()));
      return;
    case ConstantTag::Field:
      line.add("kind", "field").add("target", spellMember(referrer, index));
      return;
    case ConstantTag::Method:
    case ConstantTag::InterfaceMethod:
      line.add("kind", "method").add("target", spellMember(referrer, index));
      return;
    default:
      line.add("kind", "constant");
  }
}

}  // namespace

void logLoaded(const Class& klass, std::string_view source) {
  if (!isOn) {
    return;
  }
  if (klass.isHidden && klass.name->view().find("$$Lambda$") != std::string_view::npos) {
    newestLambda = &klass;
  }
  const LockedLog log;
  Names& names = log->names;
  names.meet(*klass.loader);
  JsonList interfaces;
  for (const Class* interface : klass.directInterfaces) {
    interfaces.add(names.of(*interface).json);
  }
  const std::string_view module = textOf(klass.package->module->name);
  const std::string_view file = textOf(klass.declaration.sourceFile);
  JsonObject line = log->file.event("loaded", currentTier());
  line.add("class", names.of(klass).json)
      .add("loader", names.of(*klass.loader))
      .add("user", isUsers(klass))
      .add("word", klass.classWord())
      .addIf(!module.empty(), "module", module)
      .addIf(!source.empty(), "source", source)
      .addIf(!file.empty(), "file", file);
  if (klass.super != nullptr) {
    line.add("super", names.of(*klass.super).json);
  }
  log->file.write(line.addIf(!interfaces.isEmpty(), "interfaces", interfaces)
                      .addIf(klass.isInterface(), "interface", true)
                      .addIf(klass.access.isAbstract(), "abstract", true)
                      .addIf(klass.isHidden, "hidden", true));
}

void logClassStep(ClassStep step, const Class& klass) {
  constexpr std::array kEvents{"verified", "prepared", "initialized"};
  if (isOn) {
    const LockedLog log;
    log->file.write(
        log->file.event(kEvents[static_cast<size_t>(step)], currentTier()).add("class", log->names.of(klass).json));
  }
}

void logResolved(const RegisterCode& code, const Instruction& instruction, bool isByCompiler) {
  const bool isPrimitiveArray =
      instruction.operation == Operation::NewArray && instruction.type != BasicType::Reference;
  const Class& referrer = *code.method->holder;
  if (!isOn || isPrimitiveArray || referrer.constants.has(instruction.detail, ConstantTag::InvokeDynamic)) {
    return;
  }
  const LockedLog log;
  JsonObject line = log->file.event("resolved", isByCompiler ? CodeTier::Vm : currentTier());
  line.add("methodId", log->names.idOf(*code.method)).add("bci", instruction.bci);
  addReference(line, referrer, instruction.detail);
  log->file.write(line);
}

DynamicLinking::DynamicLinking() : outerLambda_(std::exchange(newestLambda, nullptr)) {}

DynamicLinking::~DynamicLinking() {
  newestLambda = outerLambda_;
}

void DynamicLinking::logLinked(const RegisterCode& code, const Instruction& instruction) const {
  const ConstantPool& constants = code.method->holder->constants;
  const uint32_t index = instruction.detail;
  if (!isOn || !constants.has(index, ConstantTag::InvokeDynamic)) {
    return;
  }
  const BootstrapMethod& specifier = constants.bootstrapMethods[constants[index].first];
  const std::string bootstrap = spellHandle(constants, specifier.handleIndex);
  const int32_t sourceLine = code.method->lineAt(instruction.bci);
  const LockedLog log;
  JsonObject line = log->file.event("linked", currentTier());
  line.add("methodId", log->names.idOf(*code.method))
      .add("bci", instruction.bci)
      .addIf(sourceLine != Method::kUnknownLine, "line", sourceLine)
      .add("name", constants.memberNameAt(index)->view())
      .add("descriptor", constants.memberDescriptorAt(index)->view())
      .add("bootstrap", bootstrap);
  // Both of the metafactory's methods take the implementation as their second static argument.
  const std::span<const uint16_t> arguments = specifier.argumentIndices;
  if (bootstrap.starts_with("java.lang.invoke.LambdaMetafactory.") && newestLambda != nullptr) {
    line.add("lambda", log->names.of(*newestLambda).json);
    if (arguments.size() > 1 && constants.has(arguments[1], ConstantTag::MethodHandle)) {
      const int32_t bodyLine = lineOfLambdaBody(*code.method->holder, arguments[1]);
      line.add("implementation", spellHandle(constants, arguments[1]))
          .addIf(bodyLine != Method::kUnknownLine, "bodyLine", bodyLine);
    }
  }
  log->file.write(line);
}

}  // namespace shunt::sitelog
