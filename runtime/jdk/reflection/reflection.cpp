// The objects of java.lang.reflect that describe a class's members.

#include "runtime/jdk/reflection/reflection.h"

#include <fmt/core.h>

#include <vector>

#include "runtime/jdk/entry.h"
#include "runtime/jdk/object_building.h"
#include "runtime/linker/errors.h"
#include "runtime/linker/resolution.h"
#include "runtime/model/descriptor.h"

namespace shunt {
namespace {

// The flags that JVMS 4.5 and 4.6 define.
constexpr uint16_t kFieldModifiers = 0x50DF;
constexpr uint16_t kMethodModifiers = 0x1DFF;

constexpr const char* kClassType = "Ljava/lang/Class;";
constexpr const char* kStringType = "Ljava/lang/String;";

// Field, Method and Constructor each declare these for themselves.
struct MemberFields {
  constexpr explicit MemberFields(const char* owner)
      : klass{owner},
        holder{owner, "clazz", kClassType},
        slot{owner, "slot", "I"},
        modifiers{owner, "modifiers", "I"},
        signature{owner, "signature", kStringType},
        annotations{owner, "annotations", "[B"} {}

  KnownClass klass;
  KnownField holder;
  KnownField slot;
  KnownField modifiers;
  KnownField signature;
  KnownField annotations;
};

struct ExecutableFields : MemberFields {
  constexpr explicit ExecutableFields(const char* owner)
      : MemberFields(owner),
        parameterTypes{owner, "parameterTypes", "[Ljava/lang/Class;"},
        exceptionTypes{owner, "exceptionTypes", "[Ljava/lang/Class;"},
        parameterAnnotations{owner, "parameterAnnotations", "[B"} {}

