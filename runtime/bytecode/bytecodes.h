#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/bytecode/register_code.h"
#include "runtime/support/function_ref.h"

namespace shunt {

// The families of bytecodes. Those of one family differ in their type, their variant and their encoding.
enum class Form : uint8_t {
  Nop,
  Constant,      // the operand is the value, as an int
  LoadConstant,  // the variant is the number of stack words
  Load,
  Store,
  ArrayLoad,
  ArrayStore,
  Pop,  // the variant is the number of stack words
  Dup,  // the variant is the number of words that the copy goes under
  Dup2,
  Swap,
  Arithmetic,  // the variant is the Operation
  Shift,
  Negate,
  Increment,
  Convert,  // the variant is the BasicType of the result
  Compare,  // the variant is the result for unordered operands
  IfZero,   // the variant is the Condition
  If,
  Goto,
  Jsr,
  Ret,
  Switch,  // the operand is the default target
  Return,
  GetStatic,
  PutStatic,
  GetField,
  PutField,
  Invoke,  // the variant is the InvokeKind
  New,
  NewPrimitiveArray,
  NewReferenceArray,
  NewMultiArray,
  ArrayLength,
  Throw,
  CheckCast,
  InstanceOf,
  MonitorEnter,
  MonitorExit,
};

// One decoded instruction. Its wide and short forms, such as iload_0, decode alike.
struct Bytecode {
  Form form = Form::Nop;
  BasicType type = BasicType::Void;
  int8_t variant = 0;
  uint32_t bci = 0;
  uint32_t next = 0;
  uint32_t operand = 0;  // a local, a constant's index, a target's bci or a value
  int32_t extra = 0;     // an increment, or a number of dimensions

  template <typename T>
  T variantAs() const {
    return static_cast<T>(variant);
  }
  bool hasTarget() const {
    return form == Form::IfZero || form == Form::If || form == Form::Goto || form == Form::Jsr || form == Form::Switch;
  }
  // A jsr counts as a call, which comes back.
  bool fallsThrough() const {
    return form != Form::Goto && form != Form::Ret && form != Form::Switch && form != Form::Return &&
           form != Form::Throw;
  }
};

// Throws MalformedBytecode. It checks neither targets nor indices.
Bytecode decodeBytecode(std::span<const uint8_t> code, uint32_t bci);

// "iload_1"; of a wide instruction, "wide". Throws MalformedBytecode.
std::string_view mnemonicAt(std::span<const uint8_t> code, uint32_t bci);

// The cases of a switch, in ascending order; their targets are bcis.
void forEachCase(std::span<const uint8_t> code, const Bytecode& bytecode, FunctionRef<void(SwitchCase)> visit);

template <typename Visitor>
void forEachTarget(std::span<const uint8_t> code, const Bytecode& bytecode, Visitor visit) {
  if (bytecode.hasTarget()) {
    visit(bytecode.operand);
  }
  if (bytecode.form == Form::Switch) {
    forEachCase(code, bytecode, [&](SwitchCase switchCase) { visit(switchCase.target); });
  }
}

// The words that a value takes on the bytecode's operand stack, and among its locals.
constexpr uint32_t wordsOf(Kind kind) {
  if (kind == Kind::Void) {
    return 0;
  }
  return kind == Kind::Long || kind == Kind::Double ? 2 : 1;
}

}  // namespace shunt
