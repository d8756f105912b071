#include "runtime/linker/class_builder.h"

#include <classfile_constants.h>

#include <array>
#include <string_view>
#include <utility>

#include "runtime/classfile/vm_annotations.h"
#include "runtime/dispatch/tables.h"
#include "runtime/linker/field_layout.h"
#include "runtime/linker/injected_fields.h"
#include "runtime/model/descriptor.h"
#include "runtime/model/loader.h"
#include "runtime/model/unloading.h"
#include "runtime/support/options.h"

namespace shunt {
namespace {

constexpr std::array kInjectedFields = {&injected::vmClass,  &injected::protectionDomain, &injected::signers,
                                        &injected::vmLoader, &injected::vmModule,         &injected::vmIndex,
                                        &injected::vmTarget, &injected::vmHolder};

constexpr std::array<std::pair<std::string_view, ReferenceStrength>, 5> kReferenceClasses = {{
    {"java/lang/ref/Reference", ReferenceStrength::None},
    {"java/lang/ref/SoftReference", ReferenceStrength::Soft},
    {"java/lang/ref/WeakReference", ReferenceStrength::Weak},
    {"java/lang/ref/FinalReference", ReferenceStrength::Final},
    {"java/lang/ref/PhantomReference", ReferenceStrength::Phantom},
}};

constexpr size_t kMostArguments = 256;

bool hasDeclaration(const ParsedMember& member) {
  return member.signatureIndex != 0 || !member.annotations.declared.empty() || !member.annotations.types.empty();
}

bool hasMethodDeclaration(const ParsedMethod& method) {
  return hasDeclaration(method) || !method.exceptionIndices.empty() || method.parameters.has_value() ||
         !method.annotations.parameters.empty() || !method.annotations.defaultValue.empty();
}

class ClassBuilder {
 public:
  ClassBuilder(Class& draft, const ClassFile& file) : draft_(draft), file_(file), arena_(*realmOf(draft).arena) {}

  void build() {
    draft_.directInterfaces = copy(draft_.directInterfaces);
    buildConstants();
    buildFields();
    draft_.methods = convert(file_.methods, [this](const ParsedMethod& parsed) { return buildMethod(parsed); });
    buildClassDeclaration();
    chooseShape();
    findFinalizer();
    layOutInstanceFields(draft_, findContendedFields(), arena_);
  }

 private:
  // Most lists are empty, and those cost no call of the arena.
  template <typename Range, typename Result = std::span<std::remove_cv_t<typename Range::value_type>>>
  Result copy(const Range& source) {
    return source.empty() ? Result() : arena_.copy(source);
  }

  template <typename From, typename Convert, typename To = std::invoke_result_t<Convert, const From&>>
  std::span<To> convert(const std::vector<From>& source, Convert convertOne) {
    if (source.empty()) {
      return {};
    }
    To* first = static_cast<To*>(arena_.allocate(source.size() * sizeof(To), alignof(To)));
    for (size_t index = 0; index < source.size(); index++) {
      new (first + index) To(convertOne(source[index]));
    }
    return {first, source.size()};
  }

  const Symbol* symbolAt(uint16_t index) const { return index == 0 ? nullptr : draft_.constants.utf8At(index); }

  std::vector<const Symbol*> internTexts() const {
    std::vector<std::string_view> texts;
    texts.reserve(file_.constants.size());
    for (const ParsedConstant& parsed : file_.constants) {
      if (parsed.tag == ConstantTag::Utf8) {
        texts.push_back(parsed.text);
      }
    }
    return realmOf(draft_).intern(texts);
  }

  void buildConstants() {
    const std::vector<const Symbol*> symbols = internTexts();
    auto nextSymbol = symbols.begin();
    draft_.constants.entries = convert(file_.constants, [&](const ParsedConstant& parsed) {
      const Constant constant{.tag = parsed.tag, .first = parsed.first, .second = parsed.second, .value = {}};
      constant.value.set(parsed.tag == ConstantTag::Utf8 ? addressOf(*nextSymbol++) : parsed.bits);
      return constant;
    });
    draft_.constants.bootstrapMethods = convert(file_.bootstrapMethods, [this](const ParsedBootstrapMethod& parsed) {
      return BootstrapMethod{.handleIndex = parsed.methodHandleIndex, .argumentIndices = copy(parsed.argumentIndices)};
    });
  }

  void fillDeclaration(Declaration& declaration, uint16_t signatureIndex, const RawAnnotations& annotations) {
    declaration.genericSignature = symbolAt(signatureIndex);
    declaration.annotations = copy(annotations.declared);
    declaration.typeAnnotations = copy(annotations.types);
  }

