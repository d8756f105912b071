#include "runtime/classfile/member_parser.h"

#include <classfile_constants.h>

#include <algorithm>
#include <tuple>

#include "runtime/classfile/constant_parser.h"
#include "runtime/classfile/modifiers.h"
#include "runtime/classfile/vm_annotations.h"

namespace shunt::classfile {
namespace {

using enum Attribute;

constexpr size_t kMostArgumentSlots = 255;

void readNameAndDescriptor(ClassReader& reader, ParsedMember& member) {
  member.nameIndex = reader.index(ConstantTag::Utf8, "a member's name");
  member.descriptorIndex = reader.index(ConstantTag::Utf8, "a member's descriptor");
  member.name = reader.file().text(member.nameIndex);
  member.descriptor = reader.file().text(member.descriptorIndex);
}

void readMemberAttribute(Attribute attribute, ClassReader& body, ParsedMember& member) {
  switch (attribute) {
    case Signature:
      member.signatureIndex = body.index(ConstantTag::Utf8, "a generic signature");
      break;
    case Synthetic:
      member.accessFlags |= JVM_ACC_SYNTHETIC;
      break;
    case Annotations:
      member.annotations.declared = body.takeRest();
      if (body.settings().privileged) {
        member.vmAnnotations = findVmAnnotations(body.file(), member.annotations.declared);
      }
      break;
    case TypeAnnotations:
      member.annotations.types = body.takeRest();
      break;
    case ParameterAnnotations:
      member.annotations.parameters = body.takeRest();
      break;
    case AnnotationDefault:
      member.annotations.defaultValue = body.takeRest();
      break;
    case Deprecated:
      break;
    default:
      body.takeRest();
  }
}

ConstantTag tagOfConstantValue(const ClassReader& reader, const ParsedField& field) {
  const std::string_view type = field.descriptor;
  if (type == "Ljava/lang/String;") {
    return ConstantTag::String;
  }
  if (type.size() != 1) {
    reader.fail("Field \"{}\" of type {} cannot have a constant value", field.name, type);
  }
  switch (type.front()) {
    case 'J':
      return ConstantTag::Long;
    case 'F':
      return ConstantTag::Float;
    case 'D':
      return ConstantTag::Double;
    default:
      return ConstantTag::Integer;
  }
}

ParsedHandler readHandler(ClassReader& body, const ParsedMethod& method) {
  const ParsedHandler handler{.start = body.u2(),
                              .end = body.u2(),
                              .handler = body.u2(),
                              .catchTypeIndex = body.optionalIndex(ConstantTag::Class, "a catch type")};
  if (handler.start >= handler.end || handler.end > method.code.size()) {
    body.fail("Illegal exception table range in method \"{}\"", method.name);
  }
  if (handler.handler >= method.code.size()) {
    body.fail("Illegal exception table handler in method \"{}\"", method.name);
  }
  return handler;
}

ParsedLineNumber readLineNumber(ClassReader& body, const ParsedMethod& method) {
  const ParsedLineNumber entry{.start = body.u2(), .line = body.u2()};
  if (entry.start >= method.code.size()) {
    body.fail("Invalid pc {} in the LineNumberTable of method \"{}\"", entry.start, method.name);
  }
  return entry;
}

// A generic variable has a signature in place of its descriptor, which nothing reads.
ParsedLocalVariable readLocalVariable(ClassReader& body, const ParsedMethod& method, bool isGeneric) {
  const ParsedLocalVariable variable{.start = body.u2(),
                                     .length = body.u2(),
                                     .nameIndex = body.index(ConstantTag::Utf8, "a local variable's name"),
                                     .descriptorIndex = body.index(ConstantTag::Utf8, "a local variable's descriptor"),
                                     .slot = body.u2()};
  const std::string_view name = body.file().text(variable.nameIndex);
  const std::string_view type = isGeneric ? "Ljava/lang/Object;" : body.file().text(variable.descriptorIndex);
  checkField(body, "local variable", name, type);
  const int slots = type == "J" || type == "D" ? 2 : 1;
  if (variable.start >= method.code.size() || variable.length > method.code.size() - variable.start ||
      variable.slot + slots > method.maxLocals) {
    body.fail("Invalid range or slot of local variable \"{}\" in method \"{}\"", name, method.name);
  }
  return variable;
}

// Each variable is listed once, and each generic one is among them.
void checkLocalVariables(const ClassReader& reader, const ParsedMethod& method,
                         std::vector<ParsedLocalVariable>& generic) {
  const auto identify = [](const ParsedLocalVariable& variable) {
    return std::tuple(variable.slot, variable.start, variable.length, variable.nameIndex);
  };
  const auto refuse = [&](const ParsedLocalVariable& variable, std::string_view fault) {
    reader.fail("Local variable \"{}\" of method \"{}\" is {}", reader.file().text(variable.nameIndex), method.name,
                fault);
  };
  const auto sortAndCheck = [&](std::vector<ParsedLocalVariable>& table) {
    std::ranges::sort(table, {}, identify);
    if (const auto twice = std::ranges::adjacent_find(table, {}, identify); twice != table.end()) {
      refuse(*twice, "listed twice");
    }
  };
  std::vector<ParsedLocalVariable> plain = method.localVariables;
  sortAndCheck(plain);
  sortAndCheck(generic);
  for (const ParsedLocalVariable& variable : generic) {
    if (!std::ranges::binary_search(plain, identify(variable), {}, identify)) {
      refuse(variable, "only in the LocalVariableTypeTable");
    }
  }
}

void readCodeAttributes(ClassReader& reader, ParsedMethod& method) {
  std::vector<ParsedLocalVariable> generic;
  const auto read = [&](Attribute attribute, ClassReader& body) {
    if (attribute == LineNumberTable) {
      body.appendList(method.lineNumbers, [&] { return readLineNumber(body, method); });
    } else if (attribute == LocalVariableTable) {
      body.appendList(method.localVariables, [&] { return readLocalVariable(body, method, /*isGeneric=*/false); });
    } else if (attribute == StackMapTable) {
      method.stackMapTable = body.takeRest();
    } else if (body.strict()) {
      body.appendList(generic, [&] { return readLocalVariable(body, method, /*isGeneric=*/true); });
    } else {
      body.takeRest();
    }
  };
  reader.forEachAttribute({LineNumberTable, LocalVariableTable, StackMapTable, LocalVariableTypeTable}, read);
  if (reader.strict() && reader.since(kJava5) && !method.localVariables.empty()) {
    checkLocalVariables(reader, method, generic);
  }
}

void readCode(ClassReader& reader, ParsedMethod& method) {
  method.maxStack = reader.u2();
  method.maxLocals = reader.u2();
  if (method.maxLocals < method.argumentSlots) {
    reader.fail("Arguments can't fit into locals of method \"{}\"", method.name);
  }
  const uint32_t length = reader.u4();
  if (length == 0 || length > UINT16_MAX) {
    reader.fail("Invalid code length {} of method \"{}\"", length, method.name);
  }
  method.code = reader.take(length);
  reader.appendList(method.handlers, [&] { return readHandler(reader, method); });
  readCodeAttributes(reader, method);
}

std::vector<ParsedParameter> readParameters(ClassReader& body) {
  std::vector<ParsedParameter> parameters(body.u1());
  for (ParsedParameter& parameter : parameters) {
    parameter = {.nameIndex = body.u2(), .accessFlags = body.u2()};
  }
  return parameters;
}

void readMethodAttribute(Attribute attribute, ClassReader& body, ParsedMethod& method) {
  if (attribute == Code) {
    readCode(body, method);
  } else if (attribute == Exceptions) {
    method.exceptionIndices = body.indexList(ConstantTag::Class, "a thrown exception");
  } else if (attribute == MethodParameters) {
    method.parameters = readParameters(body);
  } else {
    readMemberAttribute(attribute, body, method);
  }
}

}  // namespace

ParsedField readField(ClassReader& reader) {
  ParsedField field;
  const uint16_t flags = reader.u2();
  readNameAndDescriptor(reader, field);
  field.accessFlags = checkFieldFlags(reader, flags, field.name);
  checkField(reader, "field", field.name, field.descriptor);
  const auto readAttribute = [&](Attribute attribute, ClassReader& body) {
    if (attribute != ConstantValue) {
      readMemberAttribute(attribute, body, field);
    } else if ((flags & JVM_ACC_STATIC) != 0) {
      field.constantValueIndex = body.index(tagOfConstantValue(body, field), "a field's constant value");
    } else {
      body.takeRest();
    }
  };
  reader.forEachAttribute({ConstantValue, Signature, Annotations, TypeAnnotations, Synthetic, Deprecated,
                           InvisibleAnnotations, InvisibleTypeAnnotations},
                          readAttribute);
  return field;
}

ParsedMethod readMethod(ClassReader& reader) {
  ParsedMethod method;
  const uint16_t flags = reader.u2();
  readNameAndDescriptor(reader, method);
  method.accessFlags = checkMethodFlags(reader, flags, method.name);
  const size_t receiverSlots = (method.accessFlags & JVM_ACC_STATIC) != 0 ? 0 : 1;
  const size_t slots = receiverSlots + checkMethod(reader, method.name, method.descriptor);
  if (slots > kMostArgumentSlots) {
    reader.fail("Too many arguments in the signature of method \"{}\"", method.name);
  }
  method.argumentSlots = slots;
  reader.forEachAttribute(
      {Code, Signature, Exceptions, Annotations, MethodParameters, TypeAnnotations, ParameterAnnotations,
       AnnotationDefault, Synthetic, Deprecated, InvisibleAnnotations, InvisibleTypeAnnotations,
       InvisibleParameterAnnotations},
      [&](Attribute attribute, ClassReader& body) { readMethodAttribute(attribute, body, method); });
  const bool needsCode = (method.accessFlags & (JVM_ACC_NATIVE | JVM_ACC_ABSTRACT)) == 0;
  if (needsCode && method.code.empty()) {
    reader.fail("Absent Code attribute in method \"{}\", which is not native or abstract,", method.name);
  }
  if (!needsCode && !method.code.empty()) {
    reader.fail("Code attribute in native or abstract method \"{}\"", method.name);
  }
  return method;
}

ParsedMember readRecordComponent(ClassReader& reader) {
  ParsedMember component;
  readNameAndDescriptor(reader, component);
  checkField(reader, "record component", component.name, component.descriptor);
  reader.forEachAttribute(
      {Signature, Annotations, TypeAnnotations, InvisibleAnnotations, InvisibleTypeAnnotations},
      [&](Attribute attribute, ClassReader& body) { readMemberAttribute(attribute, body, component); });
  return component;
}

}  // namespace shunt::classfile
