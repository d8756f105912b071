#include "runtime/linker/bootstraps/class_writer.h"

#include <algorithm>
#include <climits>

#include "runtime/bytecode/bytecodes.h"
#include "runtime/model/descriptor.h"

namespace shunt::bootstraps {
namespace {

constexpr uint32_t kMagic = 0xCAFE'BABE;
// No method here keeps more than this on its stack, apart from the arguments of one call.
constexpr uint16_t kSpareStack = 16;

void append16(Bytes& bytes, size_t value) {
  bytes.push_back(value >> CHAR_BIT);
  bytes.push_back(value);
}

void append32(Bytes& bytes, size_t value) {
  append16(bytes, value >> (2 * CHAR_BIT));
  append16(bytes, value);
}

void append(Bytes& bytes, const Bytes& more) {
  bytes.insert(bytes.end(), more.begin(), more.end());
}

// The instructions of a family come in the order of Kind.
int opcodeFor(int intOpcode, BasicType type) {
  return intOpcode + static_cast<int>(kindOf(type)) - static_cast<int>(Kind::Int);
}

}  // namespace

CodeWriter::CodeWriter(ClassWriter& owner, bool isStatic, std::string_view descriptor) : owner_(owner) {
  if (!isStatic) {
    arguments_.push_back(newLocal(BasicType::Reference));
  }
  for (const std::string_view parameter : splitMethodDescriptor(descriptor).parameters) {
    arguments_.push_back(newLocal(basicTypeOf(parameter)));
  }
}

void CodeWriter::emit(int opcode, std::string_view className) {
  emit(opcode);
  append16(code_, owner_.classConstant(className));
}

void CodeWriter::emit(int opcode, const MemberName& member) {
  const uint8_t methodTag = member.isInInterface ? JVM_CONSTANT_InterfaceMethodref : JVM_CONSTANT_Methodref;
  const uint8_t tag = member.descriptor.starts_with('(') ? methodTag : uint8_t{JVM_CONSTANT_Fieldref};
  const uint16_t nameAndType =
      owner_.constant(JVM_CONSTANT_NameAndType, {owner_.utf8(member.name), owner_.utf8(member.descriptor)});
  emit(opcode);
  append16(code_, owner_.constant(tag, {owner_.classConstant(member.className), nameAndType}));
  if (tag == JVM_CONSTANT_Fieldref) {
    return;
  }
  const uint16_t width = CodeWriter(owner_, /*isStatic=*/false, member.descriptor).localCount_;
  widestCall_ = std::max(widestCall_, width);
  if (opcode == JVM_OPC_invokeinterface) {
    code_.push_back(width);
    code_.push_back(0);
  }
}

void CodeWriter::push(int16_t number) {
  emit(JVM_OPC_sipush);
  append16(code_, number);
}

void CodeWriter::pushString(std::string_view text) {
  emit(JVM_OPC_ldc_w);
  append16(code_, owner_.constant(JVM_CONSTANT_String, {owner_.utf8(text)}));
}

void CodeWriter::pushClass(std::string_view className) {
  emit(JVM_OPC_ldc_w, className);
}

void CodeWriter::load(Local local) {
  accessLocal(JVM_OPC_iload, local);
}

CodeWriter::Local CodeWriter::storeInNewLocal(BasicType type) {
  const Local local = newLocal(type);
  accessLocal(JVM_OPC_istore, local);
  return local;
}

void CodeWriter::returnValue(BasicType type) {
  emit(type == BasicType::Void ? JVM_OPC_return : opcodeFor(JVM_OPC_ireturn, type));
}

size_t CodeWriter::branch(int opcode) {
  const size_t position = code_.size();
  emit(opcode);
  append16(code_, 0);
  return position;
}

void CodeWriter::land(size_t branch) {
  const size_t distance = code_.size() - branch;
  code_[branch + 1] = distance >> CHAR_BIT;
  code_[branch + 2] = distance;
}

CodeWriter::Local CodeWriter::newLocal(BasicType type) {
  const Local local{.index = localCount_, .type = type};
  localCount_ += wordsOf(kindOf(type));
  return local;
}

void CodeWriter::accessLocal(int intOpcode, Local local) {
  if (local.index > UINT8_MAX) {
    emit(JVM_OPC_wide);
    emit(opcodeFor(intOpcode, local.type));
    append16(code_, local.index);
  } else {
    emit(opcodeFor(intOpcode, local.type));
    code_.push_back(local.index);
  }
}

void ClassWriter::addInterface(std::string_view className) {
  interfaces_.count++;
  append16(interfaces_.bytes, classConstant(className));
}

void ClassWriter::addField(uint16_t access, std::string_view name, std::string_view descriptor) {
  appendMember(fields_, access, name, descriptor);
  append16(fields_.bytes, 0);  // attributes
}

std::optional<Bytes> ClassWriter::finish() {
  const uint16_t self = classConstant(name_);
  const uint16_t super = classConstant("java/lang/Object");
  if (!fits_) {
    return std::nullopt;
  }
  Bytes file;
  const auto appendList = [&file](const List& list) {
    append16(file, list.count);
    append(file, list.bytes);
  };
  append32(file, kMagic);
  append16(file, JVM_CLASSFILE_MINOR_VERSION);
  append16(file, JVM_CLASSFILE_MAJOR_VERSION);
  appendList(constants_);
  append16(file, JVM_ACC_FINAL | JVM_ACC_SUPER | JVM_ACC_SYNTHETIC);
  append16(file, self);
  append16(file, super);
  appendList(interfaces_);
  appendList(fields_);
  appendList(methods_);
  append16(file, 0);  // attributes
  return file;
}

uint16_t ClassWriter::constant(const Bytes& entry) {
  const auto [position, isNew] = constantIndices_.try_emplace(entry, constants_.count);
  if (isNew) {
    fits_ &= constants_.count < UINT16_MAX;
    constants_.count++;
    append(constants_.bytes, entry);
  }
  return position->second;
}

uint16_t ClassWriter::constant(uint8_t tag, std::initializer_list<uint16_t> indices) {
  Bytes entry{tag};
  for (const uint16_t index : indices) {
    append16(entry, index);
  }
  return constant(entry);
}

uint16_t ClassWriter::utf8(std::string_view text) {
  fits_ &= text.size() <= UINT16_MAX;
  Bytes entry{JVM_CONSTANT_Utf8};
  append16(entry, text.size());
  entry.insert(entry.end(), text.begin(), text.end());
  return constant(entry);
}

uint16_t ClassWriter::classConstant(std::string_view className) {
  return constant(JVM_CONSTANT_Class, {utf8(className)});
}

void ClassWriter::appendMember(List& list, uint16_t access, std::string_view name, std::string_view descriptor) {
  list.count++;
  append16(list.bytes, access);
  append16(list.bytes, utf8(name));
  append16(list.bytes, utf8(descriptor));
}

void ClassWriter::appendMethod(uint16_t access, std::string_view name, std::string_view descriptor,
                               const CodeWriter& code) {
  Bytes attribute;
  append16(attribute, code.widestCall_ + kSpareStack);
  append16(attribute, code.localCount_);
  append32(attribute, code.code_.size());
  append(attribute, code.code_);
  append16(attribute, 0);  // handlers
  append16(attribute, 0);  // attributes

  appendMember(methods_, access, name, descriptor);
  append16(methods_.bytes, 1);  // attributes
  append16(methods_.bytes, utf8("Code"));
  append32(methods_.bytes, attribute.size());
  append(methods_.bytes, attribute);
}

}  // namespace shunt::bootstraps
