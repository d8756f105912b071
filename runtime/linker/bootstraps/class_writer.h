#pragma once

#include <classfile_constants.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/model/types.h"

// Writes the small class files that the VM makes for itself. They are trusted, so they have no stack maps.
namespace shunt::bootstraps {

using Bytes = std::vector<uint8_t>;

class ClassWriter;

struct MemberName {
  std::string_view className;
  std::string_view name;
  std::string_view descriptor;
  bool isInInterface = false;
};

// The code of one method. Opcodes are the JVM_OPC_ constants.
class CodeWriter {
 public:
  struct Local {
    uint16_t index;
    BasicType type;
  };

  CodeWriter(ClassWriter& owner, bool isStatic, std::string_view descriptor);

  // The receiver, if there is one, comes first.
  const std::vector<Local>& arguments() const { return arguments_; }

  void emit(int opcode) { code_.push_back(opcode); }
  void emit(int opcode, std::string_view className);
  void emit(int opcode, const MemberName& member);

  void push(int16_t number);
  void pushString(std::string_view text);
  void pushClass(std::string_view className);
  void load(Local local);
  Local storeInNewLocal(BasicType type);
  void returnValue(BasicType type);

  // A forward branch goes to where the code has got when `land` is given what `branch` returned.
  size_t branch(int opcode);
  void land(size_t branch);

 private:
  friend class ClassWriter;

  Local newLocal(BasicType type);
  void accessLocal(int intOpcode, Local local);

  ClassWriter& owner_;
  Bytes code_;
  std::vector<Local> arguments_;
  uint16_t localCount_ = 0;
  uint16_t widestCall_ = 0;  // in stack slots
};

// A final class that extends Object.
class ClassWriter {
 public:
  explicit ClassWriter(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }

  void addInterface(std::string_view className);
  void addField(uint16_t access, std::string_view name, std::string_view descriptor);

  template <typename Body>
  void addMethod(uint16_t access, std::string_view name, std::string_view descriptor, Body writeBody) {
    CodeWriter code(*this, (access & JVM_ACC_STATIC) != 0, descriptor);
    writeBody(code);
    appendMethod(access, name, descriptor, code);
  }

  // Nothing if a text is too long for a constant, or the constants are too many.
  std::optional<Bytes> finish();

 private:
  friend class CodeWriter;

  struct List {
    uint16_t count = 0;
    Bytes bytes;
  };

  uint16_t constant(const Bytes& entry);
  uint16_t constant(uint8_t tag, std::initializer_list<uint16_t> indices);
  uint16_t utf8(std::string_view text);
  uint16_t classConstant(std::string_view className);
  void appendMember(List& list, uint16_t access, std::string_view name, std::string_view descriptor);
  void appendMethod(uint16_t access, std::string_view name, std::string_view descriptor, const CodeWriter& code);

  std::string name_;
  std::map<Bytes, uint16_t> constantIndices_;
  List constants_{.count = 1, .bytes = {}};
  List interfaces_;
  List fields_;
  List methods_;
  bool fits_ = true;
};

}  // namespace shunt::bootstraps