  KnownField parameterTypes;
  KnownField exceptionTypes;
  KnownField parameterAnnotations;
};

constexpr const char* kField = "java/lang/reflect/Field";
constinit MemberFields fieldFields(kField);
constinit KnownField fieldName{kField, "name", kStringType};
constinit KnownField fieldType{kField, "type", kClassType};
constinit KnownField fieldTrustedFinal{kField, "trustedFinal", "Z"};

constexpr const char* kMethod = "java/lang/reflect/Method";
constinit ExecutableFields methodFields(kMethod);
constinit KnownField methodName{kMethod, "name", kStringType};
constinit KnownField methodReturnType{kMethod, "returnType", kClassType};
constinit KnownField methodAnnotationDefault{kMethod, "annotationDefault", "[B"};

constinit ExecutableFields constructorFields("java/lang/reflect/Constructor");

constexpr const char* kParameter = "java/lang/reflect/Parameter";
constinit KnownClass parameterClass{kParameter};
constinit KnownField parameterName{kParameter, "name", kStringType};
constinit KnownField parameterModifiers{kParameter, "modifiers", "I"};
constinit KnownField parameterExecutable{kParameter, "executable", "Ljava/lang/reflect/Executable;"};
constinit KnownField parameterIndex{kParameter, "index", "I"};

constexpr const char* kComponent = "java/lang/reflect/RecordComponent";
constinit KnownClass componentClass{kComponent};
constinit KnownField componentHolder{kComponent, "clazz", kClassType};
constinit KnownField componentName{kComponent, "name", kStringType};
constinit KnownField componentType{kComponent, "type", kClassType};
constinit KnownField componentAccessor{kComponent, "accessor", "Ljava/lang/reflect/Method;"};
constinit KnownField componentSignature{kComponent, "signature", kStringType};
constinit KnownField componentAnnotations{kComponent, "annotations", "[B"};
constinit KnownField componentTypeAnnotations{kComponent, "typeAnnotations", "[B"};

Object* mirrorOfType(Thread& thread, const Class& referrer, std::string_view descriptor) {
  return loadType(thread, *referrer.loader, descriptor).mirror();
}

template <typename Member>
Handle newMember(Thread& thread, const MemberFields& fields, const Member& member, ptrdiff_t slot, uint16_t mask) {
  const Handle result = newBlankInstance(thread, fields.klass);
  setField(result, fields.holder, member.holder->mirror());
  fields.slot.of<int32_t>(result.get()) = static_cast<int32_t>(slot);
  fields.modifiers.of<int32_t>(result.get()) = member.access.bits & mask;
  if (member.declaration != nullptr) {
    setField(result, fields.signature, internedOrNull(thread, member.declaration->genericSignature));
    setField(result, fields.annotations, bytesOrNull(thread, member.declaration->annotations));
  }
  return result;
}

const MethodDeclaration& declarationOf(const Method& method) {
  static constexpr MethodDeclaration kNothing;
  return method.declaration != nullptr ? *method.declaration : kNothing;
}

Object* newParameter(Thread& thread, Handle executable, const MethodParameter& parameter) {
  const Method& method = methodOfReflected(executable.get());
  const ConstantPool& constants = method.holder->constants;
  if (parameter.nameIndex >= constants.entries.size()) {
    throwNew(thread, kIllegalArgumentException, "Constant pool index out of bounds");
  }
  const bool isNamed = parameter.nameIndex != 0;
  if (isNamed && !constants.has(parameter.nameIndex, ConstantTag::Utf8)) {
    throwNew(thread, kIllegalArgumentException, "Wrong type at constant pool index");
  }
  const Handle result = newBlankInstance(thread, parameterClass);
  setField(result, parameterName, internedOrNull(thread, isNamed ? constants.utf8At(parameter.nameIndex) : nullptr));
  setField(result, parameterExecutable, executable.get());
  parameterModifiers.of<int32_t>(result.get()) = parameter.access;
  parameterIndex.of<int32_t>(result.get()) = static_cast<int32_t>(&parameter - method.declaration->parameters.data());
  return result.get();
}

Object* newRecordComponent(Thread& thread, Class& record, const RecordComponent& component) {
  const Handle result = newBlankInstance(thread, componentClass);
  setField(result, componentHolder, record.mirror());
  setField(result, componentName, internedOrNull(thread, component.name));
  setField(result, componentType, mirrorOfType(thread, record, component.descriptor->view()));
  setField(result, componentSignature, internedOrNull(thread, component.genericSignature));
  setField(result, componentAnnotations, bytesOrNull(thread, component.annotations));
  setField(result, componentTypeAnnotations, bytesOrNull(thread, component.typeAnnotations));
  const Symbol* accessorDescriptor = Symbol::find(fmt::format("(){}", component.descriptor->view()));
  if (Method* accessor = record.findMethod(component.name, accessorDescriptor)) {
    setField(result, componentAccessor, newReflectedMethod(thread, *accessor));
  }
  return result.get();
}

Array* declaredFields(Thread& thread, Class& klass, bool publicOnly) {
  linkClass(thread, klass);
  std::vector<Field*> chosen;
  for (Field& field : klass.fields) {
    if (!field.isInjected && (!publicOnly || field.access.isPublic())) {
      chosen.push_back(&field);
    }
  }
  return newArrayOf(thread, loadKnown(thread, fieldFields.klass), chosen,
                    [&](Field* field) { return newReflectedField(thread, *field); });
}

const ExecutableFields& fieldsFor(const Method& method) {
  return method.isConstructor() ? constructorFields : methodFields;
}

Array* declaredExecutables(Thread& thread, Class& klass, const ExecutableFields& kind, bool publicOnly) {
  linkClass(thread, klass);
  std::vector<Method*> chosen;
  for (Method& method : klass.methods) {
    // Besides the class initialiser, this hides what the VM has added to a lambda's class.
    const bool isSpecial = method.name->view().starts_with('<') && !method.isConstructor();
    if (&fieldsFor(method) == &kind && !isSpecial && (!publicOnly || method.access.isPublic())) {
      chosen.push_back(&method);
    }
  }
  return newArrayOf(thread, loadKnown(thread, kind.klass), chosen,
                    [&](Method* method) { return newReflectedMethod(thread, *method); });
}

}  // namespace

Object* newReflectedMethod(Thread& thread, Method& method) {
  const HandleScope scope(thread);
  Class& holder = *method.holder;
  const ExecutableFields& fields = fieldsFor(method);
  const MethodDeclaration& declaration = declarationOf(method);
  const MethodDescriptor descriptor = splitMethodDescriptor(method.descriptor->view());
  const auto parameterType = [&](std::string_view type) { return mirrorOfType(thread, holder, type); };
  const auto exceptionType = [&](uint16_t index) { return resolveClass(thread, holder, index).mirror(); };

  const Handle result = newMember(thread, fields, method, &method - holder.methods.data(), kMethodModifiers);
  Class& javaClass = known::javaClass.get();
  setField(result, fields.parameterTypes, newArrayOf(thread, javaClass, descriptor.parameters, parameterType));
  setField(result, fields.exceptionTypes, newArrayOf(thread, javaClass, declaration.exceptionIndices, exceptionType));
  setField(result, fields.parameterAnnotations, bytesOrNull(thread, declaration.parameterAnnotations));
  if (!method.isConstructor()) {
    setField(result, methodName, internedOrNull(thread, method.name));
    setField(result, methodReturnType, mirrorOfType(thread, holder, descriptor.result));
    setField(result, methodAnnotationDefault, bytesOrNull(thread, declaration.annotationDefault));
  }
  return result.get();
}

Object* newReflectedField(Thread& thread, Field& field) {
  const HandleScope scope(thread);
  const Handle result = newMember(thread, fieldFields, field, &field - field.holder->fields.data(), kFieldModifiers);
  setField(result, fieldName, internedOrNull(thread, field.name));
  setField(result, fieldType, mirrorOfType(thread, *field.holder, field.descriptor->view()));
  fieldTrustedFinal.of<bool>(result.get()) = isTrustedFinal(field);
  return result.get();
}

Method& methodOfReflected(Object* executable) {
  const bool isMethod = &executable->klass() == &methodFields.klass.get();
  const MemberFields& fields = isMethod ? methodFields : constructorFields;
  return classOfMirror(fields.holder.objectOf(executable)).methods[fields.slot.of<uint32_t>(executable)];
}

Field& fieldOfReflected(Object* field) {
  return classOfMirror(fieldFields.holder.objectOf(field)).fields[fieldFields.slot.of<uint32_t>(field)];
}

SHUNT_EXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv* env, jclass mirror, jboolean publicOnly) {
  return enterVm<jobjectArray>(
      env, [&](Thread& thread) { return declaredFields(thread, classOf(mirror), publicOnly != 0); });
}