  Field buildField(const ParsedField& parsed) {
    auto field = Field();
    field.name = symbolAt(parsed.nameIndex);
    field.descriptor = symbolAt(parsed.descriptorIndex);
    field.access = {parsed.accessFlags};
    field.constantValueIndex = parsed.constantValueIndex;
    field.type = basicTypeOf(parsed.descriptor);
    field.isStable = parsed.vmAnnotations.stable;
    if (hasDeclaration(parsed)) {
      auto* declaration = arena_.make<Declaration>();
      fillDeclaration(*declaration, parsed.signatureIndex, parsed.annotations);
      field.declaration = declaration;
    }
    return field;
  }

  static Field buildInjectedField(const KnownField& known) {
    auto field = Field();
    field.name = Symbol::intern(known.name);
    field.descriptor = Symbol::intern(known.descriptor);
    field.access = {AccessFlags::kPrivate};
    field.type = basicTypeOf(known.descriptor);
    field.isInjected = true;
    return field;
  }

  void buildFields() {
    std::vector<Field> fields;
    fields.reserve(file_.fields.size());
    for (const ParsedField& parsed : file_.fields) {
      fields.push_back(buildField(parsed));
    }
    for (const KnownField* known : kInjectedFields) {
      if (draft_.isBootClass(known->className)) {
        fields.push_back(buildInjectedField(*known));
      }
    }
    draft_.fields = copy(fields);
  }

  // Only boot classes can name the annotation. The marked fields of a class form one group, whatever names they give.
  std::vector<const Field*> findContendedFields() const {
    std::vector<const Field*> contended;
    if (!draft_.loader->isBoot()) {
      return contended;
    }
    const bool isWholeClass = classfile::hasContendedAnnotation(file_, file_.annotations.declared);
    for (size_t index = 0; index < file_.fields.size(); index++) {
      const Field& field = draft_.fields[index];
      if (!field.access.isStatic() &&
          (isWholeClass || classfile::hasContendedAnnotation(file_, file_.fields[index].annotations.declared))) {
        contended.push_back(&field);
      }
    }
    return contended;
  }

  void readDescriptor(Method& method) {
    std::array<BasicType, kMostArguments> types;  // NOLINT(*-member-init): only what is written is read
    size_t count = 0;
    if (!method.access.isStatic()) {
      types[count++] = BasicType::Reference;
    }
    const auto add = [&](std::string_view parameter) { types.at(count++) = basicTypeOf(parameter); };
    method.resultType = basicTypeOf(forEachParameter(method.descriptor->view(), add));
    method.argumentTypes = copy(std::span(types).first(count));
  }

  void buildCode(Method& method, const ParsedMethod& parsed) {
    method.maxStack = parsed.maxStack;
    method.maxLocals = parsed.maxLocals;
    method.bytecode = copy(parsed.code);
    // The translator may need it too, for code that javac does not emit.
    if (draft_.needsVerification || !options.bytecodeVerificationRemote) {
      method.stackMapTable = copy(parsed.stackMapTable);
    }
    method.handlers = convert(parsed.handlers, [](const ParsedHandler& handler) {
      return BytecodeHandler{handler.start, handler.end, handler.handler, handler.catchTypeIndex};
    });
    method.lineNumbers =
        convert(parsed.lineNumbers, [](const ParsedLineNumber& entry) { return LineNumber{entry.start, entry.line}; });
    method.localVariables = convert(parsed.localVariables, [](const ParsedLocalVariable& variable) {
      return LocalVariable{variable.start, variable.length, variable.nameIndex, variable.slot};
    });
  }

  const MethodDeclaration* buildMethodDeclaration(const ParsedMethod& parsed) {
    auto* declaration = arena_.make<MethodDeclaration>();
    fillDeclaration(*declaration, parsed.signatureIndex, parsed.annotations);
    declaration->exceptionIndices = copy(parsed.exceptionIndices);
    declaration->parameterAnnotations = copy(parsed.annotations.parameters);
    declaration->annotationDefault = copy(parsed.annotations.defaultValue);
    if (parsed.parameters.has_value()) {
      declaration->hasParameters = true;
      declaration->parameters = convert(*parsed.parameters, [](const ParsedParameter& parameter) {
        return MethodParameter{parameter.nameIndex, parameter.accessFlags};
      });
    }
    return declaration;
  }

  Method buildMethod(const ParsedMethod& parsed) {
    Method method;
    method.name = symbolAt(parsed.nameIndex);
    method.descriptor = symbolAt(parsed.descriptorIndex);
    method.access = {parsed.accessFlags};
    method.isCallerSensitive = parsed.vmAnnotations.callerSensitive;
    method.isHidden = parsed.vmAnnotations.hidden || draft_.isHidden;
    method.isLambdaForm = parsed.vmAnnotations.lambdaFormCompiled;
    method.forceInline = parsed.vmAnnotations.forceInline;
    method.dontInline = parsed.vmAnnotations.dontInline;
    readDescriptor(method);
    buildCode(method, parsed);
    if (hasMethodDeclaration(parsed)) {
      method.declaration = buildMethodDeclaration(parsed);
    }
    return method;
  }

