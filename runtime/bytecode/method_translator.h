#pragma once

#include <optional>

#include "runtime/bytecode/bytecodes.h"
#include "runtime/bytecode/control_flow.h"
#include "runtime/bytecode/local_kinds.h"

namespace shunt {

// Runs a method's bytecode on a stack of operands in place of values, and emits the instructions that compute.
class MethodTranslator {
 public:
  MethodTranslator(const Method& method, Joining joining, const UsableStacks& usableStacks, CodeBuilder& builder);

  // The result points into the builder. Nothing if optimistic joining fails. Throws MalformedBytecode.
  std::optional<RegisterCode> translate();

 private:
  void translateBlock(uint32_t bci);
  void translateBytecode(const Bytecode& bytecode);
  void emitObservation();
  // Also attaches the handlers that cover the instruction.
  Instruction& emit(Operation operation, BasicType type, std::initializer_list<Operand> operands = {},
                    uint32_t detail = 0);
  void emitWithResult(Operation operation, BasicType type, std::initializer_list<Operand> operands,
                      uint32_t detail = 0);
  void addStackOperands(std::span<const Kind> kinds);

  // Values: method_translator.cpp.
  void pushSmallConstant(BasicType type, int32_t value);
  void pushNumber(Slot value, Kind kind);
  void loadConstant(const Bytecode& bytecode);
  void store(const Bytecode& bytecode);
  void increment(const Bytecode& bytecode);
  void arithmetic(Operation operation, BasicType type, Kind rightKind);
  void compare(const Bytecode& bytecode);
  void convert(Kind from, BasicType to);
  void narrow(BasicType type);

  // Control: translate_control.cpp.
  void enterMethod();
  void continueAt(uint32_t bci);
  void branch(const Bytecode& bytecode);
  Instruction* fusableCompare(Operand tested);
  void switchOn(const Bytecode& bytecode);
  void returnFromMethod(BasicType type);
  void unlockAndRethrow();

  // Objects and calls: translate_objects.cpp.
  void require(uint32_t index, ConstantTag tag) const;
  uint32_t classIndexOf(const Bytecode& bytecode) const;
  void accessField(const Bytecode& bytecode);
  void loadElement(BasicType type);
  void storeElement(BasicType type);
  void newPrimitiveArray(uint32_t typeCode);
  void newMultiArray(const Bytecode& bytecode);
  void checkCast(const Bytecode& bytecode);
  void invoke(const Bytecode& bytecode);
  void constructObject(Operand object);
  void checkReceiver(size_t argumentCount);

  const Method& method_;
  const ConstantPool& constants_;
  CodeBuilder& builder_;
  OperandStack stack_;
  ControlFlow flow_;
  uint32_t bci_ = 0;
  std::optional<LocalKinds> observedLocals_;  // of an observed method
  // Of a synchronized method.
  std::optional<Operand> lock_;
  std::optional<BlockId> unlockBlock_;
};

}  // namespace shunt