SHUNT_EXPORT jobjectArray JVM_GetClassDeclaredMethods(JNIEnv* env, jclass mirror, jboolean publicOnly) {
  return enterVm<jobjectArray>(
      env, [&](Thread& thread) { return declaredExecutables(thread, classOf(mirror), methodFields, publicOnly != 0); });
}

SHUNT_EXPORT jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv* env, jclass mirror, jboolean publicOnly) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) {
    return declaredExecutables(thread, classOf(mirror), constructorFields, publicOnly != 0);
  });
}

SHUNT_EXPORT jobjectArray JVM_GetRecordComponents(JNIEnv* env, jclass mirror) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Array* {
    Class& record = classOf(mirror);
    if (!record.declaration.isRecord) {
      return nullptr;
    }
    return newArrayOf(thread, loadKnown(thread, componentClass), record.declaration.recordComponents,
                      [&](const RecordComponent& component) { return newRecordComponent(thread, record, component); });
  });
}

SHUNT_EXPORT jobjectArray JVM_GetMethodParameters(JNIEnv* env, jobject executable) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Array* {
    const MethodDeclaration& declaration = declarationOf(methodOfReflected(objectOf(executable)));
    if (!declaration.hasParameters) {
      return nullptr;
    }
    return newArrayOf(
        thread, loadKnown(thread, parameterClass), declaration.parameters,
        [&](const MethodParameter& parameter) { return newParameter(thread, handleOf(executable), parameter); });
  });
}

SHUNT_EXPORT jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv* env, jobject executable) {
  return enterVm<jbyteArray>(env, [&](Thread& thread) {
    return bytesOrNull(thread, declarationOf(methodOfReflected(objectOf(executable))).typeAnnotations);
  });
}

SHUNT_EXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv* env, jobject field) {
  return enterVm<jbyteArray>(env, [&](Thread& thread) {
    const Declaration* declaration = fieldOfReflected(objectOf(field)).declaration;
    return declaration == nullptr ? nullptr : bytesOrNull(thread, declaration->typeAnnotations);
  });
}

}  // namespace shunt
