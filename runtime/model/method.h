#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "runtime/model/field.h"
#include "runtime/support/arena.h"

namespace shunt {

struct RegisterCode;

struct BytecodeHandler {
  uint16_t startBci;
  uint16_t endBci;
  uint16_t handlerBci;
  uint16_t catchTypeIndex;  // 0 catches everything
};

struct LineNumber {
  uint16_t startBci;
  uint16_t line;
};

struct LocalVariable {
  uint16_t startBci;
  uint16_t length;
  uint16_t nameIndex;
  uint16_t local;
};

struct MethodParameter {
  uint16_t nameIndex;
  uint16_t access;
};

struct MethodDeclaration : Declaration {
  std::span<const uint16_t> exceptionIndices;
  bool hasParameters = false;
  std::span<const MethodParameter> parameters;
  std::span<const uint8_t> parameterAnnotations;
  std::span<const uint8_t> annotationDefault;
};

// MethodHandle.invokeBasic and the linkTo methods. The linker makes one for each basic-typed descriptor in use, and
// the translator gives it a body that calls the method which its receiver or its last argument leads to.
enum class HandleLinker : uint8_t { None, InvokeBasic, LinkToStatic, LinkToSpecial, LinkToVirtual, LinkToInterface };

struct Method {
  static constexpr int32_t kNoIndex = -1;
  static constexpr int32_t kUnknownLine = -1;

  // Offsets into tables outside the metadata, so that zeroing them makes the method cold again.
  Published<uint32_t> compiledEntry;     // in kCompiledCodeRange; 0 is the stub that leaves compiled code
  Published<uint32_t> interpretedEntry;  // in kInterpretedCodeRange; 0 is the instruction that prepares a method
  Published<uint32_t> nativeBinding;     // 0 until a native method is bound
  Published<uint32_t> compilerRecord;    // 0 until the compiler takes an interest
  uint32_t callCount = 0;                // by the interpreter, without synchronisation

  Class* holder = nullptr;
  const Symbol* name = nullptr;
  const Symbol* descriptor = nullptr;
  AccessFlags access;
  BasicType resultType = BasicType::Void;
  HandleLinker handleLinker = HandleLinker::None;
  // In the vtable, or for an interface's method in that interface's itable block. kNoIndex if never selected.
  int32_t tableIndex = kNoIndex;
  std::span<const BasicType> argumentTypes;  // the receiver comes first

  bool isCallerSensitive : 1 = false;
  bool isHidden : 1 = false;  // left out of stack traces: @Hidden, a handle linker, or any method of a hidden class
  bool isLambdaForm : 1 = false;
  bool forceInline : 1 = false;
  bool dontInline : 1 = false;
  bool keepsOwnFrame : 1 = false;  // the VM reads its references, so it is not inlined and inlines nothing

  Published<bool> isTypeChecked;  // against its stack map
  uint16_t maxStack = 0;
  uint16_t maxLocals = 0;
  std::span<const uint8_t> bytecode;
  std::span<const uint8_t> stackMapTable;  // kept only if the class needs verification
  std::span<const BytecodeHandler> handlers;
  std::span<const LineNumber> lineNumbers;
  std::span<const LocalVariable> localVariables;
  const MethodDeclaration* declaration = nullptr;  // null if there is nothing to say

  Published<const RegisterCode*> registerCode;
  Published<uint32_t> profileAddress;  // 0 until compiled code counts in this method
  Published<bool> isOverridden;        // in the vtable of some class; set before that class can have an instance

  bool isConstructor() const { return name->view() == "<init>"; }
  bool isClassInitializer() const { return name->view() == "<clinit>"; }
  bool isJniOrBuiltin() const { return access.isNative() && handleLinker == HandleLinker::None; }
  int32_t lineAt(uint32_t bci) const;
  // As in error messages: "int p.C.m(long, java.lang.String)".
  std::string externalName() const;
};

}  // namespace shunt
