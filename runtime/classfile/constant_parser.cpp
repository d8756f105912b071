#include "runtime/classfile/constant_parser.h"

#include <classfile_constants.h>

#include "runtime/classfile/names.h"

namespace shunt::classfile {
namespace {

uint16_t firstVersionWith(ConstantTag tag) {
  switch (tag) {
    case ConstantTag::MethodHandle:
    case ConstantTag::MethodType:
    case ConstantTag::InvokeDynamic:
      return kJava7;
    case ConstantTag::Module:
    case ConstantTag::Package:
      return kJava9;
    case ConstantTag::Dynamic:
      return kJava11;
    default:
      return kOldestClassVersion;
  }
}

std::string_view readText(ClassReader& reader) {
  const Bytes bytes = reader.take(reader.u2());
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (reader.strict() && !isModifiedUtf8(text, /*allowOverlong=*/!reader.since(kJava4))) {
    reader.fail("Illegal UTF8 string in constant pool");
  }
  return text;
}

void readConstant(ClassReader& reader, ParsedConstant& constant) {
  const uint8_t tagByte = reader.u1();
  constant.tag = static_cast<ConstantTag>(tagByte);
  switch (constant.tag) {
    case ConstantTag::Utf8:
      constant.text = readText(reader);
      break;
    case ConstantTag::Integer:
    case ConstantTag::Float:
      constant.bits = reader.u4();
      break;
    case ConstantTag::Long:
    case ConstantTag::Double:
      constant.bits = uint64_t{reader.u4()} << 32;
      constant.bits |= reader.u4();
      break;
    case ConstantTag::Class:
    case ConstantTag::String:
    case ConstantTag::MethodType:
    case ConstantTag::Module:
    case ConstantTag::Package:
      constant.first = reader.u2();
      break;
    case ConstantTag::Field:
    case ConstantTag::Method:
    case ConstantTag::InterfaceMethod:
    case ConstantTag::NameAndType:
    case ConstantTag::Dynamic:
    case ConstantTag::InvokeDynamic:
      constant.first = reader.u2();
      constant.second = reader.u2();
      break;
    case ConstantTag::MethodHandle:
      constant.first = reader.u1();
      constant.second = reader.u2();
      break;
    default:
      reader.fail("Unknown constant tag {}", tagByte);
  }
  if (!reader.since(firstVersionWith(constant.tag))) {
    reader.fail("Class file version does not support constant tag {}", tagByte);
  }
}

void linkConstant(const ClassReader& reader, ParsedConstant& constant) {
  switch (constant.tag) {
    case ConstantTag::Class:
    case ConstantTag::String:
    case ConstantTag::MethodType:
      constant.text = reader.constant(constant.first, ConstantTag::Utf8, "a constant's text").text;
      break;
    case ConstantTag::NameAndType:
      reader.constant(constant.first, ConstantTag::Utf8, "a name");
      reader.constant(constant.second, ConstantTag::Utf8, "a descriptor");
      break;
    case ConstantTag::Field:
    case ConstantTag::Method:
    case ConstantTag::InterfaceMethod:
      reader.constant(constant.first, ConstantTag::Class, "a member's class");
      [[fallthrough]];
    case ConstantTag::Dynamic:
    case ConstantTag::InvokeDynamic:
      reader.constant(constant.second, ConstantTag::NameAndType, "a name and type");
      break;
    case ConstantTag::Module:
    case ConstantTag::Package:
      reader.fail("Constant tag {} is only for module descriptors", static_cast<int>(constant.tag));
    default:
      break;
  }
}

struct NameAndDescriptor {
  std::string_view name;
  std::string_view descriptor;
};

NameAndDescriptor nameAndDescriptorOf(const ClassFile& file, const ParsedConstant& reference) {
  const ParsedConstant& pair = file.constants[reference.second];
  return {.name = file.text(pair.first), .descriptor = file.text(pair.second)};
}

bool suitsReferenceKind(const ClassReader& reader, uint16_t kind, ConstantTag member) {
  switch (kind) {
    case JVM_REF_getField:
    case JVM_REF_getStatic:
    case JVM_REF_putField:
    case JVM_REF_putStatic:
      return member == ConstantTag::Field;
    case JVM_REF_invokeVirtual:
    case JVM_REF_newInvokeSpecial:
      return member == ConstantTag::Method;
    case JVM_REF_invokeStatic:
    case JVM_REF_invokeSpecial:
      return member == ConstantTag::Method || (member == ConstantTag::InterfaceMethod && reader.since(kJava8));
    case JVM_REF_invokeInterface:
      return member == ConstantTag::InterfaceMethod;
    default:
      reader.fail("Bad method handle kind {}", kind);
  }
}

void checkMethodHandle(const ClassReader& reader, const ParsedConstant& handle) {
  if (!suitsReferenceKind(reader, handle.first, reader.tagAt(handle.second))) {
    reader.failIndex(handle.second, "a method handle's member");
  }
  const ParsedConstant& member = reader.file().constants[handle.second];
  const std::string_view name = nameAndDescriptorOf(reader.file(), member).name;
  if (member.tag != ConstantTag::Field && (name == "<init>") != (handle.first == JVM_REF_newInvokeSpecial)) {
    reader.fail("Bad method name \"{}\" for method handle kind {}", name, handle.first);
  }
}

void checkNameAndType(const ClassReader& reader, const ParsedConstant& pair) {
  const std::string_view name = reader.file().text(pair.first);
  const std::string_view descriptor = reader.file().text(pair.second);
  if (descriptor.starts_with('(')) {
    checkMethod(reader, name, descriptor);
  } else {
    checkField(reader, "field", name, descriptor);
  }
}

void checkReference(const ClassReader& reader, const ParsedConstant& reference, bool toMethod) {
  const auto [name, descriptor] = nameAndDescriptorOf(reader.file(), reference);
  if (descriptor.starts_with('(') != toMethod) {
    reader.fail("Illegal signature \"{}\" of {} \"{}\"", descriptor, toMethod ? "method" : "field", name);
  }
  if (name == "<clinit>" && reference.tag == ConstantTag::Method) {
    reader.fail("Illegal reference to <clinit>");
  }
}

void checkSpelling(const ClassReader& reader, const ParsedConstant& constant) {
  switch (constant.tag) {
    case ConstantTag::Class:
      if (!(constant.text.starts_with('[') ? isFieldDescriptor(constant.text) : isClassName(constant.text))) {
        reader.fail("Illegal class name \"{}\"", constant.text);
      }
      break;
    case ConstantTag::MethodType:
      if (!countParameterSlots(constant.text)) {
        reader.fail("Illegal method type \"{}\"", constant.text);
      }
      break;
    case ConstantTag::NameAndType:
      checkNameAndType(reader, constant);
      break;
    case ConstantTag::Field:
    case ConstantTag::Dynamic:
      checkReference(reader, constant, /*toMethod=*/false);
      break;
    case ConstantTag::Method:
    case ConstantTag::InterfaceMethod:
    case ConstantTag::InvokeDynamic:
      checkReference(reader, constant, /*toMethod=*/true);
      break;
    default:
      break;
  }
}

}  // namespace

void readConstants(ClassReader& reader) {
  const size_t count = reader.u2();
  if (count == 0) {
    reader.fail("Illegal constant pool size 0");
  }
  std::vector<ParsedConstant>& constants = reader.file().constants;
  constants.resize(count);
  for (size_t index = 1; index < count; index++) {
    readConstant(reader, constants[index]);
    const ConstantTag tag = constants[index].tag;
    if (tag == ConstantTag::Long || tag == ConstantTag::Double) {
      index++;
      if (index == count) {
        reader.fail("No room for the last constant's second slot");
      }
    }
  }
}

void linkConstants(const ClassReader& reader) {
  for (ParsedConstant& constant : reader.file().constants) {
    linkConstant(reader, constant);
  }
  for (const ParsedConstant& constant : reader.file().constants) {
    if (constant.tag == ConstantTag::MethodHandle) {
      checkMethodHandle(reader, constant);
    } else if (reader.strict()) {
      checkSpelling(reader, constant);
    }
  }
}

void checkBootstrapIndices(const ClassReader& reader) {
  for (const ParsedConstant& constant : reader.file().constants) {
    const bool isDynamic = constant.tag == ConstantTag::Dynamic || constant.tag == ConstantTag::InvokeDynamic;
    if (isDynamic && constant.first >= reader.file().bootstrapMethods.size()) {
      reader.fail("Missing bootstrap method {}", constant.first);
    }
  }
}

bool isLoadable(ConstantTag tag) {
  switch (tag) {
    case ConstantTag::Integer:
    case ConstantTag::Float:
    case ConstantTag::Long:
    case ConstantTag::Double:
    case ConstantTag::Class:
    case ConstantTag::String:
    case ConstantTag::MethodHandle:
    case ConstantTag::MethodType:
    case ConstantTag::Dynamic:
      return true;
    default:
      return false;
  }
}

void checkField(const ClassReader& reader, std::string_view what, std::string_view name, std::string_view descriptor) {
  if (!reader.strict()) {
    return;
  }
  if (!isFieldName(name)) {
    reader.fail("Illegal {} name \"{}\"", what, name);
  }
  if (!isFieldDescriptor(descriptor)) {
    reader.fail("Illegal signature \"{}\" of {} \"{}\"", descriptor, what, name);
  }
}

size_t checkMethod(const ClassReader& reader, std::string_view name, std::string_view descriptor) {
  if (reader.strict() && !isMethodName(name)) {
    reader.fail("Illegal method name \"{}\"", name);
  }
  const std::optional<size_t> slots = countParameterSlots(descriptor);
  if (!slots || ((name == "<init>" || name == "<clinit>") && !descriptor.ends_with(")V")) ||
      (name == "<clinit>" && reader.since(kJava7) && *slots != 0)) {
    reader.fail("Illegal signature \"{}\" of method \"{}\"", descriptor, name);
  }
  return *slots;
}

}  // namespace shunt::classfile