  RecordComponent buildRecordComponent(const ParsedMember& parsed) {
    RecordComponent component;
    fillDeclaration(component, parsed.signatureIndex, parsed.annotations);
    component.name = symbolAt(parsed.nameIndex);
    component.descriptor = symbolAt(parsed.descriptorIndex);
    return component;
  }

  void buildClassDeclaration() {
    ClassDeclaration& declaration = draft_.declaration;
    fillDeclaration(declaration, file_.signatureIndex, file_.annotations);
    declaration.sourceFile = symbolAt(file_.sourceFileIndex);
    declaration.majorVersion = file_.majorVersion;
    declaration.minorVersion = file_.minorVersion;
    declaration.thisClassIndex = file_.thisIndex;
    declaration.nestHostIndex = file_.nestHostIndex;
    declaration.enclosingClassIndex = file_.enclosingClassIndex;
    declaration.enclosingMethodIndex = file_.enclosingMethodIndex;
    declaration.nestMemberIndices = copy(file_.nestMemberIndices);
    declaration.innerClasses = convert(file_.innerClasses, [](const ParsedInnerClass& inner) {
      return InnerClass{inner.innerIndex, inner.outerIndex, inner.nameIndex, inner.accessFlags};
    });
    if (file_.permittedSubclassIndices.has_value()) {
      declaration.isSealed = true;
      declaration.permittedSubclassIndices = copy(*file_.permittedSubclassIndices);
    }
    if (file_.recordComponents.has_value()) {
      declaration.isRecord = true;
      declaration.recordComponents =
          convert(*file_.recordComponents, [this](const ParsedMember& parsed) { return buildRecordComponent(parsed); });
    }
  }

  void chooseShape() {
    if (draft_.super != nullptr) {
      draft_.shape = draft_.super->shape;
      draft_.referenceStrength = draft_.super->referenceStrength;
      draft_.isClassLoader = draft_.super->isClassLoader || draft_.isBootClass(injected::vmLoader.className);
    }
    if (draft_.isBootClass(known::javaClass.name)) {
      draft_.shape = Shape::Mirror;
    }
    for (const auto& [name, strength] : kReferenceClasses) {
      if (draft_.isBootClass(name)) {
        draft_.shape = Shape::Reference;
        draft_.referenceStrength = strength;
      }
    }
  }

  void findFinalizer() {
    static const Symbol* const name = Symbol::intern("finalize");
    static const Symbol* const descriptor = Symbol::intern("()V");
    const Method* finalize = draft_.findMethod(name, descriptor);
    if (finalize == nullptr || finalize->access.has(AccessFlags::kStatic | AccessFlags::kPrivate)) {
      draft_.hasFinalizer = draft_.super != nullptr && draft_.super->hasFinalizer;
    } else {
      draft_.hasFinalizer = finalize->bytecode.size() != 1 || finalize->bytecode.front() != JVM_OPC_return;
    }
  }

  Class& draft_;
  const ClassFile& file_;
  Arena& arena_;
};

uint16_t declaredModifiersOf(const Class& klass) {
  if (klass.isArray()) {
    constexpr uint16_t kVisibility = AccessFlags::kPublic | AccessFlags::kPrivate | AccessFlags::kProtected;
    return (klass.component->modifiers.bits & kVisibility) | AccessFlags::kAbstract | AccessFlags::kFinal;
  }
  const InnerClass* row = klass.findOwnInnerClassRow();
  return (row != nullptr ? row->access : klass.access.bits) & ~AccessFlags::kSuper;
}

}  // namespace

Class& completeDraft(const Class& draft) {
  Arena& arena = *realmOf(draft).arena;
  const uint32_t vtableLength = assignTableIndices(draft.super, draft.package, draft.access, draft.methods);
  void* memory = arena.allocate(sizeof(Class) + (vtableLength * sizeof(Method*)), alignof(Class));
  Class& klass = *new (memory) Class(draft);
  klass.vtableLength = vtableLength;
  klass.id = newClassId();
  klass.modifiers.bits = declaredModifiersOf(klass);
  klass.mirrorCell = realmOf(klass).newCell(nullptr);
  for (Field& field : klass.fields) {
    field.holder = &klass;
  }
  for (Method& method : klass.methods) {
    method.holder = &klass;
  }
  buildTables(klass, arena);
  return klass;
}

Class& buildClass(Class draft, const ClassFile& file) {
  ClassBuilder(draft, file).build();
  Class& klass = completeDraft(draft);
  // This is the only way in which a hidden class can name itself.
  klass.constants[file.thisIndex].value.set(addressOf(&klass));
  return klass;
}

}  // namespace shunt
