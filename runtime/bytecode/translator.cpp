#include "runtime/bytecode/translator.h"

#include "runtime/bytecode/liveness.h"
#include "runtime/bytecode/method_translator.h"
#include "runtime/model/loader.h"
#include "runtime/support/statistics.h"

namespace shunt {
namespace {

// Finds the target, and calls it with the linker's own arguments.
const RegisterCode& translateHandleLinker(Method& method, Arena& arena) {
  CodeBuilder builder(method);
  builder.startBlock(builder.newBlock(0));
  const auto argument = [&](size_t index) { return slotOperand(index, kindOf(method.argumentTypes[index])); };
  const Operand null = builder.constant(Slot::of(nullptr), Kind::Reference);
  const bool hasMember = method.handleLinker != HandleLinker::InvokeBasic;
  const size_t passedCount = method.argumentTypes.size() - (hasMember ? 1 : 0);
  const uint16_t temporary = builder.newSlot();

  const Operand receiver = argument(0).kind == Kind::Reference ? argument(0) : null;
  builder.emit(Operation::FindLinkedTarget, BasicType::Int, {receiver, hasMember ? argument(passedCount) : null})
      .result = temporary;

  const bool hasResult = method.resultType != BasicType::Void;
  builder.emit(Operation::Invoke, method.resultType).result = hasResult ? temporary : Instruction::kNoResult;
  for (size_t index = 0; index < passedCount; index++) {
    builder.addOperand(argument(index));
  }
  builder.addOperand(slotOperand(temporary, Kind::Int));
  builder.addSite(InvokeKind::Computed);

  builder.emit(Operation::Return, method.resultType);
  if (hasResult) {
    builder.addOperand(slotOperand(temporary, kindOf(method.resultType)));
  }
  return builder.install(builder.layOut(0), arena);
}

// Null if the stack cannot be joined in this way.
const RegisterCode* translateBytecode(Method& method, Joining joining, const UsableStacks& usableStacks, Arena& arena) {
  CodeBuilder builder(method);
  const std::optional<RegisterCode> code = MethodTranslator(method, joining, usableStacks, builder).translate();
  if (!code) {
    return nullptr;
  }
  if (!method.isTypeChecked.get() && !method.holder->loader->isBoot() && !Liveness::kindsAgree(*code)) {
    throw MalformedBytecode("a local variable is read before it is set, or as the wrong type");
  }
  return &builder.install(*code, arena);
}

const RegisterCode& translate(Method& method) {
  Arena& arena = *realmOf(*method.holder).arena;
  if (method.handleLinker != HandleLinker::None) {
    return translateHandleLinker(method, arena);
  }
  try {
    const RegisterCode* code = translateBytecode(method, Joining::Optimistic, {}, arena);
    return code != nullptr ? *code : *translateBytecode(method, Joining::General, {}, arena);
  } catch (const MalformedBytecode&) {
    // Stacks that differ at a join are valid if the stack map says so. That is too rare to read every stack map for.
    const UsableStacks usableStacks = findUsableStacks(method);
    if (usableStacks.empty()) {
      throw;
    }
    return *translateBytecode(method, Joining::General, usableStacks, arena);
  }
}

}  // namespace

const RegisterCode& registerCodeOf(Method& method) {
  if (const RegisterCode* code = method.registerCode.get()) {
    return *code;
  }
  try {
    const RegisterCode* code = &translate(method);
    const RegisterCode* winner = method.registerCode.setOnce(code);
    statistics.methodsTranslated.add(winner == code ? 1 : 0);
    return *winner;
  } catch (const MalformedBytecode& error) {
    throw MalformedBytecode(method.externalName() + ": " + error.what());
  }
}

}  // namespace shunt
